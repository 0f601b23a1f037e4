"""Turns a report's passages into the named features that the model weighs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from classifiers.model.lexicon import load_lexicon
from classifiers.model.words import words_of
from classifiers.patterns import PATTERNS
from classifiers.text.passages import Passage

# A feature's name begins with the mark of its kind; words and word pairs have none.
CONCEPT, CONCEPT_PAIR, SIGNATURE, SIGNATURE_NEARBY, ROLE = "@&=~:"

# The parts of a report that are also read by themselves. The lead is where a summary stands, and
# the gist is what the lexicon finds most telling. Neither thins out as a report grows.
VIEWS = ("whole", "lead", "gist", "title")

_TITLE_CONCEPTS = ("feature-request", "feature", "chore", "question", "test", "should", "display")
CUES = (
    "strongest signature in the title",
    "strongest signature in a sentence",
    "number of strong signatures",
    "counter-signature in the title",
    "counter-signature anywhere",
    "length",
    *(f"{concept} in the title" for concept in _TITLE_CONCEPTS),
)

_LONG = 30  # passages; a longer report is no likelier a hazard for that
_GIST_PASSAGES = 4
_LEAD_SENTENCES = 3
_LEAD_WORDS = 7  # anything shorter is a heading or a field of a form
_GRADES = {"says": 3, "suggests": 2, "hints": 1}


@dataclass(frozen=True, slots=True)
class Features:
    names: list[list[str]]  # for each passage
    views: NDArray[np.bool_]  # `VIEWS` by passage
    grades: NDArray[np.float32]  # passage by pattern: 0 to 3 for its strongest signature
    cues: NDArray[np.float32]  # pattern by `CUES`


def features_of(passages: Sequence[Passage]) -> Features:
    """There must be a passage."""
    lexicon, tables = load_lexicon(), _tables()
    concepts = np.zeros((len(passages), len(lexicon.concepts)), np.bool_)
    in_title = np.array([passage.role == "title" for passage in passages])
    in_lead = in_title.copy()
    names, lead = [], 0
    for row, passage in enumerate(passages):
        words = words_of(passage.text)
        found = lexicon.matcher.find(words)
        concepts[row, found] = True
        named = [lexicon.concepts[concept] for concept in found]
        names.append(
            [
                ROLE + passage.role,
                *dict.fromkeys(words),
                *dict.fromkeys(map(" ".join, pairwise(words))),
                *(CONCEPT + name for name in named),
                *(f"{CONCEPT_PAIR}{one} {other}" for one, other in combinations(named, 2)),
            ]
        )
        if lead < _LEAD_SENTENCES and passage.role == "prose" and len(words) >= _LEAD_WORDS:
            in_lead[row] = True
            lead += 1
    # What should happen, or is wished for, completes no signature.
    concepts[concepts[:, tables.wishes].any(1) & ~in_title] = False
    nearby = concepts.copy()
    nearby[1:] |= concepts[:-1]
    nearby[:-1] |= concepts[1:]
    within, around = lexicon.signatures_in(concepts), lexicon.signatures_in(nearby)
    for mark, signatures in ((SIGNATURE, within), (SIGNATURE_NEARBY, around)):
        for row, column in np.argwhere(signatures).tolist():
            names[row].append(mark + tables.signature_names[column])
    grades = np.zeros((len(passages), len(PATTERNS)), np.float32)
    rows, columns = np.nonzero(within)
    np.maximum.at(grades, rows, tables.grades[columns])
    title_concepts = concepts[in_title].any(0)[tables.title_concepts]
    cues = (
        grades[in_title].max(0, initial=0) / 3,
        grades.max(0) / 3,
        np.log1p(within.any(0) @ (tables.grades >= _GRADES["suggests"]).astype(np.float32)),
        within[in_title].any(0) @ tables.against,
        within.any(0) @ tables.against,
        np.full(len(PATTERNS), np.log(min(len(passages), _LONG))),
        *np.repeat(title_concepts[:, None], len(PATTERNS), 1),
    )
    telling = 3 * grades.max(1) + within.sum(1) / 2 + concepts.sum(1) / 4
    in_gist = in_title.copy()
    in_gist[np.argsort(-telling, kind="stable")[:_GIST_PASSAGES]] = True
    views = np.array([np.ones_like(in_title), in_lead, in_gist, in_title])
    return Features(names, views, grades, np.array(cues, np.float32).T)


@dataclass(frozen=True, slots=True)
class _Tables:
    signature_names: list[str]
    grades: NDArray[np.float32]  # signature by pattern
    against: NDArray[np.bool_]  # signature by pattern
    title_concepts: list[int]
    wishes: list[int]


@cache
def _tables() -> _Tables:
    lexicon = load_lexicon()
    signatures = lexicon.signatures
    belongs = np.array([[each.pattern == pattern for pattern in PATTERNS] for each in signatures])
    return _Tables(
        [f"{each.pattern}: {each.rule}" for each in signatures],
        (belongs * [[_GRADES.get(each.kind, 0)] for each in signatures]).astype(np.float32),
        belongs & [[each.kind == "against"] for each in signatures],
        [lexicon.concepts.index(concept) for concept in _TITLE_CONCEPTS],
        [lexicon.concepts.index(concept) for concept in ("should", "feature-request")],
    )
