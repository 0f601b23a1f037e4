"""The concepts and symptom signatures of the patterns, and those that they share."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifiers.model.phrases import Matcher
from classifiers.patterns import DEFINITIONS, PATTERNS

Flags = NDArray[np.bool_]

# Where a veto looks for a concept: in the report's opening, in its title, or anywhere.
VETO_PLACES = ("", "title:", "any:")


@dataclass(frozen=True, slots=True)
class Signature:
    pattern: str | None  # None for all of them
    kind: str  # a strength, "vetoes" or "facet"
    rule: str  # "a|b + c - d": a or b, with c, without d


class Signatures:
    """Tests many rules at once."""

    def __init__(self, signatures: Sequence[Signature], concepts: Sequence[str]) -> None:
        self.names = [f"{each.pattern}: {each.rule}" for each in signatures]
        self._kinds = np.array([each.kind for each in signatures])
        self._owners = np.array([[s.pattern in (p, None) for p in PATTERNS] for s in signatures])
        rules = [_clauses(signature.rule) for signature in signatures]
        clauses = sorted({clause for rule in rules for clause, _ in rule})
        # Tables of indices, filled up by repeating entries. A matrix product would be simpler, but
        # wakes the threads of BLAS, which cost more than the whole diagnosis on a busy machine.
        self._choices = _table([list(map(concepts.index, c.split("|"))) for c in clauses])
        self._clauses = _table([[clauses.index(clause) for clause, _ in rule] for rule in rules])
        self._wanted = _table([[wanted for _, wanted in rule] for rule in rules])

    def of_kind(self, kind: str) -> Flags:
        """Signature by pattern."""
        return np.asarray(self._owners & (self._kinds == kind)[:, None])

    def completed_by(self, concepts: Flags) -> Flags:
        """For each row of concepts, the signatures that they complete."""
        met = concepts.T[self._choices].any(0)
        return np.asarray((met[self._clauses] == self._wanted[..., None]).all(0).T)


class Lexicon:
    def __init__(self, shared: dict[str, Any], patterns: dict[str, dict[str, Any]]) -> None:
        files: dict[str | None, dict[str, Any]] = {None: shared}
        files.update(patterns.items())
        phrases = dict(shared["other-senses"])
        for file in files.values():
            phrases |= file.get("concepts", {})
        deniable = [name for file in files.values() for name in file.get("deniable", ())]
        self.concepts = tuple(phrases)
        self.matcher = Matcher(phrases, shared["other-senses"], deniable)
        found = [each for pattern, file in files.items() for each in _signatures(pattern, file)]
        self.signatures = Signatures([s for s in found if s.kind != "vetoes"], self.concepts)
        self.vetoes = Signatures(
            [s for s in found if s.kind == "vetoes"],
            [place + concept for place in VETO_PLACES for concept in self.concepts],
        )


def _clauses(rule: str) -> list[tuple[str, bool]]:
    wanted, *unwanted = rule.split(" - ")
    return [(c, True) for c in wanted.split(" + ")] + [(c, False) for c in unwanted]


def _table(columns: Sequence[Sequence[int]]) -> NDArray[Any]:
    height = max(map(len, columns))
    return np.array([list(islice(cycle(column), height)) for column in columns]).T


def _signatures(pattern: str | None, file: dict[str, Any]) -> Iterator[Signature]:
    for kind, rules in file.get("signatures", {}).items():
        yield from (Signature(pattern, kind, rule) for rule in rules)
    yield from (Signature(pattern, "facet", rule) for rule in file.get("facets", {}).values())


@cache
def load_lexicon() -> Lexicon:
    shared = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text("utf-8"))
    return Lexicon(shared, DEFINITIONS)
