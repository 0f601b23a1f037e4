"""What the index keeps of a report: hashed terms, and none of its text.

A term is 32 bits: its kind (3), a hash (24), whether it is in the title (1) and in the opening
prose (1), and how often the body has it (3). The first two parts are its key.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

# Raising it has every repository indexed again. Until then the older fingerprints are still
# compared, so a version may add terms or leave some out, but must hash the others as before.
VERSION = 2

HASH_BITS = 24
FLAG_BITS = 5
IN_TITLE = 16
IN_LEAD = 8
PRINTED = IN_LEAD  # that bit of a sentence: it is a line of code or output
MAX_COUNT = 7

Terms = NDArray[np.uint32]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
TERM_TYPE = np.dtype("<u4")


class Kind(IntEnum):
    WORD = 0
    NAME = 1  # a compound identifier, whole
    ERROR = 2
    FRAME = 3
    PAIR = 4  # two words in a row
    GRAM = 5  # four characters of the title
    TOPIC = 6  # the "net/http:" or "[ui]" that opens a title
    SENTENCE = 7  # to tell what two reports have copied from one template


@dataclass(frozen=True, slots=True)
class Fingerprint:
    terms: bytes  # sorted, little-endian
    errors: bytes  # the error messages' full keys
    version: int = VERSION

    def term_array(self) -> Terms:
        return np.frombuffer(self.terms, TERM_TYPE)

    def has(self, key: int | None) -> bool:
        return key is not None and bool((self.term_array() >> FLAG_BITS == key).any())

    def has_error(self, key: int) -> bool:
        return key.to_bytes(8) in self.errors

    def with_errors_of(self, other: Self) -> Self:
        """Adds the errors and frames of a fingerprint that was made with comments and logs."""
        ours, theirs = self.term_array(), other.term_array()
        wanted = np.isin(theirs >> HASH_BITS + FLAG_BITS, (Kind.ERROR, Kind.FRAME))
        added = theirs[wanted & ~np.isin(theirs >> FLAG_BITS, ours >> FLAG_BITS)]
        errors = np.union1d(np.frombuffer(self.errors, "<u8"), np.frombuffer(other.errors, "<u8"))
        return type(self)(np.union1d(ours, added).tobytes(), errors.tobytes())


def term_key(kind: Kind, hashed: int) -> int:
    return kind << HASH_BITS | hashed & (1 << HASH_BITS) - 1


def stack(fingerprints: Sequence[Fingerprint]) -> tuple[Terms, Integers]:
    """All their terms in a row, and for each term the position of its fingerprint."""
    blobs = [fingerprint.terms for fingerprint in fingerprints]
    lengths = np.array([len(blob) for blob in blobs], np.int64) // TERM_TYPE.itemsize
    return np.frombuffer(b"".join(blobs), TERM_TYPE), np.arange(len(blobs)).repeat(lengths)
