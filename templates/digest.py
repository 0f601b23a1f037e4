"""The weekly digest."""

from dataclasses import dataclass
from itertools import accumulate, cycle

from markupsafe import Markup

from classifiers.digest import Digest
from classifiers.values import Language, Tracker
from templates.links import Links
from templates.wording import Wording

_MAX_CHARACTERS = 60_000  # GitHub takes 65,536
# Mermaid's bar chart has no legend, so the table under it marks each family with its colour.
_COLOURS = (("#55acee", "🟦"), ("#f4900c", "🟧"), ("#aa8ed6", "🟪"), ("#78b159", "🟩"))


@dataclass(frozen=True, slots=True)
class _Layer:
    family: str
    colour: Markup
    square: Markup
    tops: tuple[int, ...]  # Mermaid does not stack bars: each is drawn over a taller one


def render_digest(
    digest: Digest, *, tracker: Tracker | None, language: Language
) -> tuple[str, str]:
    """The title and the body. Long lists are cut, and say by how much."""
    say = Wording(language)
    for rows in (20, 10, 5, 2):
        body = say.page(
            "digest",
            digest=digest,
            rows=rows,
            layers=_layers(digest),
            new={case.number for case in digest.new},
            link=Links(tracker, say),
        )
        if len(body) < _MAX_CHARACTERS:
            break
    return str(say("digest.title", week=digest.week)), body


def _layers(digest: Digest) -> list[_Layer]:
    tops = accumulate(
        (trend.weekly for trend in digest.families.values()),
        lambda below, own: tuple(map(sum, zip(below, own, strict=True))),
    )
    return [
        _Layer(family, Markup(colour), Markup(square), top)
        for family, (colour, square), top in zip(digest.families, cycle(_COLOURS), tops)
    ]
