import socket
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from sqlalchemy import select
from structlog.testing import capture_logs

from bot.analysis import chat
from bot.analysis.chat import FAILURES_BEFORE_PAUSE, MAX_ANSWER_BYTES, MAX_PAUSE_SECONDS
from bot.analysis.reviewer import Reviewer
from bot.config.settings import Settings
from bot.store.tables import reviews
from classifiers.text.document import read
from classifiers.values import Report
from tests.classifiers.review.test_prompt import BUILT_IN, QUOTE, REPORT
from tests.scripted_reviewer import Reply, ScriptedReviewer, picks, says

AGREES = picks(("stale-lock", QUOTE))
KEY = "key-of-the-operator"


@pytest.fixture
def database_url(tmp_path):
    """The store's own tests cover PostgreSQL."""
    return f"sqlite:///{tmp_path / 'ark.db'}"


@pytest.fixture
def endpoint():
    with ScriptedReviewer(AGREES) as scripted:
        yield scripted


@pytest.fixture
def make(endpoint, database):
    def make(**changes):
        chosen = {"url": endpoint.url, "model": "small"} | changes
        return Reviewer(Settings(**{f"reviewer_{k}": v for k, v in chosen.items()}), database)

    return make


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(ahead=0, monotonic=lambda: time.monotonic() + clock.ahead)
    monkeypatch.setattr(chat, "time", clock)
    return clock


def decider(reviewer, title=REPORT.title):
    return reviewer.review(read(Report(title, REPORT.body)), BUILT_IN).decided_by


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions", "/chat/completions?version=1"])
def test_asks_the_endpoint_and_follows_its_answer(make, endpoint, ending):
    diagnosis = make(url=endpoint.url + ending, api_key=KEY).review(REPORT, BUILT_IN)
    assert (diagnosis.decided_by, diagnosis.patterns("likely")) == ("reviewer", ("stale-lock",))
    [request] = endpoint.requests
    assert (request.json["model"], request.headers["authorization"]) == ("small", f"Bearer {KEY}")
    assert QUOTE in request.report


def test_no_key_sends_no_header(make, endpoint):
    decider(make())
    assert "authorization" not in endpoint.requests[0].headers


def test_answers_are_cached_by_model_and_text_and_hold_no_text(make, endpoint, database):
    first = make().review(REPORT, BUILT_IN)
    assert make(daily_cap=0).review(REPORT, BUILT_IN) == first
    assert len(endpoint.requests) == 1
    decider(make(model="large"))
    decider(make(), "Edited")
    assert len(endpoint.requests) == 3
    with database.engine.connect() as connection:
        assert "pid file" not in str(connection.execute(select(reviews)).all())


FAILURES = {
    "time-out": replace(AGREES, delay=30),
    "drip": replace(AGREES, drip=0.05),
    "server error": Reply(f"Failed on {QUOTE} for {KEY}".encode(), 500),
    "bad request": Reply(status=400),
    "redirect": Reply(status=307, headers={"Location": "/v1/chat/completions"}),
    "not json": Reply(b"<html>\xff"),
    "no choices": Reply(b'{"choices": []}'),
    "refusal": says(None),
    "prose": says(f"I would rather not discuss {QUOTE}."),
    "made-up quote": picks(("stale-lock", "words that nobody wrote")),
    "cut prompt": picks(prompt_tokens=300),
    "cut answer": picks(ending="length"),
    "oversized": replace(AGREES, body=AGREES.body + b" " * MAX_ANSWER_BYTES),
}


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
def test_a_failure_falls_back_is_logged_discreetly_and_is_not_cached(make, endpoint, failure):
    endpoint.reply = failure
    with capture_logs() as logged:
        assert make(api_key=KEY, timeout=0.3).review(REPORT, BUILT_IN) is BUILT_IN
    assert [line["event"] for line in logged] == ["review failed"]
    assert KEY not in str(logged)
    assert QUOTE not in str(logged)
    endpoint.reply = AGREES
    assert decider(make()) == "reviewer"


@pytest.mark.parametrize(
    ("errors", "status", "left"),
    [
        ({"response_format": "no response_format"}, 400, "temperature max_tokens"),
        ({"response_format": "bad json_schema"}, 500, "temperature max_tokens"),
        ({"response_format": "Bad request"}, 422, "temperature max_tokens"),
        ({"temperature": "`temperature` is deprecated"}, 400, "max_tokens response_format"),
        (
            {
                "max_tokens": "Not max_tokens but max_completion_tokens",
                "temperature": "temperature",
            },
            400,
            "max_completion_tokens response_format",
        ),
    ],
)
def test_only_a_rejected_parameter_is_left_out_for_a_while(
    make, endpoint, clock, errors, status, left
):
    def reply(request):
        rejections = (
            Reply(errors[name].encode(), status) for name in request.json if name in errors
        )
        return next(rejections, AGREES)

    endpoint.reply, reviewer = reply, make()
    assert [decider(reviewer, "One"), decider(reviewer, "Two")] == ["reviewer"] * 2
    assert len(endpoint.requests) == len(errors) + 2
    assert list(endpoint.requests[-1].json) == ["model", "messages", *left.split()]
    endpoint.reply, clock.ahead = AGREES, 86_400
    decider(reviewer, "Three")
    assert errors.keys() <= endpoint.requests[-1].json.keys()


def test_the_cap_on_tokens_is_a_setting(make, endpoint):
    decider(make(max_tokens=30_000))
    assert endpoint.requests[0].json["max_tokens"] == 30_000


def test_the_daily_cap_is_shared(make, endpoint):
    deciders = [decider(make(daily_cap=2), f"Report {n}") for n in range(3)]
    assert deciders == ["reviewer", "reviewer", "built-in"]
    assert len(endpoint.requests) == 2


def test_an_endpoint_that_is_down_uses_up_no_calls(make):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = make(url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1", daily_cap=1)
        assert decider(down) == "built-in"
        assert "Cannot reach" in down.check()
    assert decider(make(daily_cap=1)) == "reviewer"


def test_a_failing_endpoint_rests_is_probed_and_resumes(make, endpoint, clock):
    def fails_slowly(request):
        clock.ahead += 60
        return Reply(status=504)

    endpoint.reply, reviewer = fails_slowly, make()
    for expected in (FAILURES_BEFORE_PAUSE, FAILURES_BEFORE_PAUSE + 1):
        assert {decider(reviewer) for _ in range(20)} == {"built-in"}
        assert len(endpoint.requests) == expected
        clock.ahead += MAX_PAUSE_SECONDS
    endpoint.reply = AGREES
    assert {decider(reviewer, f"Report {n}") for n in range(3)} == {"reviewer"}


def test_bad_answers_to_some_reports_do_not_shut_out_the_others(make, endpoint):
    endpoint.reply = lambda request: says("No.") if "Planted" in request.report else AGREES
    reviewer = make()
    assert {decider(reviewer, "Planted") for _ in range(10)} == {"built-in"}
    assert decider(reviewer) == "reviewer"


def test_retry_after_is_obeyed(make, endpoint, clock):
    endpoint.reply, reviewer = Reply(status=429, headers={"Retry-After": "100"}), make()
    decider(reviewer)
    endpoint.reply, clock.ahead = AGREES, 50
    assert decider(reviewer) == "built-in"
    clock.ahead = 101
    assert decider(reviewer) == "reviewer"


def test_check_passes_a_working_endpoint(make, endpoint):
    endpoint.reply = lambda request: picks(prompt_tokens=len(str(request.json["messages"])) // 4)
    assert make().check() is None
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("reply", "settings", "advice"),
    [
        (Reply(status=401), {}, "ARK_REVIEWER_API_KEY"),
        (Reply(status=404), {}, "/v1"),
        (Reply(delay=30), {"timeout": 0.1}, "ARK_REVIEWER_TIMEOUT"),
        (says("Hello"), {}, "larger"),
        (says("", ending="length"), {}, "ARK_REVIEWER_MAX_TOKENS"),
        (picks(prompt_tokens=2050), {}, "OLLAMA_CONTEXT_LENGTH"),
        (Reply(status=402), {}, "credit"),
        (Reply(b'{"error": {"code": "content_filter"}}', 400), {}, "content filter"),
        (says(None, ending="content_filter"), {}, "content filter"),
        (Reply(b"exceeds the context length", 400), {}, "16,384"),
        (AGREES, {"daily_cap": 0}, "ARK_REVIEWER_DAILY_CAP"),
        (AGREES, {"api_key": "“key”"}, "ARK_REVIEWER_API_KEY"),
    ],
)
def test_check_says_what_to_mend(make, endpoint, reply, settings, advice):
    endpoint.reply = reply
    assert advice in make(**settings).check()
    assert len(endpoint.requests) <= 1
