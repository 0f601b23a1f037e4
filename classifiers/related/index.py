"""One repository's cases and fingerprints in memory, and the quick first search among them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifiers.related.complaints import is_wish
from classifiers.related.errors import ErrorMessage
from classifiers.related.fingerprint import (
    FLAG_BITS,
    HASH_BITS,
    Fingerprint,
    Floats,
    Integers,
    Kind,
    Terms,
    stack,
    term_key,
)
from classifiers.related.fixes import mended_patterns
from classifiers.related.likeness import EMPHASIS, classes
from classifiers.related.postings import Postings
from classifiers.related.rarity import Rarity
from classifiers.values import Case

SEARCHED_TERMS = 80
MAX_POSTINGS = 250_000  # in a very large repository, the lesser terms are not looked up
COMMON_SHARE = 0.4  # a term in more of the reports than this costs much and says little
COMMON_FROM = 300
AGE_POWER = 0.17
BATCH = 2_000
_GONE = np.iinfo(np.int64).max  # the number in a slot that was replaced or removed
_ENTRY_BYTES = 900  # Python's own cost of one entry and its case

Key = tuple[int, int]  # a repository's id, and a number in it


class Tie(NamedTuple):
    """How likely it is that an issue reports the same fault as this other one."""

    repository_id: int
    number: int
    strength: float


@dataclass(frozen=True, slots=True)
class Entry:
    case: Case
    fingerprint: Fingerprint
    ties: tuple[Tie, ...] = ()

    def ties_from(self, repository_id: int) -> dict[Key, float]:
        """Its ties, and the one that a maintainer made by marking it as a duplicate."""
        ties = {(tie.repository_id, tie.number): tie.strength for tie in self.ties}
        if self.case.duplicate_of not in (None, self.case.number) and not is_wish(self.case.title):
            ties[repository_id, self.case.duplicate_of or 0] = 1.0
        return ties

    @property
    def patterns(self) -> set[str]:
        """Those that it may show or, as a pull request, mend."""
        case = self.case
        if case.verdict == "dismissed":
            return set()
        mended = mended_patterns(self.fingerprint) if case.kind == "pull" else ()
        return {*case.patterns, *case.possible, *mended}


class Index:
    """Not safe to share between threads without a lock."""

    def __init__(self, repository_id: int = 0) -> None:
        self.repository_id = repository_id
        self._clear()

    def _clear(self) -> None:
        self.rarity = Rarity()
        self.entries: dict[int, Entry] = {}  # by number
        self.judged: set[int] = set()  # those with a maintainer's verdict
        self.by_pattern: dict[str, set[int]] = {}
        self.tied_to: dict[Key, dict[int, float]] = {}  # the strength of each entry's tie to a key
        self._postings = Postings()
        self._slots: dict[int, int] = {}
        self._numbers = np.zeros(0, np.int64)  # by slot
        self._entry_bytes = 0

    @property
    def nbytes(self) -> int:
        return self._entry_bytes + self._postings.nbytes + self.rarity.nbytes

    def add(self, entries: Iterable[Entry]) -> None:
        """Adds entries, or replaces those with the same numbers."""
        latest = []
        for number, entry in {entry.case.number: entry for entry in entries}.items():
            known = self.entries.get(number)
            if known and known.fingerprint == entry.fingerprint:
                self._drop_facts(number)
                self._note_facts(entry)
            else:
                self.remove(number)
                latest.append(entry)
        if len(self._numbers) > 2 * len(self.entries) + BATCH:  # mostly replaced slots
            latest = [*self.entries.values(), *latest]
            self._clear()
        for start in range(0, len(latest), BATCH):
            self._append(latest[start : start + BATCH])

    def remove(self, number: int) -> None:
        if entry := self.entries.get(number):
            self._drop_facts(number)
            self._numbers[self._slots.pop(number)] = _GONE
            self.rarity.count(entry.fingerprint.term_array(), -1)

    @contextmanager
    def discounting(self, number: int | None) -> Iterator[None]:
        """Leaves a report out of the term weights, so that adding it changes none of its links."""
        own = None if number is None else self.entries.get(number)
        if own:
            self.rarity.count(own.fingerprint.term_array(), -1)
        try:
            yield
        finally:
            if own:
                self.rarity.count(own.fingerprint.term_array(), 1)

    def holders(self, errors: Sequence[ErrorMessage]) -> list[tuple[ErrorMessage, set[int]]]:
        """Each error with the reports that show it, and not as a sentence of the same template."""
        holders: list[tuple[ErrorMessage, set[int]]] = [(error, set()) for error in errors]
        if errors:
            keys = np.array([term_key(Kind.ERROR, error.key) for error in errors])
            owners, slots, _ = self._postings.find(keys)
            for owner, number in zip(owners.tolist(), self._numbers[slots].tolist(), strict=True):
                error, numbers = holders[owner]
                theirs = None if number == _GONE else self.entries[number].fingerprint
                if theirs and theirs.has_error(error.key) and not theirs.has(error.instruction):
                    numbers.add(number)
        return holders

    def search(self, fingerprint: Fingerprint, number: int | None) -> "Shortlist":
        """Scores every report before `number` roughly."""
        terms = fingerprint.term_array()
        terms = terms[_is_searched(terms)]
        limit = max(COMMON_FROM, COMMON_SHARE * self.rarity.reports)
        holders = self.rarity.holders(terms)
        terms = terms[(holders > 0) & (holders <= limit)]
        weights = EMPHASIS[classes(terms)] * self.rarity.weigh(terms)[1] ** 2
        best = (-weights).argsort(kind="stable")[:SEARCHED_TERMS]
        best = best[self.rarity.holders(terms[best]).cumsum() <= MAX_POSTINGS]
        owners, slots, levels = self._postings.find((terms[best] >> FLAG_BITS).astype(np.int64))
        scores = np.bincount(slots, weights[best][owners] * levels, len(self._numbers))

        earlier = self._numbers < (_GONE if number is None else number)
        numbers = self._numbers[earlier]
        ages = (numbers.max(initial=0) + 10 - numbers).astype(np.float32)
        # The small constant lets reports with nothing in common fill a list, newest first.
        return Shortlist(numbers, (scores[earlier] + 1e-6) * ages ** np.float32(-AGE_POWER))

    def _note_facts(self, entry: Entry) -> None:
        number = entry.case.number
        self.entries[number] = entry
        self._entry_bytes += len(entry.fingerprint.terms) + _ENTRY_BYTES
        if entry.case.verdict:
            self.judged.add(number)
        for pattern in entry.patterns:
            self.by_pattern.setdefault(pattern, set()).add(number)
        for key, strength in entry.ties_from(self.repository_id).items():
            self.tied_to.setdefault(key, {})[number] = strength

    def _drop_facts(self, number: int) -> None:
        entry = self.entries.pop(number)
        self._entry_bytes -= len(entry.fingerprint.terms) + _ENTRY_BYTES
        for key in entry.ties_from(self.repository_id):
            del self.tied_to[key][number]
        for numbers in (self.judged, *self.by_pattern.values()):
            numbers.discard(number)

    def _append(self, entries: Sequence[Entry]) -> None:
        first = len(self._numbers)
        self._numbers = np.append(self._numbers, [entry.case.number for entry in entries])
        for slot, entry in enumerate(entries, first):
            self._slots[entry.case.number] = slot
            self._note_facts(entry)

        terms, owners = stack([entry.fingerprint for entry in entries])
        self.rarity.count(terms, len(entries))
        searched = _is_searched(terms)
        terms, owners = terms[searched], owners[searched]
        weights = EMPHASIS[classes(terms)]
        lengths = np.sqrt(np.bincount(owners, weights**2) + 50)
        keys = (terms >> FLAG_BITS).astype(np.int64)
        self._postings.add(keys, owners + first, weights / lengths[owners])


@dataclass(frozen=True, slots=True)
class Shortlist:
    numbers: Integers
    scores: Floats

    def best(self, count: int, among: Collection[int] | None = None) -> set[int]:
        numbers, scores = self.numbers, self.scores
        if among is not None:
            kept = np.isin(numbers, list(among))
            numbers, scores = numbers[kept], scores[kept]
        if count < len(numbers):
            numbers = numbers[scores.argpartition(-count)[-count:]]
        return set(numbers.tolist())


def _is_searched(terms: Terms) -> NDArray[np.bool_]:
    return terms < Kind.PAIR << HASH_BITS + FLAG_BITS
