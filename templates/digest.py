"""The weekly digest."""

import math
from collections.abc import Sequence
from datetime import timedelta

from markupsafe import Markup

from classifiers.digest.figures import Digest
from classifiers.digest.week import Week
from classifiers.values import Case, Language, Tracker
from templates.links import Links
from templates.wording import Wording

_MAX_CHARACTERS = 60_000  # GitHub takes 65,536
# Older Mermaid draws no legend, so the table under the chart marks each family with its colour.
_COLOURS = {"🟦": "#55acee", "🟧": "#f4900c", "🟪": "#aa8ed6", "🟩": "#78b159", "🟥": "#dd2e44"}


def render_digest(
    digest: Digest, *, tracker: Tracker | None, language: Language
) -> tuple[str, str]:
    """The title and the body. Long lists are cut, and say by how much."""
    say = Wording(language, digest.taxonomy)
    for rows in (20, 10, 5, 2):
        body = say.page(
            "digest",
            digest=digest,
            rows=rows,
            colours=_COLOURS,
            span=lambda cases: _span(cases, say),
            age=lambda case: _age(case, digest.week, say),
            link=Links(tracker, say),
        )
        if len(body) < _MAX_CHARACTERS:
            break
    return str(say("digest.title", digest=digest)), body


def _span(cases: Sequence[Case], say: Wording) -> Markup:
    """The time within which they were all opened."""
    opened = [case.created_at for case in cases if case.created_at]
    hours = max(1, math.ceil((max(opened) - min(opened)) / timedelta(hours=1)))
    if hours > 48:
        return say("span.days", count=math.ceil(hours / 24))
    return say("span.hours", count=hours)


def _age(case: Case, week: Week, say: Wording) -> Markup | None:
    if case.created_at is None:
        return None
    days = (week.sunday - case.created_at.date()).days
    if days >= 730:
        return say("age.years", count=days // 365)
    if days >= 61:
        return say("age.months", count=days // 30)
    return say("age.weeks", count=max(1, days // 7))
