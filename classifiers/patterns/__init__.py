"""The hazard families and their patterns. The ids are public and stored: never rename one."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Pattern:
    id: str
    family: str
    mechanism: str
    # Whether it is a stored claim that nobody checks against the current process.
    breaks_proof_of_state: bool = False


PATTERNS: dict[str, Pattern] = {
    pattern.id: pattern
    for pattern in (
        Pattern(
            "stale-handle",
            "idempotency-boundary",
            "A session, token or handle is still used after a reset, restart, rotation or "
            "reconnect has retired it.",
            breaks_proof_of_state=True,
        ),
        Pattern(
            "duplicate-effect",
            "idempotency-boundary",
            "A side effect happens again because its work was retried, replayed, redelivered or "
            "resumed.",
        ),
        Pattern(
            "stale-lock",
            "state-lifecycle",
            "A lock, lease or PID file still counts as held although its owner is gone.",
            breaks_proof_of_state=True,
        ),
        Pattern(
            "orphaned-status",
            "state-lifecycle",
            "A record still says running, pending or busy although nothing works on it any more.",
            breaks_proof_of_state=True,
        ),
        Pattern(
            "latched-guard",
            "state-lifecycle",
            "A breaker, cooldown, ban or unhealthy mark does not clear once its cause has passed.",
            breaks_proof_of_state=True,
        ),
        Pattern(
            "poison-message",
            "retry-storm",
            "An item that can never succeed is retried rather than set aside, and may block the "
            "items behind it.",
        ),
        Pattern(
            "unbounded-retry",
            "retry-storm",
            "Retries, reconnects or restarts lack a cap or a backoff, or many clients make them "
            "in step.",
        ),
        Pattern(
            "overlapping-poll",
            "retry-storm",
            "Recurring work redoes everything each time, starts before its last run ended, or "
            "leaves timers behind.",
        ),
    )
}

FAMILIES: tuple[str, ...] = tuple(dict.fromkeys(pattern.family for pattern in PATTERNS.values()))
