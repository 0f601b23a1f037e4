"""Finds the lexicon's concepts in a sentence.

A phrase is a row of words. `(a|b)` is a choice, `[a|b]` an optional one, `@name` an earlier
concept, `_` up to two words of anything and `...` up to six. Two Chinese characters make a word.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, product

from classifiers.model.words import forms_of, is_han, words_of

_SLOT = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[^\s(\[]+")
# Places in a sentence count half-words.
_GAPS = {"_": 4, "...": 12}
_DENIAL_REACH = 2

_Span = tuple[int, int]


@dataclass(slots=True)
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    ends: set[int] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class _Step:
    gap: int
    choices: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class _Chain:
    """A phrase with gaps or references."""

    concept: int
    steps: tuple[_Step, ...]


class Matcher:
    def __init__(
        self, concepts: Mapping[str, str], masking: Collection[str], deniable: Collection[str]
    ) -> None:
        """`concepts` gives the phrases of each name, separated by commas.

        The words of a `masking` concept count for no other. A `deniable` concept does not count
        just after the one named "denial".
        """
        self._numbers = {name: number for number, name in enumerate(concepts)}
        self._masking = {self._numbers[name] for name in masking}
        self._deniable = {self._numbers[name] for name in deniable}
        self._root = _Node()
        self._literals: dict[tuple[str, ...], int] = {}
        self._chains: list[_Chain] = []
        # For each concept or run of words, a bit for every chain that it can begin, and end.
        self._begins: defaultdict[int, int] = defaultdict(int)
        self._ends: defaultdict[int, int] = defaultdict(int)
        for name, phrases in concepts.items():
            for phrase in phrases.split(","):
                self._add(self._numbers[name], phrase)

    def find(self, words: Sequence[str]) -> list[int]:
        """The concepts in a sentence, by their position in `concepts`."""
        spans = self._literal_spans(words)
        denials = [end for _, end in spans.get(self._numbers["denial"], ())]
        if denials:
            for concept in self._deniable.intersection(spans):
                if kept := _undenied(spans.pop(concept), denials):
                    spans[concept] = kept
        begun = ended = 0
        for number in spans:
            begun |= self._begins[number]
            ended |= self._ends[number]
        position = 0
        while waiting := (begun & ended) >> position:
            position += (waiting & -waiting).bit_length()
            chain = self._chains[position - 1]
            found = _follow(chain.steps, spans)
            if chain.concept in self._deniable:
                found = _undenied(found, denials)
            if found:
                spans.setdefault(chain.concept, []).extend(found)
                begun |= self._begins[chain.concept]
                ended |= self._ends[chain.concept]
        return sorted(number for number in spans if number < len(self._numbers))

    def _literal_spans(self, words: Sequence[str]) -> dict[int, list[_Span]]:
        matches: list[tuple[int, int, set[int]]] = []
        masked: set[int] = set()
        for start, word in enumerate(words):
            node, end = self._root.following.get(word), start + 1
            while node:
                if node.ends:
                    matches.append((start, end, node.ends))
                    if not self._masking.isdisjoint(node.ends):
                        masked.update(range(start, end))
                node = node.following.get(words[end]) if end < len(words) else None
                end += 1
        places = [0, *accumulate(1 if is_han(word) else 2 for word in words)]
        spans: dict[int, list[_Span]] = {}
        for start, end, numbers in matches:
            hidden = start in masked and end - 1 in masked
            for number in numbers & self._masking if hidden else numbers:
                spans.setdefault(number, []).append((places[start], places[end]))
        return spans

    def _add(self, concept: int, phrase: str) -> None:
        slots = _SLOT.findall(phrase)
        if not any(slot in _GAPS or "@" in slot for slot in slots):
            self._insert(concept, slots)
            return
        steps = tuple(self._steps(slots))
        for bits, step in ((self._begins, steps[0]), (self._ends, steps[-1])):
            for choice in step.choices:
                bits[choice] |= 1 << len(self._chains)
        self._chains.append(_Chain(concept, steps))

    def _steps(self, slots: Sequence[str]) -> Iterator[_Step]:
        gap = 0
        for literal, run in groupby(slots, lambda slot: slot not in _GAPS and "@" not in slot):
            for group in [tuple(run)] if literal else [(slot,) for slot in run]:
                if group[0] in _GAPS:
                    gap = _GAPS[group[0]]
                    continue
                yield _Step(gap, (self._literal(group),) if literal else self._choices(group[0]))
                gap = 0

    def _choices(self, slot: str) -> tuple[int, ...]:
        return tuple(
            self._numbers[choice[1:]] if choice.startswith("@") else self._literal((choice,))
            for choice in slot.strip("()").split("|")
        )

    def _literal(self, slots: tuple[str, ...]) -> int:
        if slots not in self._literals:
            self._literals[slots] = len(self._numbers) + len(self._literals)
            self._insert(self._literals[slots], slots)
        return self._literals[slots]

    def _insert(self, number: int, slots: Iterable[str]) -> None:
        choices = [
            [words_of(choice) for choice in slot.strip("()[]").split("|")]
            + ([[]] if slot.startswith("[") else [])
            for slot in slots
        ]
        for parts in product(*choices):
            for words in product(*(forms_of(word) for part in parts for word in part)):
                node = self._root
                for word in words:
                    if word not in node.following:
                        node.following[word] = _Node()
                    node = node.following[word]
                node.ends.add(number)


def _follow(steps: Sequence[_Step], spans: Mapping[int, list[_Span]]) -> list[_Span]:
    reached = [span for choice in steps[0].choices for span in spans.get(choice, ())]
    for step in steps[1:]:
        # One start for each end keeps the work quadratic at worst, in a short sentence.
        starts = {
            end: first
            for choice in step.choices
            for start, end in spans.get(choice, ())
            for first, last in reached
            if 0 <= start - last <= step.gap
        }
        reached = [(start, end) for end, start in starts.items()]
    return reached


def _undenied(spans: list[_Span], denials: Sequence[int]) -> list[_Span]:
    return [
        span for span in spans if not any(0 <= span[0] - end <= _DENIAL_REACH for end in denials)
    ]
