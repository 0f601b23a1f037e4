import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from classifiers.related.index import BATCH, Entry, Index
from classifiers.values import Case
from tests.classifiers.related.examples import CACHE_LOCK, EXPORT, EXPORT_AGAIN, SPOOL, THEME, clues

PRINTS = [clues(one).fingerprint for one in (CACHE_LOCK, EXPORT, EXPORT_AGAIN, SPOOL, THEME)]


def scores(index):
    shortlist = index.search(PRINTS[1], None)
    return shortlist.scores[np.argsort(shortlist.numbers)].tolist()


@given(st.lists(st.tuples(st.integers(1, 9), st.none() | st.sampled_from(PRINTS)), max_size=40))
def test_edits_and_removals_end_where_a_fresh_index_would(changes):
    index, fresh = Index(), Index()
    for number, fingerprint in changes:
        if fingerprint:
            index.add([Entry(Case(number, ""), fingerprint)])
        else:
            index.remove(number)
    fresh.add(Entry(Case(number, ""), last) for number, last in dict(changes).items() if last)

    assert index.entries == fresh.entries
    assert scores(index) == scores(fresh)


def test_endless_edits_do_not_grow_the_index():
    index = Index()
    sizes = []
    for edit in range(60):
        index.add(Entry(Case(number, ""), PRINTS[edit % 2]) for number in range(BATCH // 10))
        sizes.append(index.nbytes)

    assert max(sizes[30:]) <= 1.01 * max(sizes[:30])
    assert len(index.search(PRINTS[1], None).numbers) == BATCH // 10
