from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from classifiers.related import MemoryHistory
from classifiers.related.groups import author_key, group_of
from classifiers.values import Case, Report
from tests.classifiers.related.examples import (
    CACHE_LOCK,
    ERROR,
    EXPORT,
    EXPORT_AGAIN,
    MIGRATION_LOCK,
    SPOOL,
    SPOOL_AGAIN,
    THEME,
    clues,
    history_of,
    shown,
)

START = datetime(2026, 3, 2, tzinfo=UTC)
SPOOL_ONCE_MORE = Report("Cannot boot the service", f"Since this morning it dies with `{ERROR}`.")
EXPORT_ONCE_MORE = Report(
    "Customers with non-ASCII names missing from CSV export",
    "The exported CSV has no row for any customer whose name contains an accent.",
)


def found(history):
    return [group.numbers for group in history.groups()]


def case(number, hour=0, closed=None, **facts):
    if closed is not None:
        closing = {"state": "closed", "state_reason": "completed"}
        facts = closing | {"closed_at": START + timedelta(hours=closed)} | facts
    return Case(number, "", created_at=START + timedelta(hours=hour), **facts)


def described(*cases):
    return group_of(cases, cases[0])


def test_reports_are_grouped_by_error_and_by_text():
    reports = SPOOL, EXPORT, THEME, SPOOL_AGAIN, EXPORT_AGAIN, SPOOL_ONCE_MORE, EXPORT_ONCE_MORE

    assert found(history_of(*reports)) == [(1, 4, 6), (2, 5, 7)]


def test_a_shared_pattern_joins_nothing():
    lock = {"patterns": ("stale-lock",)}

    assert found(history_of((CACHE_LOCK, lock), (MIGRATION_LOCK, lock), (SPOOL, lock))) == []


def test_wishes_and_pull_requests_are_no_members():
    wish = replace(EXPORT, title=f"[Feature]: {EXPORT.title}")

    assert found(history_of(wish, wish, (EXPORT, {"kind": "pull"}), EXPORT)) == []


def test_a_flood_is_one_group():
    assert found(history_of(*[SPOOL] * 120)) == [tuple(range(1, 121))]


def test_a_maintainers_duplicate_joins_its_original():
    assert found(history_of(THEME, (EXPORT, {"duplicate_of": 1}))) == [(1, 2)]


def test_an_issue_has_the_same_group_before_and_after_it_is_added():
    history = history_of(SPOOL, THEME, SPOOL_AGAIN)
    newest, its_clues = Case(4, SPOOL_ONCE_MORE.title), clues(SPOOL_ONCE_MORE)

    before = history.group(its_clues, newest)
    history.add(newest, its_clues)

    assert before.numbers == (1, 3, 4)
    assert (before,) == history.groups() == (history.group(clues(SPOOL), Case(1, SPOOL.title)),)
    assert history.group(clues(THEME), Case(2, THEME.title)) is None


def test_related_repositories_share_cases_and_groups():
    server, client = history_of(SPOOL, name="acme/server"), MemoryHistory("acme/client")
    whole = MemoryHistory.relate([server, client])
    client.add(Case(1, SPOOL_AGAIN.title), clues(SPOOL_AGAIN))

    def homes(history):
        return {case.repository for group in history.groups() for case in group.cases}

    [link] = shown(client, SPOOL_AGAIN, number=1)
    assert (link.case.repository, link.case.number) == ("acme/server", 1)
    assert homes(server) == {None, "acme/client"}
    assert homes(whole) == {"acme/server", "acme/client"}


@pytest.mark.parametrize(
    ("hours", "authors", "burst"),
    [
        ((0, 5, 9, 30), "abcd", (1, 2, 3, 4)),
        ((0, 5, 9, 30), "abca", ()),
        ((0, 50, 100, 150), "abcd", ()),
        ((0, 500, 501, 502, 503, 560, 900), "abcdefg", (2, 3, 4, 5, 6)),
        ((0, 1, 2, 3), ["ghost"] * 4, (1, 2, 3, 4)),
    ],
)
def test_an_outbreak_is_fast_and_among_different_authors(hours, authors, burst):
    cases = [
        case(number, hour, author=author_key(author))
        for number, (hour, author) in enumerate(zip(hours, authors, strict=True), 1)
    ]

    assert tuple(member.number for member in described(*cases).outbreak) == burst


def test_a_fault_came_back_if_it_was_reported_after_its_latest_fix():
    first, during, after = case(1, closed=10, fixed_by=7), case(2, 5), case(3, 20)

    group = described(first, during, after)

    assert (group.fixed, group.came_back) == (first, (after,))
    assert described(first, during, case(3, 20, closed=30, fixed_by=8)).came_back == ()


def test_closing_one_report_while_another_stays_open_is_no_fix():
    assert described(case(1), case(2, 1, closed=2), case(3, 50)).fixed is None
    assert described(case(1, closed=3), case(2, 1, closed=2), case(3, 50)).fixed.number == 1
    assert described(case(1, closed=3, state_reason="not_planned"), case(2, 50)).fixed is None


@pytest.mark.parametrize(
    ("members", "pattern"),
    [
        ([{"patterns": ("a",)}, {"possible": ("a",)}, {}], "a"),
        ([{"patterns": ("a",)}, {}, {}], None),
        ([{"patterns": ("a",)}] * 2 + [{"patterns": ("b",)}] * 2, None),
        ([{"patterns": ("a",), "verdict": "dismissed"}] * 3, None),
    ],
)
def test_a_group_has_a_pattern_if_its_members_agree(members, pattern):
    assert described(*(case(n, **facts) for n, facts in enumerate(members))).pattern == pattern


def test_an_alarming_line_in_a_dump_of_the_environment_joins_nothing():
    parts = ("cores", "threads", "sockets", "cache", "vendor", "flags")
    dump = "\n".join(["Speculative gather abort mitigation: disabled", *(f"{x}: 4" for x in parts)])
    reports = (replace(one, body=f"{one.body}\n```\n{dump}\n```") for one in (THEME, EXPORT))

    assert found(history_of(*reports)) == []
