"""What a repository's past can say about a report."""

from collections.abc import Collection, Sequence
from typing import Protocol

from classifiers.related.fingerprint import Fingerprint, Reading, read_report
from classifiers.related.fixes import mended_patterns
from classifiers.related.index import Entry, Index
from classifiers.related.links import Search
from classifiers.related.precedents import find_precedents
from classifiers.values import Case, Diagnosis, Precedent, Related, Report, Verdict


class History(Protocol):
    def related(
        self, report: Report, diagnosis: Diagnosis, *, number: int | None, limit: int
    ) -> tuple[Related, ...]:
        """The `limit` best cases before `number` (of all, for None), best first.

        Those that a comment links are `shown`, and stand among the first three. The report's own
        case, if it was added, dates it for `recurrence`; otherwise it counts as written now.
        """

    def precedents(self, report: Report, *, number: int | None) -> tuple[Precedent, ...]:
        """Verdicts on other issues with the same rare error, or dismissals of the same text."""


def index_entry(
    number: int,
    kind: str,
    fingerprint: Fingerprint,
    patterns: Sequence[str],
    verdict: Verdict | None,
) -> Entry:
    """`patterns` are the case's likely and possible ones."""
    if verdict == "dismissed":
        patterns = ()
    elif kind == "pull":
        patterns = (*patterns, *mended_patterns(fingerprint))
    return Entry(number, fingerprint, tuple(patterns), judged=verdict is not None)


class MemoryHistory:
    """A history that is built up while a tracker is replayed."""

    def __init__(self) -> None:
        self._index = Index()
        self._cases: dict[int, Case] = {}
        self._last: tuple[Report, Reading] | None = None

    def add(self, case: Case, report: Report) -> None:
        """Adds a case, or replaces the one with its number."""
        fingerprint = self._read(report).fingerprint
        patterns = case.patterns + case.possible
        self._index.add([index_entry(case.number, case.kind, fingerprint, patterns, case.verdict)])
        self._cases[case.number] = case

    def related(
        self, report: Report, diagnosis: Diagnosis, *, number: int | None, limit: int
    ) -> tuple[Related, ...]:
        search = Search(self._index, self._lookup, report, self._read(report), number)
        return search.related(diagnosis, limit)

    def precedents(self, report: Report, *, number: int | None) -> tuple[Precedent, ...]:
        if not self._index.judged:
            return ()
        return find_precedents(self._index, self._lookup, report, self._read(report), number)

    def _lookup(self, numbers: Collection[int]) -> dict[int, Case]:
        return {number: self._cases[number] for number in numbers if number in self._cases}

    def _read(self, report: Report) -> Reading:
        # A replay asks about a report and adds it in one go.
        if self._last is None or self._last[0] != report:
            self._last = report, read_report(report)
        return self._last[1]
