"""Ways for a job to stop that are not failures."""


class Postponed(Exception):
    """The job cannot go on before `until`, in seconds since the epoch."""

    def __init__(self, until: float, reason: str) -> None:
        super().__init__(reason)
        self.until = until


class Paused(Exception):
    """The job's installation must leave GitHub alone for now."""


class Superseded(Exception):
    """Another process has taken the job over, or a purge has cancelled it."""
