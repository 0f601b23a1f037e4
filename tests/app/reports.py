"""Reports as (title, body), plain enough for any sound model."""

from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"

STALE_LOCK = (
    "Daemon will not start after a crash: stale PID file",
    "After the host lost power the daemon refuses to start with `already running (pid 412)`, "
    "but there is no such process. The stale lock file was left behind by the crash. Deleting "
    "the lock file by hand fixes it.",
)
ORPHANED_STATUS = (
    "Jobs are stuck in running forever after the worker is killed",
    "When a worker process is killed in the middle of a job, the job stays in status running "
    "forever although nothing is working on it. It cannot be cancelled, and after a restart it "
    "is still marked as running and blocks the next job.",
)
HARMLESS = ("Typo on the pricing page", "The second paragraph spells 'receive' with ie.")
BARE = ("No notifications since this morning", "")
TELLING_LOG = (EXAMPLES / "no-notifications.log").read_bytes()
TEAM_PATTERN = """
patterns:
  shard-drift:
    name: shard drift
    family: retry-storm
    signatures: ["E7731: shard map is behind"]
    check: Ask the quartermaster.
"""
