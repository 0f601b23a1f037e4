"""The report's own values that advice may name. One that is in doubt is left out."""

import re
from collections.abc import Sequence

from classifiers.explanation.cues import cues_of
from classifiers.text.sentences import Passage
from classifiers.values import Observation, Particulars

_HIGHEST_PID = 4_194_304  # Linux's limit


def particulars_of(
    pattern: str, passages: Sequence[Passage], observations: Sequence[Observation]
) -> Particulars:
    wanted = cues_of(pattern).get("particulars", {})

    def sole(name: str, observed: set[object]) -> str | None:
        """The one value that the logs show, or else the one that the text names."""
        if name not in wanted:
            return None
        values = {str(value) for value in observed if value}
        if not values and isinstance(wanted[name], str):
            expression = re.compile(wanted[name], re.IGNORECASE | re.ASCII)
            values = {value for passage in passages for value in expression.findall(passage.text)}
        return values.pop() if len(values) == 1 else None

    kinds = wanted.get("item", ())
    pid = sole("pid", {seen.pid for seen in observations})
    status = sole("status", {seen.status for seen in observations if seen.permanent})
    return Particulars(
        pid=int(pid) if pid and 0 < int(pid) <= _HIGHEST_PID else None,
        item=sole("item", {seen.subject for seen in observations if seen.kind in kinds}),
        status=int(status) if status else None,
    )
