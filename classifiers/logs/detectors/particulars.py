"""Adds what every kind of sighting may show: its trigger, and whether a retry can help."""

import re
from dataclasses import replace

from classifiers.logs.detectors.sighting import Sighting
from classifiers.logs.parsing.cues import Cue
from classifiers.logs.parsing.trace import Trace
from classifiers.values import Trigger

_TRIGGERS: dict[Cue, Trigger] = {
    "timed-out": "time-out",
    "death": "restart",
    "reset": "reset",
    "boot": "start",
    "retry": "retry",
    "replay": "retry",
}
_STATUS = re.compile(
    r"(?i)(?:(?:status(?:.?code)?|http(?:/[\d.]+)?|error|failed(?: with)?|returned|got|->)\W{1,3}"
    r"|(?<![\w.:-])(?=\d+ \(?(?:bad|unauth|forbid|not found|payload|request ent|too many|rate"
    r"|internal|service unav)))([45]\d\d)(?![\w.])"
)
_PERMANENT_STATUSES = {400, 401, 402, 403, 405, 410, 413, 415, 422}


def with_particulars(trace: Trace, sighting: Sighting) -> Sighting:
    seen, context, last = sighting.seen, sighting.context, sighting.events[-1]
    if sighting.pattern in ("unbounded-retry", "poison-message") and last.cues:
        failure = next((e for e in (last, *trace.preceding(last, 1)) if e.has("failure")), last)
        status = int(found[1]) if (found := _STATUS.search(failure.text)) else None
        permanent = status in _PERMANENT_STATUSES if status else failure.has("permanent")
        seen = replace(seen, status=status, permanent=permanent)
    elif sighting.pattern == "stale-lock" and (seen.subject or "").isdecimal():
        seen = replace(seen, pid=int(seen.subject or 0))
    if context and sighting.pattern != "latched-guard" and context.shape is not last.shape:
        # Only a repeated effect follows from a time-out; elsewhere the word is incidental.
        cues = list(_TRIGGERS)[sighting.pattern != "duplicate-effect" :]
        seen = replace(seen, trigger=next((_TRIGGERS[c] for c in cues if context.has(c)), None))
    return replace(sighting, seen=seen)
