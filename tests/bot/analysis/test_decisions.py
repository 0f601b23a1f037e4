from dataclasses import replace

import pytest

from bot.analysis.decisions import Situation, comment_text, decide, may_review
from bot.config.repository import Config
from bot.github.models import Issue
from classifiers.corrections import Ruling
from classifiers.values import Case, Diagnosis, Examination, Finding, Group

LABEL = "hazard: state-lifecycle"
NOTHING = Examination(Diagnosis((), {}))
LIKELY = Examination(Diagnosis((Finding("stale-lock", "likely", 0.9),), {}))
CASES = tuple(Case(number, "Export fails") for number in (1, 2, 3))
RECURRING = replace(NOTHING, group=Group(CASES, CASES[0]))


def situation(config=None, issue=None, **facts):
    opened = Issue.model_validate({"number": 3, "title": "Export fails"} | (issue or {}))
    return Situation(opened, Config(**config or {}), **facts)


@pytest.mark.parametrize(
    ("given", "comment", "labels", "is_capped"),
    [
        (situation(), "unasked", (LABEL,), True),
        (situation({"mode": "label"}), None, (LABEL,), True),
        (situation({"mode": "on-command"}), None, (), False),
        (situation(issue={"state": "closed"}), None, (), False),
        (situation(issue={"locked": True}, occasion="asked"), None, (), False),
        (situation(occasion="refresh"), None, (), False),
        (situation(occasion="label"), None, (LABEL,), True),
        (situation(occasion="label", issue={"state": "closed"}), None, (), False),
        (situation(comment="deleted"), None, (LABEL,), True),
        (situation(comment="deleted", occasion="asked", was_asked=True), "answer", (LABEL,), False),
        (situation(labels={LABEL: "refused"}), "unasked", (), True),
        (situation(labels={LABEL: "refused"}, occasion="verdict"), "unasked", (LABEL,), False),
        (situation(labels={LABEL: "removed-by-person"}, occasion="verdict"), "unasked", (), False),
    ],
)
def test_what_a_likely_finding_leads_to(given, comment, labels, is_capped):
    writes = decide(given, LIKELY)
    assert (writes.comment, writes.labels.add, writes.volunteered) == (comment, labels, is_capped)


OPTED_IN = {"comment_on_recurring": True}


@pytest.mark.parametrize(
    ("given", "comment"),
    [
        (situation(), None),
        (situation(OPTED_IN), "new-member"),
        (situation(OPTED_IN, issue={"number": 2}), None),
        (situation(OPTED_IN | {"mode": "label"}), None),
        (situation(OPTED_IN, comment="deleted"), None),
        (situation(OPTED_IN, ruling=Ruling("dismissed", ())), None),
        (situation(comment="posted"), "retraction"),
    ],
)
def test_a_new_member_of_a_group_gets_a_comment_only_by_choice(given, comment):
    assert decide(given, RECURRING).comment == comment


def test_a_new_member_is_told_of_its_group():
    assert "one of 3 reports" in comment_text("new-member", RECURRING, None)


def test_only_a_request_sends_an_issue_that_is_left_alone_to_the_reviewer():
    assert may_review(situation())
    assert not may_review(situation({"mode": "on-command"}))
    assert may_review(situation({"mode": "on-command"}, was_asked=True))
