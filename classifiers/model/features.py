"""Turns a report's passages into the named features and the cues that the model weighs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from classifiers.model.lexicon import Flags, load_lexicon
from classifiers.model.words import words_of
from classifiers.patterns import PATTERNS
from classifiers.text.document import Document
from classifiers.text.sentences import Passage

Floats = NDArray[np.float32]

# A feature's name begins with the mark of its kind; words and word pairs have none.
CONCEPT, CONCEPT_PAIR, SIGNATURE, SIGNATURE_NEARBY, ROLE = "@&=~:"

# The parts of a report that are also read by themselves. The lead is where a summary stands, and
# the gist is what the lexicon finds most telling. Neither thins out as a report grows.
VIEWS = ("whole", "lead", "gist", "title")

_TITLE_CONCEPTS = ("feature-request", "feature", "chore", "asks", "test", "should", "display")
CUES = (
    "strongest signature in the title",
    "strongest signature in a sentence",
    "strongest signature in the opening as a whole",
    "number of strong signatures",
    "number of sentences with a strong signature",
    "number of sentences with any signature",
    "counter-signature in the title",
    "counter-signature anywhere",
    "share of facets",
    "another pattern's signature leads in the title",
    "veto",
    "length",
    *(f"{concept} in the title" for concept in _TITLE_CONCEPTS),
)

_LONG = 30  # passages; a longer report is no likelier a hazard for that
_OPENING_PASSAGES = 7
_GIST_PASSAGES = 4
_LEAD_SENTENCES = 3
_LEAD_WORDS = 7  # anything shorter is a heading or a field of a form
_SAYS, _SUGGESTS, _HINTS = 3, 2, 1
_NO_TEXT = (Passage("title", "", "title"),)


@dataclass(frozen=True, slots=True)
class Features:
    names: list[list[str]]  # for each passage
    views: Flags  # `VIEWS` by passage
    grades: Floats  # passage by pattern: 0 to 3 for its strongest signature
    cues: Floats  # pattern by `CUES`


def features_of(document: Document) -> Features:
    passages = document.passages or _NO_TEXT
    lexicon, tables = load_lexicon(), _tables()
    names, concepts, in_lead = _read(passages)
    in_title = np.array([passage.role == "title" for passage in passages])
    told = [row for row, passage in enumerate(passages) if passage.section != "setup"]
    opening = told[:_OPENING_PASSAGES]
    title = concepts[in_title].any(0)
    places = np.concatenate([concepts[opening].any(0), title, concepts.any(0)])
    vetoed = tables.vetoes[lexicon.vetoes.completed_by(places[None])[0]].any(0)
    # What should happen, or is wished for, completes no signature.
    concepts[concepts[:, tables.wishes].any(1) & ~in_title] = False
    nearby = concepts.copy()
    nearby[1:] |= concepts[:-1]
    nearby[:-1] |= concepts[1:]
    completed = lexicon.signatures.completed_by(
        np.vstack([concepts, nearby, concepts[opening].any(0)])
    )
    within, around = completed[: len(passages)], completed[len(passages) : -1]
    for mark, signatures in ((SIGNATURE, within), (SIGNATURE_NEARBY, around)):
        for row, column in np.argwhere(signatures).tolist():
            names[row].append(mark + lexicon.signatures.names[column])
    grades = np.zeros((len(passages), len(PATTERNS)), np.float32)
    rows, columns = np.nonzero(within)
    np.maximum.at(grades, rows, tables.grades[columns])
    anywhere, title_grades = within.any(0), grades[in_title].max(0, initial=0)
    cues = np.zeros((len(CUES), len(PATTERNS)), np.float32)
    for row, cue in enumerate(
        (
            title_grades / _SAYS,
            grades.max(0) / _SAYS,
            tables.grades[completed[-1]].max(0, initial=0) / _SAYS,
            np.log1p((tables.grades[anywhere] >= _SUGGESTS).sum(0)),
            np.log1p((grades >= _SUGGESTS).sum(0)),
            np.log1p((grades >= _HINTS).sum(0)),
            tables.against[within[in_title].any(0)].any(0),
            tables.against[anywhere].any(0),
            tables.facets[anywhere].sum(0),
            (title_grades.max() - title_grades) / _SAYS,
            vetoed,
            np.log(min(len(passages), _LONG)),
            *title[tables.title_concepts],
        )
    ):
        cues[row] = cue
    telling = 3 * grades.max(1) + within.sum(1) / 2 + concepts.sum(1) / 4
    in_gist = in_title.copy()
    in_gist[np.argsort(-telling, kind="stable")[:_GIST_PASSAGES]] = True
    views = np.array([np.ones_like(in_title), in_lead | in_title, in_gist, in_title])
    return Features(names, views, grades, cues.T)


def _read(passages: Sequence[Passage]) -> tuple[list[list[str]], Flags, Flags]:
    """Each passage's words and concepts by name, its concepts as flags, and whether it leads."""
    lexicon, doubt = load_lexicon(), _tables().doubt
    concepts = np.zeros((len(passages), len(lexicon.concepts)), np.bool_)
    in_lead = np.zeros(len(passages), np.bool_)
    names, lead = [], 0
    for row, passage in enumerate(passages):
        words = words_of(passage.text)
        found = lexicon.matcher.find(words)
        # A sentence that doubts a cause, or rules it out, is no evidence of it.
        if doubt in found and passage.role != "output":
            words, found = [], [doubt]
        concepts[row, found] = True
        named = [lexicon.concepts[concept] for concept in found]
        names.append(
            [
                ROLE + (passage.section if passage.role == "prose" else passage.role),
                *dict.fromkeys(words),
                *dict.fromkeys(map(" ".join, pairwise(words))),
                *(CONCEPT + name for name in named),
                *(f"{CONCEPT_PAIR}{one} {other}" for one, other in combinations(named, 2)),
            ]
        )
        tells = passage.role == "prose" and passage.section == "story"
        if lead < _LEAD_SENTENCES and tells and len(words) >= _LEAD_WORDS and words[-1] != "?":
            in_lead[row] = True
            lead += 1
    return names, concepts, in_lead


@dataclass(frozen=True, slots=True)
class _Tables:
    grades: Floats  # signature by pattern, as are the next two
    against: Flags
    facets: Floats  # its share in the pattern's facets
    vetoes: Flags  # veto by pattern
    title_concepts: list[int]
    wishes: list[int]
    doubt: int


@cache
def _tables() -> _Tables:
    lexicon = load_lexicon()
    of_kind, position = lexicon.signatures.of_kind, lexicon.concepts.index
    grades = _SAYS * of_kind("says") + _SUGGESTS * of_kind("suggests") + _HINTS * of_kind("hints")
    return _Tables(
        grades.astype(np.float32),
        of_kind("against"),
        (of_kind("facet") / of_kind("facet").sum(0).clip(1)).astype(np.float32),
        lexicon.vetoes.of_kind("vetoes"),
        [position(concept) for concept in _TITLE_CONCEPTS],
        [position("should"), position("feature-request")],
        position("doubt"),
    )
