"""What a run of failures or retries says about its own limit and pace."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.trace import count, gaps, span

NO_REAL_LIMIT = 1_000
_UNSTATED_LIMIT = 50  # of a client that has a limit and does not print it
_TRUSTED_COUNTER = 20
_EVEN_SHARE = 0.8  # of the gaps lie within a tolerance of the usual one
_EVEN_TOLERANCE = 0.25
_JITTER_SECONDS = 0.05
_BACKOFF_FACTOR = 1.8


def attempt_numbers(run: Sequence[Event]) -> list[int]:
    return [number for event in run if (number := event.number("attempt")) is not None]


def rises(numbers: list[int]) -> bool:
    return len(numbers) > 2 and all(before < after for before, after in pairwise(numbers))


def attempts_made(run: Sequence[Event]) -> int:
    """A rising counter tells of attempts that an excerpt leaves out."""
    numbers = attempt_numbers(run)
    trusted = rises(numbers) and numbers[-1] >= _TRUSTED_COUNTER
    return max(count(run), numbers[-1] if trusted else 0)


def within_limit(run: Sequence[Event]) -> bool:
    """Whether the log states a limit and these attempts keep to it."""
    limit, delays = run[-1].number("limit"), _announced(run)
    if 2 * sum(before - after == 1 for before, after in pairwise(delays)) > len(run):
        return True  # one wait, counted down line by line
    if limit is None:
        return run[-1].has("limited") and count(run) <= _UNSTATED_LIMIT
    if max(attempt_numbers(run), default=0) > limit + 1:
        return False
    # A second round may be a second call. By the third, the limit is not limiting anything.
    return 0 < limit < NO_REAL_LIMIT and count(run) <= 2 * (limit + 1)


def waits(run: Sequence[Event]) -> list[float]:
    """The measured gaps, or else the delays that the log announces."""
    if len(run) == 1 and (seconds := span(run)):  # one line, "repeated N times"
        return [seconds / count(run)]
    return gaps(run) or _announced(run)


def usual(pace: list[float]) -> float | None:
    return median(pace) if pace else None


def is_even(pace: list[float]) -> bool:
    gap = usual(pace) or 0
    even = sum(abs(each - gap) <= _EVEN_TOLERANCE * gap + _JITTER_SECONDS for each in pace)
    return bool(pace) and even >= _EVEN_SHARE * len(pace)


def backs_off(run: Sequence[Event]) -> bool:
    # Clocks that show whole seconds turn an even pace into gaps of 0 and 1.
    measured = gaps(run)
    return _grows(_announced(run), 0) or _grows(measured, all(gap % 1 == 0 for gap in measured))


def _announced(run: Sequence[Event]) -> list[float]:
    return [wait for event in run if (wait := event.seconds("delay")) is not None]


def _grows(pace: list[float], slack: float) -> bool:
    if len(pace) < 2:
        return False
    early = max(pace[0], min(pace[1:3]) / 2) if len(pace) > 3 else pace[0]
    late = median(pace[len(pace) // 2 :])
    return late > max(_JITTER_SECONDS, early + slack) and late >= _BACKOFF_FACTOR * early
