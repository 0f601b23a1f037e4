from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.diagnosis import diagnose
from classifiers.patterns import PATTERNS
from classifiers.training.labelled import read_labelled
from classifiers.values import Log, Report

ROOT = Path(__file__).parents[2]
# None of these is trained on.
REFERENCE_CASES = read_labelled(ROOT / "data" / "reference-cases.jsonl")
PLAIN_REPORTS = read_labelled(Path(__file__).with_name("plain-reports.jsonl"))
SHORT_REPORTS = read_labelled(Path(__file__).with_name("short-reports.jsonl"))

SYMPTOM = "After the worker crashed, its job stays in running forever and cannot be cancelled."
FILLER = "\n\n".join(
    f"We keep the {thing} of the {team} team in a separate folder on the shared drive."
    for thing in ("invoices", "slides", "minutes", "contracts", "photos", "budgets")
    for team in ("sales", "legal", "design", "support", "finance")
)
POISON_LOG = "\n".join(
    f"2026-07-01T10:{minute:02}:00Z ERROR update 8841 failed: chat not found, will retry"
    for minute in range(60)
)


def title_of(labelled):
    return labelled.report.title[:40]


@pytest.mark.parametrize("case", REFERENCE_CASES, ids=title_of)
@pytest.mark.parametrize("line_break", ["\n", " "])
def test_a_reference_case_gets_its_patterns(case, line_break):
    diagnosis = diagnose(Report(case.report.title, case.report.body.replace("\n", line_break)))
    assert set() < set(diagnosis.patterns("likely")) <= set(case.patterns)
    assert {each.pattern for each in diagnosis.findings[: len(case.patterns)]} == set(case.patterns)


@pytest.mark.parametrize("case", PLAIN_REPORTS, ids=title_of)
def test_a_plain_report_is_likely_and_a_near_miss_is_not(case):
    diagnosis = diagnose(case.report)
    assert set(diagnosis.patterns("likely")) <= set(case.patterns)
    assert bool(diagnosis.patterns("likely")) == bool(case.patterns)
    assert {finding.pattern for finding in diagnosis.findings} >= set(case.patterns)


MISSED = [
    pytest.param(case, marks=pytest.mark.xfail(reason="only possible", strict=True))
    for case in read_labelled(Path(__file__).with_name("missed-reports.jsonl"))
]


@pytest.mark.parametrize("case", [*SHORT_REPORTS, *MISSED], ids=title_of)
def test_a_known_error_is_likely_and_a_report_of_no_failure_is_not(case):
    likely = diagnose(case.report).patterns("likely")
    assert set(likely) <= set(case.patterns)
    assert bool(likely) == bool(case.patterns)


def test_what_happened_is_quoted_before_a_step_to_reproduce_it():
    step = "Kill the worker, so that its job stays in running forever after the crash."
    body = f"## Steps to reproduce\n\n1. {step}\n\n## What happened\n\n{SYMPTOM}"
    finding = diagnose(Report("Problem with exports", body)).findings[0]
    assert [each.quote for each in finding.evidence] == [SYMPTOM]


def test_a_report_that_cannot_be_read_always_passes_the_screen():
    german = diagnose(Report("Die Farbe ist falsch", "Sie wird nach dem Start nicht geladen."))
    english = diagnose(Report("The colour is wrong", "It is red on the settings page."))
    assert (german.worth_review, german.readable) == (True, False)
    assert (english.worth_review, english.readable) == (False, True)


def test_a_symptom_at_the_end_of_a_long_report_counts_and_is_quoted():
    finding = diagnose(Report("Problem with exports", f"{FILLER}\n\n{SYMPTOM}")).findings[0]
    assert finding.pattern == "orphaned-status"
    assert [(each.source, each.quote) for each in finding.evidence] == [("body", SYMPTOM)]


def test_the_reporters_comment_counts():
    diagnosis = diagnose(Report("Exports are broken", "See below.", (SYMPTOM,)))
    assert diagnosis.patterns("likely") == ("orphaned-status",)
    assert diagnosis.findings[0].evidence[0].source == "comment"


@pytest.mark.parametrize(
    "body", [f"- [x] {SYMPTOM}", f"<!-- {SYMPTOM} -->", f"## Related issues\n\n- {SYMPTOM}"]
)
def test_a_symptom_that_is_not_the_reporters_own_does_not_count(body):
    diagnosis = diagnose(Report("Wrong colour on the settings page", body))
    assert not diagnosis.findings
    assert not diagnosis.worth_review


def test_a_telling_log_is_enough_and_agreeing_text_adds_to_it():
    logs = (Log("bot.log", POISON_LOG),)
    bare = diagnose(Report("Help", logs=logs))
    told = diagnose(Report("One bad message is retried forever and blocks the queue", logs=logs))
    for diagnosis in (bare, told):
        finding = diagnosis.findings[0]
        assert (finding.pattern, finding.level, finding.basis) == (
            "poison-message",
            "likely",
            "log",
        )
        assert finding.evidence[0].observation
        assert diagnosis.scores["poison-message"] == finding.confidence
    assert told.scores["poison-message"] > bare.scores["poison-message"]
    assert told.findings[0].evidence[-1].source == "title"


def test_lines_pasted_into_a_story_about_something_else_are_only_possible():
    def level(story, logs=()):
        pasted = "" if logs else f"\n\n```\n{POISON_LOG}\n```"
        return diagnose(Report("Folders", story + pasted, logs=logs)).findings[0].level

    assert level("See the log.") == level(FILLER, (Log("bot.log", POISON_LOG),)) == "likely"
    assert level(FILLER) == "possible"


@given(st.text(), st.lists(st.text() | st.just(SYMPTOM), max_size=5).map("\n".join))
def test_any_text_gets_a_probability_for_each_pattern_and_true_quotes(title, body):
    diagnosis = diagnose(Report(title, body))
    assert list(diagnosis.scores) == list(PATTERNS)
    assert all(0 <= score <= 1 for score in diagnosis.scores.values())
    for finding in diagnosis.findings:
        assert 1 <= len(finding.evidence) <= 3
        assert all(e.quote in {"title": title, "body": body}[e.source] for e in finding.evidence)
