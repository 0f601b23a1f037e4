"""Which webhooks ARK wants, and the job that each one asks for. No text leaves this module."""

from collections.abc import Callable

from pydantic import AliasPath, Field

from bot.config.timing import Timing
from bot.github.commands import may_hold_command
from bot.github.markers import marker_of
from bot.github.models import Author, Body, Id, Model, RepositoryName, User
from bot.jobs import kinds
from bot.jobs.kinds import Place, Reach
from bot.store.jobs import Job


class _Event(Model):
    action: str
    installation_id: Id = Field(validation_alias=AliasPath("installation", "id"))
    sender: Author = User()


class _RepositoryEvent(_Event):
    repository: RepositoryName

    @property
    def place(self) -> Place:
        return Place(self.installation_id, self.repository.id, self.repository.full_name)


class _Post(Model):
    id: Id = 0
    body: Body = ""
    user: Author = User()

    @property
    def bot_marker(self) -> str | None:
        return marker_of(self.body) if self.user.is_bot else None


class _Issue(_Post):
    number: Id
    pull_request: object = None


class _IssueEvent(_RepositoryEvent):
    issue: _Issue
    new_repository_id: Id | None = Field(
        default=None, validation_alias=AliasPath("changes", "new_repository", "id")
    )
    new_number: Id | None = Field(
        default=None, validation_alias=AliasPath("changes", "new_issue", "number")
    )
    old_number: Id | None = Field(
        default=None, validation_alias=AliasPath("changes", "old_issue", "number")
    )

    def job(self, reach: Reach) -> Job:
        return kinds.issue(self.place, self.issue.number, reach, self.issue.id)


class _CommentEvent(_IssueEvent):
    comment: _Post


class _PullEvent(_RepositoryEvent):
    number: Id = Field(validation_alias=AliasPath("pull_request", "number"))
    merged: bool | None = Field(default=None, validation_alias=AliasPath("pull_request", "merged"))


class _Removed(Model):
    id: Id


class _InstallationEvent(_Event):
    repositories: tuple[RepositoryName, ...] | None = None
    repositories_added: tuple[RepositoryName, ...] = ()
    repositories_removed: tuple[_Removed, ...] = ()


def _on_issue(payload: object, timing: Timing) -> Job | None:
    event = _IssueEvent.model_validate(payload)
    issue = event.issue
    if event.action in ("deleted", "transferred"):
        home, number = event.new_repository_id, event.new_number
        return kinds.issue_gone(
            event.place, issue.number, (home, number) if home and number else None
        )
    if marker := issue.bot_marker:
        return (
            kinds.tidy(event.place, 0, marker, issue.number) if event.action == "opened" else None
        )
    if issue.pull_request is not None:
        return None
    if event.action == "closed" or event.sender.is_bot:
        return event.job("index")
    # A transferred issue waits too, for its verdict to follow it.
    if event.action == "edited" or event.old_number:
        return kinds.after(timing.edit_pause, event.job("speak"))
    return event.job("speak")


def _on_comment(payload: object, timing: Timing) -> Job | None:
    event = _CommentEvent.model_validate(payload)
    issue, comment, created = event.issue, event.comment, event.action == "created"
    if issue.pull_request is not None:
        return None
    if created and (marker := comment.bot_marker):
        return kinds.tidy(event.place, issue.number, marker, comment.id)
    if comment.user.is_bot or event.sender.is_bot:
        return None
    has_command = may_hold_command(comment.body)
    if created and has_command:
        return kinds.command(event.place, issue.number, comment.id, issue.id)
    by_reporter = comment.user.login == issue.user.login
    if by_reporter or has_command:  # ARK has read that comment, or should
        reach: Reach = "speak" if by_reporter and event.action != "deleted" else "refresh"
        return kinds.after(0 if created else timing.edit_pause, event.job(reach))
    return None


def _on_pull_request(payload: object, _timing: Timing) -> Job | None:
    event = _PullEvent.model_validate(payload)
    return kinds.issue(event.place, event.number, "index") if event.merged else None


def _on_repository(payload: object, _timing: Timing) -> Job | None:
    event = _RepositoryEvent.model_validate(payload)
    if event.action == "deleted":
        return kinds.installation(event.installation_id, removed=(event.repository.id,))
    return kinds.history(event.place)  # which starts by asking for the current name


def _on_installation(payload: object, _timing: Timing) -> Job | None:
    event = _InstallationEvent.model_validate(payload)
    if event.action == "deleted":
        return kinds.uninstall(event.installation_id)
    granted = (*(event.repositories or ()), *event.repositories_added)
    # What happened during a suspension was never delivered.
    resumed = event.action in ("unsuspend", "new_permissions_accepted")
    return kinds.installation(
        event.installation_id,
        added={repository.id: repository.full_name for repository in granted},
        removed=tuple(repository.id for repository in event.repositories_removed),
        resume=resumed,
        sync_all=resumed,
    )


EVENTS: dict[str, tuple[Callable[[object, Timing], Job | None], tuple[str, ...]]] = {
    "issues": (_on_issue, ("opened", "edited", "reopened", "closed", "deleted", "transferred")),
    "issue_comment": (_on_comment, ("created", "edited", "deleted")),
    "pull_request": (_on_pull_request, ("closed", "edited")),
    "repository": (_on_repository, ("renamed", "transferred", "unarchived", "deleted")),
    "installation": (
        _on_installation,
        ("created", "deleted", "unsuspend", "new_permissions_accepted"),
    ),
    "installation_repositories": (_on_installation, ("added", "removed")),
}


def is_wanted(event: str, action: object) -> bool:
    return event in EVENTS and action in EVENTS[event][1]


def job_for(event: str, payload: object, timing: Timing) -> Job | None:
    """None for an event of no use to ARK. Raises pydantic's ValidationError for a malformed one."""
    if not isinstance(payload, dict) or not is_wanted(event, payload.get("action")):
        return None
    if not payload.get("installation"):
        return None  # from a plain webhook: there is nobody to act as
    return EVENTS[event][0](payload, timing) or kinds.nothing()
