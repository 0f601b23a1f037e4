"""The concepts and symptom signatures of the patterns, and the concepts that they share."""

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


@dataclass(frozen=True, slots=True)
class Signature:
    pattern: str
    kind: str  # a strength or a facet
    rule: str  # "a|b + c - d": a or b, with c, without d


class Lexicon:
    def __init__(self, files: dict[str, dict[str, Any]]) -> None:
        senses = files["common"]["other-senses"]
        phrases = dict(senses)
        for file in files.values():
            phrases |= file.get("concepts", {})
        deniable = [name for file in files.values() for name in file.get("deniable", ())]
        self.concepts = tuple(phrases)
        self.matcher = Matcher(phrases, senses, deniable)
        self.signatures = tuple(
            signature for pattern in PATTERNS for signature in _signatures(pattern, files[pattern])
        )
        rules = [_clauses(signature.rule) for signature in self.signatures]
        clauses = sorted({clause for rule in rules for clause, _ in rule})
        # Tables of indices, filled up by repeating entries. A matrix product would be simpler, but
        # wakes the threads of BLAS, which cost more than the whole diagnosis on a busy machine.
        self._choices = _table([list(map(self.concepts.index, c.split("|"))) for c in clauses])
        self._clauses = _table([[clauses.index(clause) for clause, _ in rule] for rule in rules])
        self._wanted = _table([[wanted for _, wanted in rule] for rule in rules])

    def signatures_in(self, concepts: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each row of concepts, the signatures that they complete."""
        met = concepts.T[self._choices].any(0)
        return np.asarray((met[self._clauses] == self._wanted[..., None]).all(0).T)


def _clauses(rule: str) -> list[tuple[str, bool]]:
    wanted, *unwanted = rule.split(" - ")
    return [(c, True) for c in wanted.split(" + ")] + [(c, False) for c in unwanted]


def _table(columns: Sequence[Sequence[int]]) -> NDArray[Any]:
    height = max(map(len, columns))
    return np.array([list(islice(cycle(column), height)) for column in columns]).T


def _signatures(pattern: str, file: dict[str, Any]) -> Iterator[Signature]:
    for strength, rules in file.get("signatures", {}).items():
        yield from (Signature(pattern, strength, rule) for rule in rules)
    yield from (Signature(pattern, facet, rule) for facet, rule in file.get("facets", {}).items())


@cache
def load_lexicon() -> Lexicon:
    common = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text("utf-8"))
    return Lexicon({"common": common, **DEFINITIONS})
