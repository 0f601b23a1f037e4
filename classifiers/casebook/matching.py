"""Choosing the public cases that are worth a link."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import re2

from classifiers.casebook.entries import Entry, read_entries
from classifiers.related import Clues, clues_of
from classifiers.related.errors import is_generic
from classifiers.related.fingerprint import FLAG_BITS, Fingerprint, stack
from classifiers.related.likeness import COLUMN, compare
from classifiers.related.lines import lines_of
from classifiers.related.mentions import mentions_url
from classifiers.related.rarity import Rarity, information
from classifiers.text.document import Document, read
from classifiers.text.scanning import ScannerSet
from classifiers.values import Diagnosis, PublicCase, Report

SHIPPED = Path(__file__).with_name("cases.jsonl")

MAX_SHOWN = 2
MIN_WORDING = 0.13  # the cosine of the words, without the pattern's own
PATTERN_SHARE = 0.25  # a word in so many of a pattern's cases only names the pattern
PATTERN_CASES = 5
WELL_KNOWN_FACTOR = 1.2
SIGNATURE_BONUS = 0.3
# An error that links a case with no finding behind it must belong to one program only.
RARE_INFORMATION = 20.0

_PLACEHOLDER = re.compile(r"<\w+>")


@dataclass(frozen=True, slots=True)
class _Message:
    place: int  # of its entry
    parts: tuple[str, ...]  # what stands between its placeholders, longest first
    rare: bool


class Casebook:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries

    def match(self, report: Document, clues: Clues, diagnosis: Diagnosis) -> tuple[PublicCase, ...]:
        """At most two cases, those with a fix first; with two findings, one for each if it can."""
        # Beside a likely finding a comment may leave the possible ones out.
        patterns = set(diagnosis.patterns("likely") or diagnosis.patterns("possible"))
        scores = self._scores(report, clues, patterns)
        cases = [self._entries[place].case for place in sorted(scores, key=lambda p: -scores[p])]
        cases.sort(key=lambda case: not case.fixes)
        ranked = [case for case in cases if not mentions_url(report, case.url, *case.fixes)]
        if not ranked:
            return ()
        best, *rest = ranked
        uncovered = patterns.difference(best.patterns)
        rest.sort(key=lambda case: uncovered.isdisjoint(case.patterns))
        return (best, *rest)[:MAX_SHOWN]

    def _scores(self, report: Document, clues: Clues, patterns: set[str]) -> dict[int, float]:
        """By entry, for those that are close enough."""
        messages = self._messages_in(report)
        same_error = {message.place for message in messages}
        places = {message.place for message in messages if message.rare}
        if patterns:
            places.update(
                place
                for place, entry in enumerate(self._entries)
                if patterns.intersection(entry.case.patterns)
            )
        if not places:
            return {}
        fingerprints, rarity = self._indexed
        candidates = [fingerprints[place] for place in sorted(places)]
        cosines = compare(clues, candidates, rarity)[:, COLUMN["text"]]
        closeness = {
            place: cosine + SIGNATURE_BONUS * (place in same_error)
            for place, cosine in zip(sorted(places), cosines.tolist(), strict=True)
        }
        return {
            place: close * (WELL_KNOWN_FACTOR if self._entries[place].well_known else 1)
            for place, close in closeness.items()
            if close >= MIN_WORDING
        }

    def _messages_in(self, report: Document) -> list[_Message]:
        text = "\n".join((report.title, *(line.text for line in lines_of(report)))).lower()
        found = self._longest_parts.matching(text.encode(errors="replace"))
        return [
            message
            for message in map(self._messages.__getitem__, found)
            if any(all(part in line for part in message.parts) for line in text.split("\n"))
        ]

    @cached_property
    def _longest_parts(self) -> ScannerSet:
        return ScannerSet(re2.escape(message.parts[0]) for message in self._messages)

    @cached_property
    def _messages(self) -> list[_Message]:
        messages = []
        for place, entry in enumerate(self._entries):
            for signature in entry.signatures:
                pieces = (piece.strip(" .:") for piece in _PLACEHOLDER.split(signature))
                parts = sorted(filter(None, pieces), key=len, reverse=True)
                words = " ".join(parts)
                if parts and not is_generic(words.lower()):
                    rare = information(words) >= RARE_INFORMATION
                    messages.append(_Message(place, tuple(map(str.lower, parts)), rare))
        return messages

    @cached_property
    def _indexed(self) -> tuple[list[Fingerprint], Rarity]:
        """Made on first use, since most reports have no finding."""
        reports = (Report(entry.case.summary, entry.text) for entry in self._entries)
        fingerprints = [clues_of(read(report)).fingerprint for report in reports]
        rarity = Rarity()
        for fingerprint in fingerprints:
            rarity.count(fingerprint.term_array(), 1)
        patterns = [entry.case.patterns for entry in self._entries]
        return _without_pattern_words(fingerprints, patterns), rarity


def _without_pattern_words(
    fingerprints: Sequence[Fingerprint], patterns: Sequence[tuple[str, ...]]
) -> list[Fingerprint]:
    """What is left tells one case of a pattern from another."""
    terms, owners = stack(fingerprints)
    keys, kept = terms >> FLAG_BITS, np.ones(len(terms), np.bool_)
    for pattern in set().union(*patterns):
        members = np.array([pattern in own for own in patterns])
        words, holders = np.unique(keys[members[owners]], return_counts=True)
        usual = words[holders >= max(PATTERN_CASES, PATTERN_SHARE * members.sum())]
        kept &= ~(members[owners] & np.isin(keys, usual))
    return [
        Fingerprint(terms[kept & (owners == place)].tobytes(), b"")
        for place in range(len(patterns))
    ]


def load_casebook(extra: Path | None = None) -> Casebook:
    """The shipped cases and an operator's own, which replace those with the same URL."""
    entries = read_entries(SHIPPED) + (read_entries(extra) if extra else [])
    return Casebook(list({entry.case.url: entry for entry in entries}.values()))
