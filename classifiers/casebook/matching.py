"""Choosing the public cases that are worth a link."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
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
from classifiers.values import Diagnosis, Finding, PublicCase, Report

SHIPPED = Path(__file__).with_name("cases.jsonl")

MAX_SHOWN = 2
MIN_WORDING = 0.22  # the cosine of the words, without the pattern's own
PATTERN_SHARE = 0.25  # a word in so many of a pattern's cases only names the pattern
PATTERN_CASES = 5
WELL_KNOWN_FACTOR = 1.2
VARIANT_BONUS = 0.12  # for the same cause, and against another
SAME_ERROR_BONUS = 0.3
# An error that links a case with no finding behind it must belong to one program only.
RARE_INFORMATION = 20.0
SCREENED = 24  # characters of each error

_PLACEHOLDER = re.compile(r"<\w+>")


@dataclass(frozen=True, slots=True)
class _Message:
    entry: Entry
    parts: tuple[str, ...]  # what stands between its placeholders, longest first
    rare: bool


class Casebook:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._by_pattern: dict[str, dict[Entry, Fingerprint]] = {}

    def match(self, report: Document, clues: Clues, diagnosis: Diagnosis) -> tuple[PublicCase, ...]:
        """At most two cases, those with a fix first; with two findings, one for each if it can."""
        # Beside a likely finding a comment may leave the possible ones out.
        patterns = diagnosis.patterns("likely") or diagnosis.patterns("possible")
        scores = self._scores(
            report, clues, [f for f in diagnosis.findings if f.pattern in patterns]
        )
        entries = sorted(scores, key=lambda entry: (not entry.case.fixes, -scores[entry]))
        cases = (entry.case for entry in entries)
        ranked = [case for case in cases if not mentions_url(report, case.url, *case.fixes)]
        if not ranked:
            return ()
        best, *rest = ranked
        uncovered = set(patterns).difference(best.patterns)
        rest.sort(key=lambda case: uncovered.isdisjoint(case.patterns))
        return (best, *rest)[:MAX_SHOWN]

    def _scores(
        self, report: Document, clues: Clues, findings: Sequence[Finding]
    ) -> dict[Entry, float]:
        """For the entries that share more with the report than a pattern."""
        closeness: dict[Entry, float] = {}
        for finding in findings:
            cases = self._cases_of(finding.pattern)
            cosines = compare(clues, list(cases.values()), self._rarity)[:, COLUMN["text"]]
            for entry, cosine in zip(cases, cosines.tolist(), strict=True):
                close = cosine + _variant_bonus(finding, entry)
                closeness[entry] = max(close, closeness.get(entry, 0))
        messages = self._messages_in(report)
        for entry in {one.entry: None for one in messages if one.rare or one.entry in closeness}:
            closeness[entry] = closeness.get(entry, 0) + SAME_ERROR_BONUS
        return {
            entry: close * (WELL_KNOWN_FACTOR if entry.well_known else 1)
            for entry, close in closeness.items()
            if close >= MIN_WORDING
        }

    def _messages_in(self, report: Document) -> list[_Message]:
        written = "\n".join((report.title, report.body, *report.comments)).lower()
        if not (report.logs or self._any_message.search(written.encode(errors="replace"))):
            return []
        lines = [report.title.lower(), *(line.text.lower() for line in lines_of(report))]
        text = "\n".join(lines)
        return [
            message
            for message in self._messages
            if message.parts[0] in text
            and any(all(part in line for part in message.parts) for line in lines)
        ]

    @cached_property
    def _messages(self) -> list[_Message]:
        messages = []
        for entry in self._entries:
            for signature in entry.signatures:
                pieces = (piece.strip(" .:") for piece in _PLACEHOLDER.split(signature))
                parts = sorted(filter(None, pieces), key=len, reverse=True)
                words = " ".join(parts)
                if parts and not is_generic(words.lower()):
                    rare = information(words) >= RARE_INFORMATION
                    messages.append(_Message(entry, tuple(map(str.lower, parts)), rare))
        return messages

    @cached_property
    def _any_message(self) -> "re2._Regexp[bytes]":
        """Clears most reports in one pass."""
        parts = (message.parts[0][:SCREENED].encode(errors="replace") for message in self._messages)
        options = re2.Options()
        options.max_mem = 2**26
        return re2.compile(b"|".join(map(re2.escape, parts)), options)

    @cached_property
    def _rarity(self) -> Rarity:
        return Rarity()

    def _cases_of(self, pattern: str) -> dict[Entry, Fingerprint]:
        """Made on first use, since most reports have no finding."""
        if pattern not in self._by_pattern:
            entries = [entry for entry in self._entries if pattern in entry.case.patterns]
            reports = (read(Report(entry.case.summary, entry.text)) for entry in entries)
            terms, owners = stack([clues_of(report).fingerprint for report in reports])
            _, places, holders = np.unique(
                terms >> FLAG_BITS, return_inverse=True, return_counts=True
            )
            telling = holders[places] < max(PATTERN_CASES, PATTERN_SHARE * len(entries))
            self._by_pattern[pattern] = {
                entry: Fingerprint(terms[telling & (owners == place)].tobytes(), b"")
                for place, entry in enumerate(entries)
            }
        return self._by_pattern[pattern]


def _variant_bonus(finding: Finding, entry: Entry) -> float:
    if not (finding.variant and entry.variants):
        return 0
    return VARIANT_BONUS if finding.variant in entry.variants else -VARIANT_BONUS


def load_casebook(extra: Path | None = None) -> Casebook:
    """The shipped cases and an operator's own, which replace those with the same URL."""
    if extra is None:
        return _shipped()
    entries = read_entries(SHIPPED) + read_entries(extra)
    return Casebook(list({entry.case.url: entry for entry in entries}.values()))


@cache
def _shipped() -> Casebook:
    return Casebook(read_entries(SHIPPED))
