"""Which issues report one fault, from the ties between pairs of them."""

import heapq
from collections.abc import Mapping

from classifiers.related.index import Entry, Index, Key

JOIN = 0.25  # two groups become one if their members' ties are this strong on average
MAX_PARTNERS = 8  # an issue keeps few ties, so the average counts no more members for it
CERTAIN = 0.95  # such a tie joins them whatever the others say


class Graph:
    """The ties among the issues of some repositories, seen from both ends."""

    def __init__(self, indexes: Mapping[int, Index], unsaved: Mapping[Key, Entry]) -> None:
        self._indexes = indexes
        self._unsaved = unsaved
        self._ties: dict[Key, dict[Key, float]] = {}

    def entry(self, key: Key) -> Entry:
        return self._unsaved.get(key) or self._indexes[key[0]].entries[key[1]]

    def tied(self) -> list[Key]:
        """At least one end of each tie."""
        ends = {key for index in self._indexes.values() for key in index.tied_to}
        return sorted(filter(self._has, ends))

    def ties(self, key: Key) -> dict[Key, float]:
        if key not in self._ties:
            found = {
                holder: strength
                for index in self._indexes.values()
                for number, strength in index.tied_to.get(key, {}).items()
                if (holder := (index.repository_id, number)) not in self._unsaved
            }
            for holder, entry in self._unsaved.items():
                if strength := entry.ties_from(holder[0]).get(key, 0.0):
                    found[holder] = strength
            for other, strength in self.entry(key).ties_from(key[0]).items():
                found[other] = max(strength, found.get(other, 0.0))
            self._ties[key] = {other: found[other] for other in sorted(filter(self._has, found))}
        return self._ties[key]

    def groups_around(self, start: Key) -> list[list[Key]]:
        """Divides all that strong ties lead to from `start`, and gives each group's members.

        No group reaches further, so the answer is the same from any start, and as it would be for
        the whole tracker at once.
        """
        leaders: dict[Key, Key] = {}
        groups: dict[Key, list[Key]] = {}  # by leader
        for key in self._reach(start, JOIN):
            if key not in leaders:
                groups[key] = self._reach(key, CERTAIN)
                leaders |= dict.fromkeys(groups[key], key)
        totals: dict[Key, dict[Key, float]] = {leader: {} for leader in groups}
        for key, ours in leaders.items():
            for other, strength in self.ties(key).items():
                if (theirs := leaders.get(other, ours)) != ours:
                    totals[ours][theirs] = totals[ours].get(theirs, 0) + strength
        _join_by_average(groups, totals)
        return [sorted(members) for members in groups.values()]

    def _reach(self, start: Key, least: float) -> list[Key]:
        reached, waiting = {start}, [start]
        while waiting:
            strong = {key for key, tie in self.ties(waiting.pop()).items() if tie >= least}
            waiting += strong - reached
            reached |= strong
        return sorted(reached)

    def _has(self, key: Key) -> bool:
        index = self._indexes.get(key[0])
        return key in self._unsaved or (index is not None and key[1] in index.entries)


def _join_by_average(groups: dict[Key, list[Key]], totals: dict[Key, dict[Key, float]]) -> None:
    """Closest first. `totals` holds the sum of the ties between any two groups."""

    def offer(first: Key, second: Key) -> tuple[float, Key, Key]:
        smaller, larger = sorted((len(groups[first]), len(groups[second])))
        return -totals[first][second] / (smaller * min(larger, MAX_PARTNERS)), first, second

    offers = sorted(offer(first, second) for first in totals for second in totals[first])
    while offers and -offers[0][0] >= JOIN:
        _, kept, gone = best = heapq.heappop(offers)
        if kept not in groups or gone not in groups or best != offer(kept, gone):
            continue  # made before one of them grew
        groups[kept] += groups.pop(gone)
        for other, total in totals.pop(gone).items():
            del totals[other][gone]
            if other != kept:
                totals[kept][other] = totals[other][kept] = totals[kept].get(other, 0) + total
        for other in totals[kept]:
            heapq.heappush(offers, offer(kept, other))
