from dataclasses import replace
from datetime import UTC, datetime

import pytest

from classifiers.related.links import is_same_failure, is_similar
from classifiers.related.ranking import Match
from classifiers.values import Report
from tests.classifiers.related.examples import (
    CACHE_LOCK,
    ERROR,
    EXPORT,
    EXPORT_AGAIN,
    MIGRATION_LOCK,
    NOTHING,
    SPOOL,
    SPOOL_AGAIN,
    THEME,
    finding,
    history_of,
    numbers,
    related,
    shown,
)

LOCK = {"patterns": ("stale-lock",)}
MARCH, APRIL, MAY = (datetime(2026, month, 1, tzinfo=UTC) for month in (3, 4, 5))


def test_a_shared_error_links_reports_that_share_little_else():
    [link] = shown(history_of(THEME, SPOOL, EXPORT), SPOOL_AGAIN)

    assert (link.case.number, link.reason, link.shared) == (2, "same-error", f"{ERROR} (pid 7)")


def test_at_most_three_are_shown():
    assert len(shown(history_of(*[EXPORT] * 6), EXPORT, limit=6)) == 3


def test_reports_with_next_to_no_words_are_not_linked():
    assert shown(history_of(Report("Help please")), Report("Help please")) == []


def test_copies_of_an_unfilled_form_are_not_linked_but_a_much_reported_error_is():
    form = Report("Feedback on the manual", "Replace this sentence with your own description.")

    assert shown(history_of(*[form] * 20), form) == []
    assert len(shown(history_of(*[SPOOL] * 20), SPOOL)) == 3


def test_a_duplicate_leads_to_its_original():
    history = history_of(THEME, (SPOOL, {"duplicate_of": 1}), (EXPORT, {"duplicate_of": 2}))

    assert numbers(shown(history, EXPORT_AGAIN)) == [1]


def test_duplicates_in_a_cycle_give_one_link():
    history = history_of((EXPORT, {"duplicate_of": 2}), (EXPORT, {"duplicate_of": 1}))

    assert numbers(shown(history, EXPORT_AGAIN)) == [1]


@pytest.mark.parametrize("target", [1, 2, 3, 99])
def test_a_chain_stops_before_an_unknown_or_later_case(target):
    history = history_of((EXPORT, {"duplicate_of": target}), EXPORT_AGAIN, THEME)

    assert numbers(shown(history, EXPORT_AGAIN, number=2)) == [1]


def test_what_the_report_mentions_is_listed_but_not_shown():
    report = replace(EXPORT_AGAIN, body=f"{EXPORT_AGAIN.body} Like #1.")

    [one] = related(history_of(EXPORT), report, NOTHING, number=2, limit=3)

    assert not one.shown


def test_an_issue_and_its_fix_take_one_place():
    history = history_of((EXPORT, {"fixed_by": 2}), (EXPORT, {"kind": "pull", "state": "closed"}))

    assert len(shown(history, EXPORT_AGAIN)) == 1


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"state": "closed", "state_reason": "completed", "closed_at": MARCH}, True),
        ({"state": "closed", "fixed_by": 9, "closed_at": MARCH}, True),
        ({"state": "closed", "kind": "pull", "closed_at": MARCH}, True),
        ({"state": "closed", "state_reason": "completed", "closed_at": MAY}, False),
        ({"state": "closed", "state_reason": "completed"}, False),
        ({"state": "closed", "state_reason": "not_planned", "closed_at": MARCH}, False),
        ({"state": "open", "fixed_by": 9}, False),
    ],
)
def test_recurrence_needs_a_fix_from_before_the_report(facts, expected):
    history = history_of((EXPORT, facts))

    [link] = shown(history, EXPORT_AGAIN, number=2, created_at=APRIL)

    assert link.recurrence is expected


def test_the_same_pattern_links_other_words_and_is_no_recurrence():
    history = history_of((MIGRATION_LOCK, LOCK | {"state": "closed", "fixed_by": 9}), THEME)

    [link] = shown(history, CACHE_LOCK, finding("stale-lock"))

    assert (link.reason, link.shared, link.recurrence) == ("same-mechanism", "stale-lock", False)
    assert shown(history, CACHE_LOCK, finding("latched-guard")) == []
    assert shown(history, CACHE_LOCK, finding("stale-lock", "possible")) == []


def test_a_dismissed_pattern_is_no_mechanism():
    history = history_of((MIGRATION_LOCK, LOCK | {"verdict": "dismissed"}))

    assert shown(history, CACHE_LOCK, finding("stale-lock")) == []


def test_a_fix_with_no_issue_and_no_finding_is_found_among_many():
    fix = Report(
        "Keep the owner's start time in the plugin lock",
        "A PID alone proves nothing: in a container the next process has the same PID.",
    )
    noise = [Report(f"Thumbnail {n} is blurred", "Clearing the cache helps.") for n in range(200)]
    history = history_of((fix, {"kind": "pull", "state": "closed"}), *noise)

    [link] = shown(history, CACHE_LOCK, finding("stale-lock"))

    assert (link.case.number, link.reason) == (1, "same-mechanism")


def test_look_alikes_leave_a_place_for_the_mechanism():
    history = history_of((MIGRATION_LOCK, LOCK), *[CACHE_LOCK] * 4)

    links = shown(history, CACHE_LOCK, finding("stale-lock"))

    assert [link.reason for link in links] == ["similar-text", "similar-text", "same-mechanism"]


SIBLING = Match(
    None,
    0.9,
    strength=0.4,
    same_fault=0,
    wording=0.6,
    openings=0.6,
    titles=0.2,
    errors=0.5,
    shared_words=30,
)


def test_in_a_large_repository_the_titles_have_to_agree_too():
    assert is_similar(SIBLING, reports=50)
    assert not is_similar(SIBLING, reports=5_000)
    assert is_similar(SIBLING._replace(titles=0.8), reports=5_000)
    assert is_similar(SIBLING._replace(wording=0.95), reports=5_000)


def test_one_error_of_many_needs_the_titles_but_the_only_one_does_not():
    assert not is_same_failure(SIBLING, reports=5_000)
    assert is_same_failure(SIBLING._replace(errors=1.0, strength=0.04), reports=5_000)
