"""What the index keeps of a report: hashed terms, and none of its text.

A term is 32 bits: its kind (3), a hash (24), whether it is in the title (1) and in the opening
prose (1), and how often the body has it (3). The first two parts are its key.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from classifiers.related.passages import read_lines
from classifiers.related.signatures import Signature, find_frames, find_signatures
from classifiers.related.words import hash_text, hashed_words
from classifiers.values import Report

# Raise it with any change to how text becomes terms. Stored fingerprints of another version are
# passed over, so the same release needs a migration that has every repository indexed again.
VERSION = 1

TITLE_CHARS = 300
PROSE_CHARS = 6_000
PRINTED_CHARS = 4_000
LEAD_WORDS = 40
PAIRED_WORDS = 80

HASH_BITS = 24
FLAG_BITS = 5
IN_TITLE = 16
IN_LEAD = 8
MAX_COUNT = 7

Terms = NDArray[np.uint32]
TERM_TYPE = np.dtype("<u4")

_HASH_MASK = (1 << HASH_BITS) - 1
_TITLE_WORD = re.compile(r"[^\W_]+")
_TOPIC = re.compile(r"\[([^\]]{1,30})\]|([^\s:]{1,40}):")


class Kind(IntEnum):
    WORD = 0
    NAME = 1  # a compound identifier, whole
    ERROR = 2
    FRAME = 3
    PAIR = 4  # two words in a row
    GRAM = 5  # four characters of the title
    TOPIC = 6  # the "net/http:" or "[ui]" that opens a title


@dataclass(frozen=True, slots=True)
class Fingerprint:
    terms: bytes  # sorted, little-endian
    errors: bytes  # the signatures' full keys

    def term_array(self) -> Terms:
        return np.frombuffer(self.terms, TERM_TYPE)

    def has_error(self, signature: Signature) -> bool:
        return signature.key.to_bytes(8) in self.errors


@dataclass(frozen=True, slots=True)
class Reading:
    fingerprint: Fingerprint
    signatures: Sequence[Signature]


def term_key(kind: Kind, hashed: int) -> int:
    return kind << HASH_BITS | hashed & _HASH_MASK


def read_report(report: Report) -> Reading:
    title = report.title[:TITLE_CHARS]
    lines = read_lines(report)
    signatures = find_signatures(title, lines)
    prose = "\n".join(line.text for line in lines if not line.printed)
    printed = "\n".join(line.text for line in lines if line.printed)
    title_words, title_names = hashed_words(title)
    prose_words, prose_names = hashed_words(prose[:PROSE_CHARS])
    printed_words, printed_names = hashed_words(printed[:PRINTED_CHARS])

    flags: dict[int, int] = {}

    def count(kind: Kind, hashes: Iterable[int]) -> None:
        prefix = kind << HASH_BITS
        for hashed, times in Counter(hashes).items():
            flags[prefix | hashed & _HASH_MASK] = times if times < MAX_COUNT else MAX_COUNT

    def mark(kind: Kind, hashes: Iterable[int], flag: int) -> None:
        prefix = kind << HASH_BITS
        for hashed in hashes:
            key = prefix | hashed & _HASH_MASK
            flags[key] = flags.get(key, 0) | flag

    count(Kind.WORD, prose_words + printed_words)
    count(Kind.NAME, prose_names + printed_names)
    count(Kind.ERROR, (signature.key for signature in signatures))
    count(Kind.FRAME, map(hash_text, find_frames(lines)))
    count(Kind.PAIR, _pairs(prose_words[:PAIRED_WORDS]) + _pairs(printed_words[:PAIRED_WORDS]))
    mark(Kind.WORD, prose_words[:LEAD_WORDS], IN_LEAD)
    mark(Kind.WORD, title_words, IN_TITLE)
    mark(Kind.NAME, title_names, IN_TITLE)
    mark(Kind.PAIR, _pairs(title_words), IN_TITLE)
    mark(Kind.GRAM, map(hash_text, _grams(title)), IN_TITLE)
    if topic := _TOPIC.match(title):
        mark(Kind.TOPIC, [hash_text((topic[1] or topic[2]).lower())], IN_TITLE)

    terms = np.array([key << FLAG_BITS | flag for key, flag in flags.items()], TERM_TYPE)
    terms.sort()
    errors = b"".join(signature.key.to_bytes(8) for signature in signatures)
    return Reading(Fingerprint(terms.tobytes(), errors), signatures)


def _pairs(words: list[int]) -> list[int]:
    return [first * 31 + second for first, second in pairwise(words)]


def _grams(title: str) -> set[str]:
    padded = [f" {word} " for word in _TITLE_WORD.findall(title.lower())]
    return {word[i : i + 4] for word in padded for i in range(len(word) - 3)}
