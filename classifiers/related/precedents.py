"""Maintainers' verdicts that bear on a new report."""

from collections.abc import Callable, Collection, Iterator, Mapping

from classifiers.related.fingerprint import TITLE_CHARS, Reading
from classifiers.related.index import Index
from classifiers.related.likeness import compare
from classifiers.related.rarity import information
from classifiers.related.signatures import Signature
from classifiers.values import Case, Evidence, Precedent, Report

Lookup = Callable[[Collection[int]], Mapping[int, Case]]

MIN_INFORMATION = 12.0
RARE_HOLDERS = 5
RARE_SHARE = 0.002
NEAR_IDENTICAL = 0.8
COMPARED = 20


def rare_errors(
    index: Index, reading: Reading, number: int | None, few: int = RARE_HOLDERS
) -> Iterator[tuple[Signature, set[int]]]:
    """The report's telling errors, each with the few other reports that show it."""
    limit = max(few, RARE_SHARE * index.rarity.reports)
    for signature, holders in index.holders(reading.signatures):
        others = holders - {number}
        rare = others and len(others - index.judged) <= limit
        if rare and information(signature.words) >= MIN_INFORMATION:
            yield signature, others


def find_precedents(
    index: Index, lookup: Lookup, report: Report, reading: Reading, number: int | None
) -> tuple[Precedent, ...]:
    shared: dict[int, Evidence] = {}
    with index.discounting(number):
        for signature, holders in rare_errors(index, reading, number):
            for holder in index.judged.intersection(holders):
                shared.setdefault(holder, Evidence(signature.source, signature.quote))
        twins = _near_identical(index, reading, number)
    title = Evidence("title", report.title[:TITLE_CHARS])
    return tuple(
        Precedent(other, case.verdict, case.patterns, shared.get(other, title))
        for other, case in sorted(lookup(shared.keys() | twins).items())
        if case.verdict == "dismissed" or (case.verdict == "confirmed" and other in shared)
    )


def _near_identical(index: Index, reading: Reading, number: int | None) -> set[int]:
    shortlist = index.search(reading.fingerprint, None)
    others = shortlist.best(COMPARED, index.slots_of(index.judged - {number}))
    fingerprints = [index[other].fingerprint for other in others]
    cosines = compare(reading.fingerprint, fingerprints, index.rarity)["text"]
    return {
        other for other, cosine in zip(others, cosines, strict=True) if cosine >= NEAR_IDENTICAL
    }
