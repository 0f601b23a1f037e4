"""All that a search needs of a document. It is made once, and can be sent to another process."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from classifiers.related.errors import (
    ErrorMessage,
    errors_of,
    frame_of,
    may_be_template,
    messages_in,
    remarks_in,
)
from classifiers.related.fingerprint import (
    FLAG_BITS,
    HASH_BITS,
    IN_LEAD,
    IN_TITLE,
    MAX_COUNT,
    PRINTED,
    TERM_TYPE,
    Fingerprint,
    Kind,
    term_key,
)
from classifiers.related.lines import Line, lines_of
from classifiers.related.mentions import mentioned_numbers
from classifiers.related.words import hash_text, hashed_words
from classifiers.text.document import Document

TITLE_CHARS = 300
PROSE_CHARS = 6_000
PRINTED_CHARS = 4_000
LEAD_WORDS = 40
PAIRED_WORDS = 80
MAX_ERRORS = 32
MAX_FRAMES = 12
LONG_LINE = 300  # a longer one has lost its line breaks

_TITLE_WORD = re.compile(r"[^\W_]+")
_TOPIC = re.compile(r"\[([^\]]{1,30})\]|([^\s:]{1,40}):")
# What a template puts before every title.
_TITLE_TAG = re.compile(
    r"^\W{0,4}(?:bug|feature|feat|question|issue|enhancement|request|problem|help|support)"
    r"(?: (?:report|request))?\W{0,3}?[\]:)】：][\s:：]*",
    re.IGNORECASE,
)
_UNFILLED_TITLE = re.compile(r"(?i)\b(?:your (?:issue|title|bug)|(?:title|summary) here)\b")
_VERSION = re.compile(r"\d[\w.]*")  # filled into a template's sentence
_SENTENCE_END = re.compile(r"(?<=[.:?!|])\**\s+| [-*] | {2,}|(?<=[。：？！])")


@dataclass(frozen=True, slots=True, eq=False)
class Clues:
    title: str
    fingerprint: Fingerprint
    errors: tuple[ErrorMessage, ...]
    featured: frozenset[int]  # the keys of those that the reporter singled out
    mentioned: frozenset[int]  # the issues that the report points to
    # Which sentence brought which term, as two rows of places in the fingerprint. The sentence's
    # is -1 for what no template supplies: the title, errors and stack frames.
    origins: NDArray[np.int16]


def clues_of(document: Document) -> Clues:
    title = _TITLE_TAG.sub("", document.title[:TITLE_CHARS])
    title = "" if _UNFILLED_TITLE.search(title) else title
    terms = _Terms()
    errors: dict[int, ErrorMessage] = {}
    featured: set[int] = set()
    frames: dict[str, None] = {}
    for line in (Line("title", title, printed=False, singled_out=True), *lines_of(document)):
        messages = _messages(line) if len(errors) < MAX_ERRORS else []
        instruction = None
        if messages and may_be_template(line.text, line.before, printed=line.printed):
            instruction = terms.sentence(line.text)
        for error in (
            one for said in messages for one in errors_of(said, line.source, instruction)
        ):
            errors.setdefault(error.key, error)
            if line.singled_out:
                featured.add(error.key)
        if frame := frame_of(line.text):
            frames[frame] = None
        if line.source != "title":
            terms.add_line(line, instruction, is_own=bool(messages or frame))

    kept = list(errors.values())[:MAX_ERRORS]
    for error in kept:
        terms.add(Kind.ERROR, [error.key], error.instruction)
    terms.add(Kind.FRAME, [hash_text(frame) for frame in frames][:MAX_FRAMES])
    terms.add_title(title)
    packed, origins = terms.pack()
    fingerprint = Fingerprint(packed, b"".join(error.key.to_bytes(8) for error in kept))
    mentioned = frozenset(mentioned_numbers(document))
    return Clues(document.title, fingerprint, tuple(kept), frozenset(featured), mentioned, origins)


def _messages(line: Line) -> list[str]:
    messages = [] if line.quoted else list(messages_in(line.text, line.before, line.printed))
    if not messages and line.singled_out:
        return list(remarks_in(line.text, line.before, line.printed))
    return messages


class _Terms:
    """Collects a report's terms, each with its flags and the sentence that it came from."""

    def __init__(self) -> None:
        self._hashes: list[int] = []
        self._runs: list[tuple[int, int, int, int]] = []  # length, kind, flag and sentence
        self._words: tuple[list[int], list[int]] = [], []  # of prose, and of printed lines
        self._room = [PROSE_CHARS, PRINTED_CHARS]

    def add(
        self, kind: Kind, hashes: Sequence[int], sentence: int | None = None, flag: int = 0
    ) -> None:
        """Without a flag, the terms are counted as the body's."""
        if hashes:
            self._hashes += hashes
            self._runs.append((len(hashes), kind, flag, sentence or 0))

    def sentence(self, text: str, printed: bool = False) -> int:
        key = term_key(Kind.SENTENCE, hash_text(text.lower().strip(" *_-|")))
        self.add(Kind.SENTENCE, [key], flag=PRINTED * printed)
        return key

    def add_line(self, line: Line, instruction: int | None, *, is_own: bool) -> None:
        text = line.text[: self._room[line.printed]]
        self._room[line.printed] -= len(text)
        if is_own and (line.printed or len(text) < LONG_LINE):
            self._add_words(text, instruction, line.printed)
        elif text:
            for sentence in [text] if line.printed else _SENTENCE_END.split(text):
                form = sentence if line.printed else _VERSION.sub("", sentence)
                self._add_words(sentence, self.sentence(form, line.printed), line.printed)

    def add_title(self, title: str) -> None:
        words, names = hashed_words(title)
        padded = [f" {word} " for word in _TITLE_WORD.findall(title.lower())]
        grams = {word[i : i + 4] for word in padded for i in range(len(word) - 3)}
        topics = [(topic[1] or topic[2]).lower()] if (topic := _TOPIC.match(title)) else []
        self.add(Kind.WORD, words, flag=IN_TITLE)
        self.add(Kind.NAME, names, flag=IN_TITLE)
        self.add(Kind.PAIR, _pairs(words), flag=IN_TITLE)
        self.add(Kind.GRAM, [hash_text(gram) for gram in grams], flag=IN_TITLE)
        self.add(Kind.TOPIC, [hash_text(topic) for topic in topics], flag=IN_TITLE)

    def pack(self) -> tuple[bytes, NDArray[np.int16]]:
        runs = np.array(self._runs, np.int64).reshape(-1, 4)
        _, kinds, flags, sentences = runs.repeat(runs[:, 0], axis=0).T
        hashes = np.array([hashed & (1 << HASH_BITS) - 1 for hashed in self._hashes], np.int64)
        keys, places = np.unique(kinds << HASH_BITS | hashes, return_inverse=True)
        terms = keys << FLAG_BITS | np.bincount(places[flags == 0], None, len(keys)).clip(
            max=MAX_COUNT
        )
        np.bitwise_or.at(terms, places, flags)
        origins = np.array(
            [np.where(sentences, keys.searchsorted(sentences), -1), places], np.int16
        )
        return terms.astype(TERM_TYPE).tobytes(), origins

    def _add_words(self, text: str, sentence: int | None, printed: bool) -> None:
        words, names = hashed_words(text)
        earlier = self._words[printed]
        self.add(Kind.WORD, words, sentence)
        self.add(Kind.NAME, names, sentence)
        if len(earlier) < PAIRED_WORDS:
            self.add(
                Kind.PAIR, _pairs(earlier[-1:] + words[: PAIRED_WORDS - len(earlier)]), sentence
            )
            if not printed:
                self.add(Kind.WORD, words[: max(0, LEAD_WORDS - len(earlier))], sentence, IN_LEAD)
            earlier += words


def _pairs(words: list[int]) -> list[int]:
    return [first * 31 + second for first, second in pairwise(words)]
