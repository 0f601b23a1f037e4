"""Which of the ranked cases a comment links, and why."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from classifiers.related import floors
from classifiers.related.fingerprint import Reading
from classifiers.related.index import Index
from classifiers.related.mentions import mentioned_numbers
from classifiers.related.precedents import Lookup, rare_errors
from classifiers.related.ranking import POOL, Match, rank
from classifiers.values import Case, Diagnosis, Related, Report

MAX_SHOWN = 3
CONSIDERED = 8
MECHANISM_POOL = 12
MAX_MECHANISM_LINKS = 2
MAX_CHAIN = 20
ERROR_HOLDERS = 12


class Search:
    """One report's search for its related cases."""

    def __init__(
        self, index: Index, lookup: Lookup, report: Report, reading: Reading, number: int | None
    ) -> None:
        self._index = index
        self._lookup = lookup
        self._report = report
        self._reading = reading
        self._number = number

    def related(self, diagnosis: Diagnosis, limit: int) -> tuple[Related, ...]:
        with self._index.discounting(self._number):
            return self._related(diagnosis, limit)

    def _related(self, diagnosis: Diagnosis, limit: int) -> tuple[Related, ...]:
        shortlist = self._index.search(self._reading.fingerprint, self._number)
        pool = set(shortlist.best(POOL))
        kin: set[int] = set()
        if slots := self._index.slots_with(finding.pattern for finding in diagnosis.findings):
            kin.update(shortlist.best(MECHANISM_POOL, slots))
        pool |= kin | self._errors.keys()
        position = (
            int(shortlist.numbers.max(initial=0)) + 1 if self._number is None else self._number
        )
        matches = self._rank(pool, position)
        considered = [
            match
            for place, match in enumerate(matches)
            if place < CONSIDERED or match.number in kin or match.number in self._errors
        ]
        if floors.is_much_copied(matches) and not (diagnosis.findings or self._reading.signatures):
            considered = []
        if limit > len(matches):
            matches += self._rank(set(shortlist.best(limit)) - pool, position)
        matches = matches[: limit + MAX_SHOWN]

        own = [] if self._number is None else [self._number]
        cases = self._lookup({*own, *(match.number for match in (*matches, *considered))})
        considered = [match for match in considered if match.number in cases]
        written = cases[own[0]].created_at if own and own[0] in cases else None
        shown = self._choose(considered, cases, diagnosis, written)
        others = [
            Related(cases[match.number], match.score, shown=False)
            for match in matches
            if match.number in cases and match.number not in shown
        ]
        return _in_order(list(shown.values()), others)[:limit]

    def _rank(self, numbers: set[int], position: int) -> list[Match]:
        return rank(self._index, self._reading.fingerprint, position, sorted(numbers))

    def _is_earlier(self, number: int) -> bool:
        return self._number is None or number < self._number

    @cached_property
    def _errors(self) -> dict[int, str]:
        """For each earlier case that shares a rare error with the report, that error."""
        errors: dict[int, str] = {}
        for signature, holders in rare_errors(
            self._index, self._reading, self._number, ERROR_HOLDERS
        ):
            for holder in filter(self._is_earlier, holders):
                errors.setdefault(holder, signature.quote)
        return errors

    @cached_property
    def _mentioned(self) -> set[int]:
        return mentioned_numbers(self._report)

    def _choose(
        self,
        matches: Sequence[Match],
        cases: Mapping[int, Case],
        diagnosis: Diagnosis,
        written: datetime | None,
    ) -> dict[int, Related]:
        symptoms = self._new(self._same_symptom(matches, cases), [])[:MAX_SHOWN]
        mechanisms = self._new(self._same_mechanism(matches, cases, diagnosis), symptoms)
        # Look-alikes leave one place for the link that no search by words would find.
        symptoms = symptoms[: MAX_SHOWN - bool(mechanisms)]
        links = [replace(link, recurrence=_was_fixed(link.case, written)) for link in symptoms]
        links += mechanisms[:MAX_MECHANISM_LINKS]
        return {link.case.number: link for link in links[:MAX_SHOWN]}

    def _same_symptom(
        self, matches: Sequence[Match], cases: Mapping[int, Case]
    ) -> Iterator[Related]:
        reports = self._index.rarity.reports
        for match in matches:
            error = self._errors.get(match.number)
            if error and floors.is_same_failure(match, reports):
                yield Related(cases[match.number], match.score, True, "same-error", error)
            elif floors.is_similar(match, reports):
                yield Related(cases[match.number], match.score, True, "similar-text")

    def _same_mechanism(
        self, matches: Sequence[Match], cases: Mapping[int, Case], diagnosis: Diagnosis
    ) -> Iterator[Related]:
        sure_floor = 0.0
        for match in sorted(matches, key=lambda match: -match.wording):
            case = cases[match.number]
            for finding in diagnosis.findings:
                if finding.pattern not in self._index[match.number].patterns:
                    continue
                sure = finding.level == "likely" and finding.pattern in case.patterns
                if match.wording >= (sure_floor if sure else floors.DOUBTFUL_MECHANISM):
                    yield Related(case, match.score, True, "same-mechanism", finding.pattern)
                    sure_floor = floors.FURTHER_MECHANISM
                    break

    def _new(self, links: Iterator[Related], taken: Sequence[Related]) -> list[Related]:
        """The links, led to their originals, that tell the reader something new."""
        kept: list[Related] = []
        for link in links:
            case = self._original(link.case)
            if case.number in self._mentioned or link.case.number in self._mentioned:
                continue
            if any(_one_story(case, other.case) for other in (*taken, *kept)):
                continue
            if link.reason == "same-mechanism" and case.verdict == "dismissed":
                continue
            kept.append(replace(link, case=case))
            if len(kept) == MAX_SHOWN:
                break
        return kept

    def _original(self, case: Case) -> Case:
        chain = {case.number: case}
        while (target := case.duplicate_of) and self._is_earlier(target):
            if target in chain:  # a cycle: every way into it must end at the same case
                numbers = list(chain)
                return chain[min(numbers[numbers.index(target) :])]
            original = self._lookup([target]).get(target)
            if original is None or len(chain) > MAX_CHAIN:
                break
            case = chain[target] = original
        return case


def _one_story(first: Case, second: Case) -> bool:
    """Whether they are one case, or an issue and the fix that is shown with it anyway."""
    return first.number in (second.number, second.fixed_by) or first.fixed_by == second.number


def _was_fixed(case: Case, written: datetime | None) -> bool:
    if case.state != "closed" or case.state_reason in ("not_planned", "duplicate"):
        return False
    if case.duplicate_of or not (
        case.kind == "pull" or case.fixed_by or case.state_reason == "completed"
    ):
        return False
    return written is None or (case.closed_at is not None and case.closed_at < written)


def _in_order(shown: list[Related], others: list[Related]) -> tuple[Related, ...]:
    """Best first, with every shown link among the first three and no score above the last."""
    free = MAX_SHOWN - len(shown)
    ordered = sorted(shown + others[:free], key=lambda link: -link.score)
    for link in others[free:]:
        ceiling = ordered[-1].score
        ordered.append(link if link.score <= ceiling else replace(link, score=ceiling))
    return tuple(ordered)
