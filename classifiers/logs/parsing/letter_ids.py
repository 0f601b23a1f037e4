"""Tells ids that hold no digit from words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

LETTERS = re.compile(r"(?<![A-Za-z\d])[A-Za-z]{6,40}(?![A-Za-z\d])")
_HUMP = re.compile(r"[a-z][A-Z]")
_VOWEL = re.compile(r"(?i)[aeiou]")
_UNSPEAKABLE = re.compile(r"(?i)[^aeiouy\W]{5}|q[^ul\W]|[jvx][^aeiouypct\W]")
_LETTERS_TO_A_HUMP = 3.5  # camel case has longer words
_FEWEST_HUMPS = 3
_FEWEST_VOWELS = 0.15
_SHORTEST_ALONE = 8
_FEWEST_IN_A_COLUMN = 3


def letter_ids(texts: Iterable[str]) -> set[str]:
    """Those that no one could say, and those that vary in one place of lines that are alike."""
    ids: set[str] = set()
    alike: dict[str, list[list[str]]] = defaultdict(list)
    for text in texts:
        words = LETTERS.findall(text)
        ids.update(filter(_is_random, words))
        alike[LETTERS.sub(lambda word: "." * len(word[0]), text)].append(words)
    for lines in alike.values():
        ids.update(_varying(lines))
    return ids


def _is_random(word: str) -> bool:
    humps = len(_HUMP.findall(word))
    if humps >= max(_FEWEST_HUMPS, len(word) / _LETTERS_TO_A_HUMP):
        return len(_VOWEL.findall(word)) < 2 * _FEWEST_VOWELS * len(word)
    mute = len(_VOWEL.findall(word)) < _FEWEST_VOWELS * len(word)
    return len(word) >= _SHORTEST_ALONE and mute and _UNSPEAKABLE.search(word) is not None


def _varying(lines: list[list[str]]) -> Iterator[str]:
    for column in map(set, zip(*lines, strict=False)):
        odd = sum(bool(_UNSPEAKABLE.search(word) or _HUMP.search(word)) for word in column)
        if len(column) >= _FEWEST_IN_A_COLUMN and 3 * odd >= len(column):
            yield from column
