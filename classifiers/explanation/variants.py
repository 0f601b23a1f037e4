"""Which of a pattern's causes a report shows. In doubt, none."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from classifiers.explanation.cues import Sentences, cues_of
from classifiers.text.sentences import Passage
from classifiers.values import Observation

_HINT, _SHOWN, _OBSERVED = 1, 2, 100
_IN_TITLE = 2  # a cue counts this many times there
_LEAD = 2  # a variant needs this many times the points of the next


@dataclass(frozen=True, slots=True)
class Variant:
    cause: str
    observed: Sequence[Mapping[str, Any]] = ()  # fields of an observation that prove it
    shows: Sequence[str] = ()  # one of these cues is enough
    hints: Sequence[str] = ()  # of these it takes two, or one in the title
    against: Sequence[str] = ()  # with one of these it is not named, though it still competes
    overrules: Sequence[str] = ()  # the variants whose cues it would show too


def variants_of(pattern: str) -> Mapping[str, Variant]:
    return {name: Variant(**table) for name, table in cues_of(pattern).get("variants", {}).items()}


def choose_variant(
    pattern: str, passages: Sequence[Passage], observations: Sequence[Observation]
) -> str | None:
    variants = variants_of(pattern)
    passages = [passage for passage in passages if passage.section != "setup"]
    sentences = Sentences(passage.text for passage in passages)
    title = {place for place, passage in enumerate(passages) if passage.role == "title"}

    def matches(cues: Iterable[str]) -> int:
        found = (sentences.matching(f"{cue} & !@denied") for cue in cues)
        return sum(_IN_TITLE if places & title else 1 for places in found if places)

    points = {
        name: _OBSERVED * _is_observed(variant, observations)
        + _SHOWN * (matches(variant.shows) - matches(variant.against))
        + _HINT * matches(variant.hints)
        for name, variant in variants.items()
    }
    for name, variant in variants.items():
        if points[name] >= _SHOWN:
            points |= {other: 0 for other in variant.overrules if points[other] < _OBSERVED}
    best, second, *_ = *sorted(points.values(), reverse=True), 0, 0
    if best < max(_SHOWN, _LEAD * second):
        return None
    name = max(points, key=points.__getitem__)
    return None if matches(variants[name].against) else name


def _is_observed(variant: Variant, observations: Sequence[Observation]) -> bool:
    return any(
        all(getattr(observation, field) == value for field, value in fields.items())
        for fields in variant.observed
        for observation in observations
    )
