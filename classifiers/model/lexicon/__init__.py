"""The concepts and symptom signatures in this folder: one file for each pattern, and one shared."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifiers.model.phrases import Matcher
from classifiers.taxonomy import PATTERNS

STRENGTHS = ("says", "suggests", "hints", "against")
FACETS = ("subject", "trigger", "symptom", "persistence", "cure")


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
            phrases |= file["concepts"]
        deniable = [name for file in files.values() for name in file.get("deniable", ())]
        self.concepts = tuple(phrases)
        self.matcher = Matcher(phrases, senses, deniable)
        self.signatures = tuple(
            signature for pattern in PATTERNS for signature in _signatures(pattern, files[pattern])
        )
        rules = [signature.rule.split(" - ") for signature in self.signatures]
        wanted = [rule[0].split(" + ") for rule in rules]
        clauses = sorted(
            {*(c for each in wanted for c in each), *(c for r in rules for c in r[1:])}
        )
        self._in_clause = np.zeros((len(self.concepts), len(clauses)), np.float32)
        for column, clause in enumerate(clauses):
            self._in_clause[[self.concepts.index(name) for name in clause.split("|")], column] = 1
        self._in_signature = np.zeros((len(clauses), len(rules)), np.float32)
        for column, rule in enumerate(rules):
            self._in_signature[[clauses.index(clause) for clause in wanted[column]], column] = 1
            self._in_signature[[clauses.index(clause) for clause in rule[1:]], column] = -1
        self._needed = np.array([len(each) for each in wanted])

    def signatures_in(self, concepts: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each row of concepts, the signatures that they complete."""
        met = np.minimum(concepts @ self._in_clause, 1)
        return np.asarray(met @ self._in_signature >= self._needed)


def _signatures(pattern: str, file: dict[str, Any]) -> Iterator[Signature]:
    for strength in STRENGTHS:
        yield from (Signature(pattern, strength, rule) for rule in file["signatures"][strength])
    yield from (Signature(pattern, facet, file["facets"][facet]) for facet in FACETS)


@cache
def load_lexicon() -> Lexicon:
    paths = (Path(__file__).with_name(f"{name}.toml") for name in ("common", *PATTERNS))
    return Lexicon({path.stem: tomllib.loads(path.read_text("utf-8")) for path in paths})
