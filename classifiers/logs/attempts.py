"""What a run of failures or retries says about its own limit and pace."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from classifiers.logs.events import Event
from classifiers.logs.trace import count, gaps, span

_NO_REAL_LIMIT = 1_000


def attempt_numbers(run: Sequence[Event]) -> list[int]:
    return [number for event in run if (number := event.number("attempt")) is not None]


def attempts_made(run: Sequence[Event]) -> int:
    """A rising counter tells of attempts that an excerpt leaves out."""
    numbers = attempt_numbers(run)
    rising = len(numbers) >= 3 and all(before < after for before, after in pairwise(numbers))
    return max(count(run), numbers[-1]) if rising and numbers[-1] >= 20 else count(run)


def within_limit(run: Sequence[Event]) -> bool:
    """Whether the log states a limit and these attempts keep to it."""
    last = run[-1]
    limit = last.number("limit")
    if limit is None:
        return "limited" in last.cues and count(run) <= 50
    if max(attempt_numbers(run), default=0) > limit + 1:
        return False
    # A second round may be a second call. By the third, the limit is not limiting anything.
    return 0 < limit < _NO_REAL_LIMIT and count(run) <= 2 * limit + 2


def waits(run: Sequence[Event]) -> list[float]:
    """The measured gaps, or else the delays that the log announces."""
    if len(run) == 1 and (seconds := span(run)):  # one line, "repeated N times"
        return [seconds / count(run)]
    return gaps(run) or _announced(run)


def _announced(run: Sequence[Event]) -> list[float]:
    return [wait for event in run if (wait := event.seconds("delay")) is not None]


def backs_off(run: Sequence[Event]) -> bool:
    return _grows(_announced(run), 0) or _grows(gaps(run), 1)


def is_even(pace: list[float]) -> bool:
    usual = median(pace)
    return sum(abs(gap - usual) <= 0.25 * usual + 0.05 for gap in pace) >= 0.8 * len(pace)


def _grows(waits: list[float], resolution: float) -> bool:
    if len(waits) < 2:
        return False
    # Clocks that show whole seconds turn an even pace into gaps of 0 and 1.
    slack = resolution if all(wait == int(wait) for wait in waits[:50]) else 0
    early = max(waits[0], min(waits[1:3]) / 2) if len(waits) > 3 else waits[0]
    late = median(waits[len(waits) // 2 :])
    return late > 0.05 and late >= 1.8 * early and late > early + slack
