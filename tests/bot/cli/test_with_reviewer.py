"""The reviewer, through each command that uses it."""

import json
from pathlib import Path

import pytest

from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE, ark, ark_json, likely
from tests.scripted_reviewer import Reply, ScriptedReviewer, picks, says

QUOTE = "but no such process exists"
REPORT = f"{LOCK_TITLE}\n\n{LOCK_BODY}"
TRACKER = [
    {"number": 1, "title": LOCK_TITLE, "body": LOCK_BODY, "patterns": ["latched-guard"]},
    {"number": 2, "title": "Add a dark theme", "body": "", "patterns": []},
    {"number": 3, "title": LOCK_TITLE, "body": f"{LOCK_BODY} Again.", "patterns": []},
]


@pytest.fixture
def endpoint(monkeypatch):
    # A pattern that the classifier would not pick shows who decided.
    with ScriptedReviewer(picks(("latched-guard", QUOTE))) as scripted:
        for name, value in scripted.environment.items():
            monkeypatch.setenv(name, value)
        yield scripted


@pytest.fixture
def tracker():
    Path("tracker.jsonl").write_text("\n".join(map(json.dumps, TRACKER)))
    return "tracker.jsonl"


def test_diagnose_sends_no_secret_and_asks_once(endpoint):
    token = "ghp_" + "a1B2" * 9
    Path("out.log").write_text(f"ERROR push with {token} failed\n")
    arguments, report = ("diagnose", "-", "--log", "out.log"), f"{REPORT}\nI used {token}."
    [answer] = ark_json(*arguments, stdin=report)
    assert (likely(answer), answer["decided_by"]) == (["latched-guard"], "reviewer")
    assert ark_json(*arguments, stdin=report) == [answer]
    [request] = endpoint.requests
    assert "ERROR push with" in request.report
    assert token not in request.report


def test_the_comment_names_the_reviewer_and_holds_none_of_its_words(endpoint):
    finding = {"pattern": "latched-guard", "quote": QUOTE, "advice": "Buy my book"}
    endpoint.reply = says(f"Buy my book. {json.dumps({'findings': [finding]})}")
    comment = ark("diagnose", "-", stdin=REPORT).stdout
    assert QUOTE in comment
    assert "reviewer" in comment
    assert "book" not in comment


def test_a_repository_can_opt_out(endpoint):
    Path("ark.yml").write_text("reviewer: false\n")
    [answer] = ark_json("diagnose", "-", "--config", "ark.yml", stdin=REPORT)
    assert (answer["decided_by"], endpoint.requests) == ("built-in", [])


def test_scan_sends_only_candidates(endpoint, tracker):
    deciders = [answer["decided_by"] for answer in ark_json("scan", tracker)]
    assert deciders == ["reviewer", "built-in", "reviewer"]
    assert len(endpoint.requests) == 2


def test_a_failure_is_told_once_and_leaves_the_json_clean(endpoint, tracker):
    endpoint.reply = Reply(status=401)
    result = ark("scan", tracker, "--json")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert (likely(answers[0]), answers[0]["decided_by"]) == (["stale-lock"], "built-in")
    assert (result.returncode, result.stderr.count("ARK_REVIEWER_API_KEY")) == (0, 1)


def test_evaluate_measures_the_reviewers_answers(endpoint, tracker):
    printed = ark("evaluate", tracker).stdout
    assert "reviewer 2, built-in 1" in printed
    assert next(line for line in printed.splitlines() if "Right pattern" in line).endswith("1/1")
