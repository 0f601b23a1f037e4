"""What a repository's past, and that of its related repositories, can say about a report."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import count
from typing import Self

from classifiers.related import links
from classifiers.related.clues import Clues
from classifiers.related.clustering import Graph
from classifiers.related.complaints import is_wish
from classifiers.related.groups import group_of, was_fixed_before
from classifiers.related.index import Entry, Index, Key
from classifiers.related.precedents import find_precedents
from classifiers.related.search import Search
from classifiers.related.ties import ties_of
from classifiers.values import Case, Diagnosis, Group, Precedent, Related

Indexes = Mapping[int, Index]  # by repository id


class History(ABC):
    """For one thread at a time. A `case` parameter is the report's own, whether added or not."""

    def __init__(self, repository_id: int, others: Mapping[int, str]) -> None:
        self._id = repository_id
        self._others = others  # the names of the repositories that may be cited, by id
        self._last: tuple[Clues, int | None, dict[int, Search]] | None = None

    @abstractmethod
    def _indexes(self) -> AbstractContextManager[Indexes]:
        """Its own, the others' and any more to make ties with, all up to date."""

    @abstractmethod
    def keep(self, entries: Sequence[Entry]) -> None:
        """Adds entries, or replaces those with their numbers."""

    def add(self, case: Case, clues: Clues) -> None:
        self.keep([self.entry(case, clues)])

    def entry(self, case: Case, clues: Clues) -> Entry:
        """The case with its ties to the issues before it."""
        if case.kind == "pull" or is_wish(case.title):
            return Entry(case, clues.fingerprint)
        with self._indexes() as indexes:
            searches = self._searches(indexes, clues, case)
            ties = tuple(tie for search in searches.values() for tie in ties_of(search))
        return Entry(case, clues.fingerprint, ties)

    def precedents(self, clues: Clues, case: Case | None = None) -> tuple[Precedent, ...]:
        """This repository's verdicts on the same rare error, and dismissals of the same text."""
        with self._indexes() as indexes:
            return find_precedents(indexes[self._id], clues, case.number if case else None)

    def related(
        self, clues: Clues, diagnosis: Diagnosis, case: Case | None = None, limit: int = 3
    ) -> tuple[Related, ...]:
        """The best earlier cases. Those that a comment links are `shown`, among the first three."""
        with self._indexes() as indexes:
            found = [
                link if key == self._id else replace(link, case=self._cited(key, link.case))
                for key, search in self._searches(indexes, clues, case).items()
                if key == self._id or key in self._others
                for link in links.candidates(search, diagnosis, limit)
            ]
        return tuple(
            replace(link, recurrence=True) if case and _came_back(link, case) else link
            for link in links.choose(found, limit)
        )

    def group(self, clues: Clues, case: Case) -> Group | None:
        """The fault that this issue reports, if another reports it too."""
        entry, own = self.entry(case, clues), (self._id, case.number)
        with self._indexes() as indexes:
            graph = Graph(self._citable(indexes), {own: entry})
            if not graph.ties(own):
                return None
            members = next(keys for keys in graph.groups_around(own) if own in keys)
            return self._group(graph, members) if len(members) > 1 else None

    def groups(self) -> tuple[Group, ...]:
        """Every fault with two reports or more, the largest first."""
        found, placed = [], set[Key]()
        with self._indexes() as indexes:
            graph = Graph(self._citable(indexes), {})
            for start in graph.tied():
                for members in () if start in placed else graph.groups_around(start):
                    placed.update(members)
                    if len(members) > 1:
                        found.append(self._group(graph, members))
        return tuple(sorted(found, key=lambda group: (-group.count, group.numbers)))

    def _searches(self, indexes: Indexes, clues: Clues, case: Case | None) -> dict[int, Search]:
        """Kept, since a report is related, grouped and added in one go."""
        number = case.number if case else None
        if self._last is None or self._last[:2] != (clues, number):
            searches = {self._id: Search(indexes[self._id], clues, number)}
            for key in sorted(
                indexes.keys() - {self._id}
            ):  # whose numbers say nothing about this report
                searches[key] = Search(indexes[key], replace(clues, mentioned=frozenset()), None)
            self._last = clues, number, searches
        return self._last[2]

    def _group(self, graph: Graph, members: Sequence[Key]) -> Group:
        cases = {key: self._cited(key[0], graph.entry(key).case) for key in members}

        def closeness(key: Key) -> float:
            return sum(tie for other, tie in graph.ties(key).items() if other in cases)

        return group_of(list(cases.values()), cases[max(members, key=closeness)])

    def _citable(self, indexes: Indexes) -> Indexes:
        return {key: indexes[key] for key in (self._id, *self._others)}

    def _cited(self, repository_id: int, case: Case) -> Case:
        name = self._others.get(repository_id)
        return replace(case, repository=name) if name else case


class MemoryHistory(History):
    """A history that is built up while a tracker is replayed."""

    _ids = count()

    def __init__(self, name: str = "") -> None:
        super().__init__(next(self._ids), {})
        self._name = name
        self._all = {self._id: Index(self._id)}

    @classmethod
    def relate(cls, histories: Sequence[Self]) -> Self:
        """Lets each cite the others. Returns a history that has no cases but theirs."""
        whole = cls()
        for history in (*histories, whole):
            others = [other for other in histories if other is not history]
            history._others = {other._id: other._name for other in others}
            history._all |= {other._id: other._all[other._id] for other in others}
        return whole

    def keep(self, entries: Sequence[Entry]) -> None:
        self._last = None
        self._all[self._id].add(entries)

    def _indexes(self) -> AbstractContextManager[Indexes]:
        return nullcontext(self._all)


def _came_back(link: Related, case: Case) -> bool:
    """A match by mechanism is the same fault in another place."""
    return link.shown and link.reason != "same-mechanism" and was_fixed_before(link.case, case)
