"""A saved record that makes every later request fail."""

import re
from collections.abc import Iterator

from classifiers.logs.detectors.sighting import Sighting, likely_if
from classifiers.logs.parsing.trace import Trace, count, largest_groups, span
from classifiers.values import Observation

_FIRST_RECORD = re.compile(r"(?:messages|contents|input)[.\[]0\b")  # the request, and no history
_FEWEST = 3
_SEPARATE_TURNS_SECONDS = 30  # closer failures may be the retries of one request


def find_poisoned_histories(trace: Trace) -> Iterator[Sighting]:
    errors = sorted(
        {*trace.having("half-written"), *trace.having("bad-record")}, key=lambda e: e.index
    )
    for _, run in largest_groups(errors, lambda event: [event.all("unknown", "item")], 1):
        half = run[0].has("half-written")
        if not (half or run[0].has("failure")) or trace.outcome(run, "recovered", "settled"):
            continue
        if not half and _FIRST_RECORD.search(run[0].text):
            continue
        told = trace.account.says("fresh-works", "every-turn")
        again = count(run) >= _FEWEST and (span(run) or 0) >= _SEPARATE_TURNS_SECONDS
        if told or again or half:
            seen = Observation(
                "half-written-history" if half else "rejected-history", count(run), None, span(run)
            )
            yield Sighting("poisoned-state", likely_if(told or again), seen, run, told=told)
