import math

from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.related import MemoryHistory
from classifiers.related.ranking import POOL
from classifiers.values import Case, Log, Report
from tests.classifiers.related.examples import (
    EXPORT,
    EXPORT_AGAIN,
    NOTHING,
    SPOOL,
    THEME,
    clues,
    finding,
    history_of,
    numbers,
    precedents,
    related,
    shown,
)


def test_an_empty_history_has_nothing_to_say():
    assert related(MemoryHistory(), EXPORT, NOTHING, number=1, limit=3) == ()
    assert precedents(MemoryHistory(), EXPORT, number=1) == ()


def test_the_list_is_filled_best_first_but_weak_cases_are_not_shown():
    found = related(history_of(THEME, EXPORT, SPOOL), EXPORT_AGAIN, NOTHING, number=4, limit=5)

    assert numbers(found)[0] == 2
    assert [one.shown for one in found] == [True, False, False]


def test_only_earlier_cases_count():
    history = history_of(THEME, EXPORT_AGAIN, EXPORT)

    assert numbers(related(history, EXPORT_AGAIN, NOTHING, number=2, limit=5)) == [1]
    assert len(related(history, EXPORT_AGAIN, NOTHING, number=None, limit=5)) == 3


def test_adding_a_report_does_not_change_its_own_links():
    history = history_of(THEME, EXPORT, SPOOL)
    before = related(history, EXPORT_AGAIN, NOTHING, number=4, limit=3)

    history.add(Case(4, EXPORT_AGAIN.title), clues(EXPORT_AGAIN))

    assert related(history, EXPORT_AGAIN, NOTHING, number=4, limit=3) == before


def test_an_edit_replaces_the_old_text():
    history = history_of(EXPORT)

    history.add(Case(1, THEME.title), clues(THEME))

    assert shown(history, EXPORT_AGAIN) == []
    assert numbers(shown(history, THEME)) == [1]


def test_a_limit_past_the_pool_is_filled_and_changes_no_link():
    history = history_of(EXPORT, *(Report(f"Note {n} on fonts") for n in range(2 * POOL)))

    found = related(history, EXPORT_AGAIN, NOTHING, number=None, limit=POOL + 20)

    assert len(set(numbers(found))) == POOL + 20
    assert [one for one in found if one.shown] == shown(history, EXPORT_AGAIN) != []


def test_chinese_reports_match():
    history = history_of(
        Report("导出的表格缺少部分客户", "导出客户列表时，名字里带生僻字的客户不在表格里。"),
        Report("深色模式下文字看不清", "设置页面的对比度太低。"),
    )
    again = Report("导出表格缺少客户", "名字带生僻字的客户没有出现在导出的表格里。")

    assert numbers(shown(history, again)) == [1]


def test_an_issue_form_makes_no_two_reports_alike():
    form = (
        "<!-- Please search for duplicates\nbefore filing anything. -->\n"
        "### Checklist\n- [x] I have searched the tracker and read the contribution guide\n"
        "### What happened, and what did you expect instead?\n{}\n### Logs\n_No response_"
    )
    history = history_of(Report(THEME.title, form.format("Grey text.")))

    assert shown(history, Report("Export drops rows", form.format("Umlauts."))) == []


texts = st.text(st.characters(), max_size=60) | st.sampled_from([EXPORT.body, SPOOL.body])
reports = st.builds(
    Report, texts, texts, st.tuples(texts), st.tuples(st.builds(Log, st.just("a.log"), texts))
)


@settings(max_examples=60)
@given(st.lists(st.tuples(reports, st.none() | st.integers(1, 8)), max_size=8), reports)
def test_any_tracker_gives_a_well_formed_list(entries, report):
    facts = {"patterns": ("stale-lock",)}
    history = history_of(*((one, facts | {"duplicate_of": target}) for one, target in entries))

    found = related(history, report, finding("stale-lock"), number=6, limit=10)

    scores = [one.score for one in found]
    assert sorted(numbers(found)) == list(range(1, min(len(entries), 5) + 1))
    assert scores == sorted(scores, reverse=True)
    assert all(map(math.isfinite, scores))
    assert not any(one.shown for one in found[3:])
    assert related(history, report, finding("stale-lock"), number=6, limit=2) == found[:2]
