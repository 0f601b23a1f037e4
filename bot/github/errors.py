"""GitHub's refusals, named by what ARK should do about them."""


class GitHubError(Exception):
    """GitHub did not do what was asked. The message never holds a token or a report."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait  # seconds that GitHub asked to be left alone, where it said so


class Unavailable(GitHubError):
    """A 5xx, a time-out or no connection. A write may have happened all the same."""


class VersionRetired(Unavailable):
    """GitHub no longer serves the version of its API that ARK speaks."""


class RateLimited(GitHubError):
    """The primary or a secondary rate limit."""


class Unauthorized(GitHubError):
    """The token or the App's key was not accepted."""


class Forbidden(GitHubError):
    """The App lacks a permission, or the issue is locked."""


class Archived(Forbidden):
    """The repository is read-only."""


class Suspended(Forbidden):
    """The installation is suspended."""


class Uninstalled(GitHubError):
    """The installation no longer exists."""


class NotFound(GitHubError):
    """Missing, or not ARK's to see."""


class Gone(NotFound):
    """A 410: deleted, or in a repository that has its issues switched off."""


class Deleted(Gone):
    """Gone for good."""


class NameReused(NotFound):
    """The repository is out of reach, and its name now belongs to another."""


class Moved(GitHubError):
    """The repository was renamed or the issue transferred."""


class Invalid(GitHubError):
    """GitHub understood the request and will not take it."""
