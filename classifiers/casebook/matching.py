"""Choosing the public cases that are worth a link."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from classifiers.casebook.entries import Entry, read_entries
from classifiers.related.fingerprint import Fingerprint, read_report
from classifiers.related.likeness import compare
from classifiers.related.mentions import addresses, mentioned_addresses
from classifiers.related.rarity import Rarity
from classifiers.values import Diagnosis, PublicCase, Report

SHIPPED = Path(__file__).with_name("cases.jsonl")

MAX_SHOWN = 2
FLOOR = 0.08
FIX_BONUS = 1.3
WELL_KNOWN_BONUS = 1.15


class Casebook:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries

    def match(self, report: Report, diagnosis: Diagnosis) -> tuple[PublicCase, ...]:
        patterns = {finding.pattern for finding in diagnosis.findings}
        places = [i for i, e in enumerate(self._entries) if patterns.intersection(e.case.patterns)]
        if not places:
            return ()
        fingerprints, rarity = self._indexed
        fingerprint = read_report(report).fingerprint
        likeness = compare(fingerprint, [fingerprints[i] for i in places], rarity)
        mentioned = mentioned_addresses(report)
        scored = [
            (
                cosine
                * (FIX_BONUS if entry.case.fixes else 1)
                * (WELL_KNOWN_BONUS if entry.well_known else 1),
                entry.case,
            )
            for place, cosine in zip(places, likeness["text"], strict=True)
            if cosine >= FLOOR
            and not mentioned & addresses((entry := self._entries[place]).case.url)
        ]
        return tuple(case for _, case in sorted(scored, key=lambda pair: -pair[0])[:MAX_SHOWN])

    @cached_property
    def _indexed(self) -> tuple[list[Fingerprint], Rarity]:
        reports = (Report(entry.case.summary, entry.text) for entry in self._entries)
        fingerprints = [read_report(report).fingerprint for report in reports]
        rarity = Rarity()
        for fingerprint in fingerprints:
            rarity.count(fingerprint.term_array(), 1)
        return fingerprints, rarity


def load_casebook(extra: Path | None = None) -> Casebook:
    """The shipped cases and an operator's own, which replace those with the same URL."""
    entries = read_entries(SHIPPED) + (read_entries(extra) if extra else [])
    return Casebook(list({entry.case.url: entry for entry in entries}.values()))
