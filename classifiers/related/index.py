"""One repository's fingerprints in memory, and the quick first search among them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from classifiers.related.fingerprint import (
    FLAG_BITS,
    HASH_BITS,
    IN_LEAD,
    IN_TITLE,
    MAX_COUNT,
    TERM_TYPE,
    Fingerprint,
    Kind,
    Terms,
    term_key,
)
from classifiers.related.postings import Floats, Integers, Postings
from classifiers.related.rarity import Rarity
from classifiers.related.signatures import Signature

SEARCHED_TERMS = 80
MAX_POSTINGS = 250_000  # in a very large repository, the lesser terms are not looked up
COMMON_SHARE = 0.4  # a term in more of the reports than this costs much and says little
COMMON_FROM = 300
AGE_POWER = 0.17
BATCH = 2_000
_GONE = np.iinfo(np.int64).max  # the number in a slot that was replaced or removed
_ENTRY_BYTES = 330  # Python's own cost of one entry

_FLAGS = np.arange(1 << FLAG_BITS)
# How much a term matters to its report, by its flags.
EMPHASIS = (np.log2(1 + (_FLAGS & MAX_COUNT)) ** 0.7 + 2.0 * (_FLAGS & IN_TITLE > 0)) + 0.4 * (
    _FLAGS & IN_LEAD > 0
)


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    fingerprint: Fingerprint
    patterns: tuple[str, ...] = ()  # that it may show or mend
    judged: bool = False  # has a maintainer's verdict


class Index:
    """Not safe to share between threads without a lock."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.rarity = Rarity()
        self.judged: set[int] = set()
        self._postings = Postings()
        self._entries: dict[int, Entry] = {}
        self._slots: dict[int, int] = {}
        self._numbers = np.zeros(0, np.int64)  # by slot
        self._by_pattern: dict[str, set[int]] = {}
        self._entry_bytes = 0

    def __getitem__(self, number: int) -> Entry:
        return self._entries[number]

    def numbers(self) -> set[int]:
        return set(self._entries)

    @property
    def nbytes(self) -> int:
        return self._entry_bytes + self._postings.nbytes + self.rarity.nbytes

    def add(self, entries: Iterable[Entry]) -> None:
        """Adds entries, or replaces those with the same numbers."""
        latest = []
        for entry in {entry.number: entry for entry in entries}.values():
            known = self._entries.get(entry.number)
            if known and known.fingerprint == entry.fingerprint:
                self._drop_facts(known)
                self._note_facts(entry)
            else:
                self.remove(entry.number)
                latest.append(entry)
        if len(self._numbers) > 2 * len(self._entries) + BATCH:  # mostly replaced slots
            latest = [*self._entries.values(), *latest]
            self._clear()
        for start in range(0, len(latest), BATCH):
            self._append(latest[start : start + BATCH])

    def remove(self, number: int) -> None:
        if entry := self._entries.get(number):
            self._drop_facts(entry)
            self._numbers[self._slots.pop(number)] = _GONE
            self.rarity.count(entry.fingerprint.term_array(), -1)

    @contextmanager
    def discounting(self, number: int | None) -> Iterator[None]:
        """Leaves a report out of the term weights, so that adding it changes none of its links."""
        own = None if number is None else self._entries.get(number)
        if own:
            self.rarity.count(own.fingerprint.term_array(), -1)
        try:
            yield
        finally:
            if own:
                self.rarity.count(own.fingerprint.term_array(), 1)

    def holders(self, signatures: Sequence[Signature]) -> list[tuple[Signature, set[int]]]:
        """Each error with the numbers of the reports that show it."""
        holders: list[tuple[Signature, set[int]]] = [(each, set()) for each in signatures]
        if signatures:
            keys = np.array([term_key(Kind.ERROR, signature.key) for signature in signatures])
            owners, slots, _ = self._postings.find(keys)
            for owner, number in zip(owners.tolist(), self._numbers[slots].tolist(), strict=True):
                signature, numbers = holders[owner]
                if number != _GONE and self._entries[number].fingerprint.has_error(signature):
                    numbers.add(number)
        return holders

    def search(self, fingerprint: Fingerprint, number: int | None) -> "Shortlist":
        """Scores every report before `number` roughly."""
        terms = fingerprint.term_array()
        terms = terms[_is_searched(terms)]
        limit = max(COMMON_FROM, COMMON_SHARE * self.rarity.reports)
        holders = self.rarity.holders(terms)
        terms = terms[(holders > 0) & (holders <= limit)]
        weights = _emphasis(terms) * self.rarity.weigh(terms)[1] ** 2
        best = np.argsort(-weights, kind="stable")[:SEARCHED_TERMS]
        best = best[self.rarity.holders(terms[best]).cumsum() <= MAX_POSTINGS]
        owners, slots, levels = self._postings.find((terms[best] >> FLAG_BITS).astype(np.int64))
        scores = np.bincount(slots, weights[best][owners] * levels, len(self._numbers))

        earlier = np.flatnonzero(self._numbers < (_GONE if number is None else number))
        numbers = self._numbers[earlier]
        ages = numbers.max(initial=0) + 10.0 - numbers
        # The small constant lets reports with nothing in common fill a list, newest first.
        return Shortlist(earlier, numbers, (scores[earlier] + 1e-6) * ages**-AGE_POWER)

    def slots_with(self, patterns: Iterable[str]) -> list[int]:
        return [slot for pattern in patterns for slot in self._by_pattern.get(pattern, ())]

    def slots_of(self, numbers: Iterable[int]) -> list[int]:
        return [self._slots[number] for number in numbers]

    def _note_facts(self, entry: Entry) -> None:
        self._entries[entry.number] = entry
        self._entry_bytes += _size(entry)
        if entry.judged:
            self.judged.add(entry.number)
        for pattern in entry.patterns:
            self._by_pattern.setdefault(pattern, set()).add(self._slots[entry.number])

    def _drop_facts(self, entry: Entry) -> None:
        del self._entries[entry.number]
        self._entry_bytes -= _size(entry)
        self.judged.discard(entry.number)
        for pattern in entry.patterns:
            self._by_pattern[pattern].discard(self._slots[entry.number])

    def _append(self, entries: Sequence[Entry]) -> None:
        first = len(self._numbers)
        self._numbers = np.append(self._numbers, [entry.number for entry in entries])
        for slot, entry in enumerate(entries, first):
            self._slots[entry.number] = slot
            self._note_facts(entry)

        terms, owners = stack([entry.fingerprint for entry in entries])
        self.rarity.count(terms, len(entries))
        searched = _is_searched(terms)
        terms, owners = terms[searched], owners[searched]
        weights = _emphasis(terms)
        lengths = np.sqrt(np.bincount(owners, weights**2) + 50)
        keys = (terms >> FLAG_BITS).astype(np.int64)
        self._postings.add(keys, owners + first, weights / lengths[owners])


@dataclass(frozen=True, slots=True)
class Shortlist:
    slots: Integers
    numbers: Integers
    scores: Floats

    def best(self, count: int, among: Sequence[int] | None = None) -> list[int]:
        """The numbers of the best, in no order; `among` narrows them to some slots."""
        numbers, scores = self.numbers, self.scores
        if among is not None:
            kept = np.isin(self.slots, among)
            numbers, scores = numbers[kept], scores[kept]
        if count < len(numbers):
            numbers = numbers[np.argpartition(-scores, count)[:count]]
        return sorted(numbers.tolist())


def stack(fingerprints: Sequence[Fingerprint]) -> tuple[Terms, Integers]:
    """All their terms in a row, and for each term the position of its fingerprint."""
    blobs = [fingerprint.terms for fingerprint in fingerprints]
    lengths = [len(blob) // TERM_TYPE.itemsize for blob in blobs]
    return np.frombuffer(b"".join(blobs), TERM_TYPE), np.arange(len(blobs)).repeat(lengths)


def _is_searched(terms: Terms) -> np.typing.NDArray[np.bool_]:
    return terms < Kind.PAIR << HASH_BITS + FLAG_BITS


def _emphasis(terms: Terms) -> Floats:
    emphasis: Floats = EMPHASIS[terms & (1 << FLAG_BITS) - 1]
    return emphasis


def _size(entry: Entry) -> int:
    return len(entry.fingerprint.terms) + len(entry.fingerprint.errors) + _ENTRY_BYTES
