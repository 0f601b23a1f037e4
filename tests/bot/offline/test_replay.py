import pytest

from bot.analysis.examination import Examiner
from bot.config.repository import Config
from bot.offline.exported_issue import ExportedIssue
from bot.offline.exports import ExportedRepository
from bot.offline.replay import replay
from classifiers.casebook import load_casebook
from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE


def day(number):
    return f"2026-01-{number:02}T00:00:00Z"


def issue(number, **fields):
    """Opened on the day of its number."""
    usual = {"number": number, "title": LOCK_TITLE, "body": LOCK_BODY, "created_at": day(number)}
    return ExportedIssue.model_validate(usual | fields)


def replayed(*issues, reviewer=None, **config):
    examiner = Examiner(load_casebook(None), reviewer)
    answers = replay(ExportedRepository("", None, issues), examiner, Config(**config))
    return {one.case.number: one for one in answers}


def link(answer, number):
    return next((one for one in answer.examination.related if one.case.number == number), None)


FIXED = {"state": "closed", "state_reason": "completed", "fixed_by": 4}


def test_a_closing_is_known_only_once_it_has_happened():
    answers = replayed(issue(1, **FIXED, closed_at=day(5)), issue(3), issue(7))
    before, after = link(answers[3], 1), link(answers[7], 1)
    assert (before.case.state, before.case.fixed_by, before.recurrence) == ("open", None, False)
    assert (after.case.state, after.case.fixed_by, after.recurrence) == ("closed", 4, True)
    assert [one.case.recurrence_of for one in answers.values()] == [None, None, 1]
    assert (answers[1].case.state, answers[1].case.patterns) == ("closed", ("stale-lock",))


@pytest.mark.parametrize(("closed_at", "created_at"), [(None, day(7)), (day(5), None)])
def test_no_recurrence_without_dates(closed_at, created_at):
    first = issue(1, **FIXED, closed_at=closed_at, created_at=None)
    assert not link(replayed(first, issue(7, created_at=created_at))[7], 1).recurrence


def test_a_pull_request_is_found_once_merged_and_never_answered():
    answers = replayed(issue(1, pull_request={"merged_at": day(5)}), issue(3), issue(7))
    assert list(answers) == [3, 7]
    assert link(answers[3], 1) is None
    assert link(answers[7], 1).case.kind == "pull"


def test_bots_issues_are_left_alone():
    answers = replayed(issue(1, user={"login": "ci[bot]"}), issue(2, author={"login": "app/ci"}))
    assert [(one.skipped, one.action) for one in answers.values()] == [(True, "none")] * 2


def test_the_hourly_cap_only_delays_a_comment():
    answers = replayed(issue(1), issue(2, created_at=day(1)), issue(3), max_comments_per_hour=1)
    assert [one.action for one in answers.values()] == ["comment"] * 3


def test_titles_are_redacted():
    [answer] = replayed(issue(1, title="Fails with ghp_" + "a1B2" * 9)).values()
    assert answer.case.title == "Fails with [redacted]"


def test_only_what_the_app_would_examine_reaches_the_reviewer():
    seen = []

    class Reviewer:
        def review(self, report, diagnosis, *, number, **_):
            seen.append(number)
            return diagnosis

    issues = (issue(1, labels=["private"]), issue(2))
    replayed(*issues, reviewer=Reviewer(), skip_labels=["private"])
    replayed(*issues, reviewer=Reviewer(), mode="on-command")
    assert seen == [2]
