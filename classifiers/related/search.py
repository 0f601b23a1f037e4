"""One report's search of one repository's index."""

from collections.abc import Collection, Iterator
from functools import cached_property

from classifiers.related.clues import Clues
from classifiers.related.errors import ErrorMessage
from classifiers.related.index import Index
from classifiers.related.ranking import POOL, Match, rank
from classifiers.related.rarity import information

MIN_INFORMATION = 12.0
ERROR_HOLDERS = 12
RARE_SHARE = 0.002
# So many reports with the same words and no error are a form that nobody filled in.
FORM_COPIES = 8
FORM_WORDING = 0.75


class Search:
    """Among the cases before `number`, or among all for None."""

    def __init__(self, index: Index, clues: Clues, number: int | None) -> None:
        self.index, self.clues, self.number = index, clues, number
        with index.discounting(number):
            self.shortlist = index.search(clues.fingerprint, number)
            # For each earlier case that shares a rare error with the report, that error.
            self.errors: dict[int, str] = {}
            for error, holders in rare_errors(index, clues, number, ERROR_HOLDERS):
                for holder in filter(self.is_earlier, holders):
                    self.errors.setdefault(holder, error.quote)
        self._pool = self.shortlist.best(POOL) | self.errors.keys()

    @cached_property
    def matches(self) -> list[Match]:
        """Best first."""
        return self._rank(self._pool)

    @cached_property
    def is_blank_form(self) -> bool:
        copies = [match for match in self.matches if match.wording >= FORM_WORDING]
        return len(copies) >= FORM_COPIES and not self.clues.errors

    def matches_with(self, numbers: set[int]) -> list[Match]:
        """Those, and some that the first search did not pick."""
        more = self._rank(numbers - self._pool)
        return sorted(self.matches + more, key=lambda match: -match.score) if more else self.matches

    def is_earlier(self, number: int) -> bool:
        return self.number is None or number < self.number

    def _rank(self, numbers: Collection[int]) -> list[Match]:
        if not numbers:
            return []
        entries = self.index.entries
        candidates = [entries[number] for number in sorted(numbers) if number in entries]
        position = int(self.shortlist.numbers.max()) + 1 if self.number is None else self.number
        with self.index.discounting(self.number):
            return rank(self.clues, position, candidates, self.index.rarity)


def rare_errors(
    index: Index, clues: Clues, number: int | None, few: int
) -> Iterator[tuple[ErrorMessage, set[int]]]:
    """The report's telling errors, each with the few other reports that show it."""
    limit = max(few, RARE_SHARE * index.rarity.reports)
    for error, holders in index.holders(clues.errors):
        others = holders - {number}
        rare = others and len(others - index.judged) <= limit
        if rare and information(error.words) >= MIN_INFORMATION:
            yield error, others
