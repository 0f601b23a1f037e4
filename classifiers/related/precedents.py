"""Maintainers' verdicts that bear on a new report."""

from classifiers.related.clues import TITLE_CHARS, Clues
from classifiers.related.index import Index
from classifiers.related.likeness import COLUMN, compare
from classifiers.related.search import rare_errors
from classifiers.values import Evidence, Precedent

RARE_HOLDERS = 5
NEAR_IDENTICAL = 0.8
COMPARED = 20


def find_precedents(index: Index, clues: Clues, number: int | None) -> tuple[Precedent, ...]:
    if not index.judged - {number}:
        return ()
    shared: dict[int, Evidence] = {}
    with index.discounting(number):
        for error, holders in rare_errors(index, clues, number, RARE_HOLDERS):
            for holder in index.judged & holders:
                shared.setdefault(holder, Evidence(error.source, error.quote))
        alike = _near_identical(index, clues, number)
    title = Evidence("title", clues.title[:TITLE_CHARS])
    cases = (index.entries[other].case for other in sorted(shared.keys() | alike))
    return tuple(
        Precedent(case.number, case.verdict, case.patterns, shared.get(case.number, title))
        for case in cases
        if case.verdict == "dismissed" or (case.verdict == "confirmed" and case.number in shared)
    )


def _near_identical(index: Index, clues: Clues, number: int | None) -> set[int]:
    others = list(index.search(clues.fingerprint, None).best(COMPARED, index.judged - {number}))
    fingerprints = [index.entries[other].fingerprint for other in others]
    cosines = compare(clues, fingerprints, index.rarity)[:, COLUMN["text"]]
    return {
        other for other, cosine in zip(others, cosines, strict=True) if cosine >= NEAR_IDENTICAL
    }
