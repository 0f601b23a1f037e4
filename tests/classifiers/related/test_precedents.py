from dataclasses import replace

import pytest

from classifiers.values import Evidence, Log, Precedent, Report
from tests.classifiers.related.examples import (
    ERROR,
    EXPORT,
    EXPORT_AGAIN,
    SPOOL,
    SPOOL_AGAIN,
    history_of,
    precedents,
)

CONFIRMED = {"verdict": "confirmed", "patterns": ("stale-lock",)}
DISMISSED = {"verdict": "dismissed", "patterns": ("stale-lock",)}


@pytest.mark.parametrize("facts", [CONFIRMED, DISMISSED])
def test_a_rare_error_carries_a_verdict_over(facts):
    found = precedents(history_of((SPOOL, facts)), SPOOL_AGAIN, number=2)

    evidence = Evidence("body", f"{ERROR} (pid 7)")
    assert found == (Precedent(1, facts["verdict"], ("stale-lock",), evidence),)


def test_the_error_may_stand_in_the_middle_of_a_long_log():
    quiet = "10:00:00 INFO served a page\n" * 20_000
    log = Log("worker.log", f"{quiet}10:00:01 ERROR {ERROR} (pid 8)\n{quiet}")

    [found] = precedents(history_of((SPOOL, CONFIRMED)), Report("Down", logs=(log,)), number=2)

    assert found.evidence == Evidence("worker.log", f"{ERROR} (pid 8)")


def test_a_finding_without_a_verdict_is_no_precedent():
    history = history_of((SPOOL, {"patterns": ("stale-lock",)}), (EXPORT, CONFIRMED))

    assert precedents(history, SPOOL_AGAIN, number=3) == ()


def test_an_issue_is_not_its_own_precedent_but_a_later_one_is():
    history = history_of((SPOOL, CONFIRMED), (SPOOL_AGAIN, DISMISSED))

    assert [found.number for found in precedents(history, SPOOL, number=1)] == [2]


def test_an_error_that_many_reports_show_is_not_rare():
    history = history_of((SPOOL, CONFIRMED), *[SPOOL] * 8)

    assert precedents(history, SPOOL_AGAIN, number=None) == ()


@pytest.mark.parametrize(
    "error",
    ["read tcp: connection reset by peer", "slice bounds out of range", "the test has failed"],
)
def test_an_error_of_any_program_is_not_rare(error):
    body = f"```\nERROR {error}\n```"
    history = history_of((Report(SPOOL.title, body), CONFIRMED))

    assert precedents(history, Report(EXPORT.title, body), number=2) == ()


def test_near_identical_text_counts_only_for_a_dismissal():
    twin = replace(EXPORT, body=f"{EXPORT.body} Thanks!")

    assert len(precedents(history_of((EXPORT, DISMISSED)), twin, number=2)) == 1
    assert precedents(history_of((EXPORT, DISMISSED)), EXPORT_AGAIN, number=2) == ()
    assert precedents(history_of((EXPORT, CONFIRMED)), twin, number=2) == ()


REMARK = "waiting for the glaze ledger to settle"


@pytest.mark.parametrize(
    "body",
    [
        f"It sits there.\n```\n10:00:01 INFO {REMARK}\n10:00:02 INFO {REMARK}\n```",
        f"The last thing on the screen is `{REMARK}`.",
        f"All I see is:\n\n{REMARK}",
        f"All I see is:\n\n> {REMARK}",
    ],
)
def test_a_rare_message_need_not_look_like_an_error(body):
    history = history_of((Report("Nothing happens", f"```\n{REMARK}\n```"), CONFIRMED))

    [found] = precedents(history, Report("Kiln is idle", body))

    assert REMARK in found.evidence.quote


def test_an_ordinary_line_of_a_long_excerpt_carries_no_verdict():
    steps = ("loaded the shelf plan", "kiln door sensor ready", "fans on", "up", "idle", REMARK)
    body = "```\n" + "\n".join(f"10:00:01 INFO {step}" for step in steps) + "\n```"
    history = history_of((Report(SPOOL.title, body), CONFIRMED))

    assert precedents(history, Report(EXPORT.title, body)) == ()
