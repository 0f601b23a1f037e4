"""How long the App waits for things, in seconds."""

from dataclasses import dataclass

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


@dataclass(frozen=True)
class Timing:
    github_answer: float = 20
    write_gap: float = 1  # between writes of one installation, as GitHub asks
    edit_pause: float = 1.5  # lets a burst of edits become one run; DBOS adds up to a second
    first_retry: float = 2  # doubles with each try
    log_retry: float = MINUTE  # for a download that failed; four times longer each time
    longest_outage_wait: float = MINUTE
    unstated_rate_limit: float = MINUTE  # doubles while it lasts
    suspension_check: float = 10 * MINUTE
    # GitHub may commit a POST after its sender has given up. ARK looks again after this long.
    post_settles: float = 30
    sweep: str = "*/5 * * * *"  # these two are cron schedules, in UTC
    full_sync: str = "17 3 * * *"
    app_check: float = 30  # between asking whether GitHub accepts the App
    recovery_check: float = 2
    silent_replica: float = 30  # after this long without a sign of life, its jobs are taken over
    acknowledgement: float = 8  # GitHub gives up after 10
    drain: float = 25
    keep_deliveries: float = 8 * DAY  # longer than a delivery can be repeated
    keep_workflows: float = HOUR
