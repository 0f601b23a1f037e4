import socket
from collections import defaultdict
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.doctor.checks import run_checks
from bot.store.database import open_database
from bot.store.jobs import Job
from bot.store.store import Store
from classifiers.review.exam import load_exam
from tests.app.reports import HARMLESS
from tests.fake_github.state import timestamp
from tests.scripted_reviewer import ScriptedReviewer, picks


@pytest.fixture
def store(github, repo, monkeypatch):
    """A set-up with nothing wrong."""
    for name, value in github.settings().items():
        monkeypatch.setenv(name, value)
    github.webhook_url = "https://ark.example.com/webhook"
    listed(github, 202)
    with closing(open_database("sqlite:///ark.db")) as database:
        yield Store(database)


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def listed(github, code, **fields):
    number = len(github.deliveries)
    delivery = {"id": number, "guid": str(number), "delivered_at": timestamp(), "event": "issues"}
    github.deliveries.append(delivery | {"status_code": code, "status": "timed out"} | fields)


def troubles():
    """What failed or drew a warning, by check."""
    found = defaultdict(str)
    for name, result in run_checks():
        if result.status in ("fail", "warn"):
            found[name] += f"{result.status}: {result.text} {result.remedy}\n"
    return dict(found)


def doctor():
    return CliRunner().invoke(app, ["doctor"], catch_exceptions=False)


def test_beside_a_running_app_it_passes_and_then_sees_a_changed_secret(github, repo, ark):
    github.open_issue(repo, *HARMLESS)
    healthy = ark.command("doctor")
    assert healthy.returncode == 0
    assert "Failures: 0. Warnings: 0." in healthy.stdout

    old_secret, github.secret = github.secret, "another-secret"
    github.open_issue(repo, *HARMLESS)
    broken = ark.command("doctor")
    assert broken.returncode == 1
    assert "differs from ARK_WEBHOOK_SECRET" in broken.stdout
    for secret in (old_secret, github.secret, github.private_key.splitlines()[1]):
        assert secret not in healthy.stdout + healthy.stderr + broken.stdout + broken.stderr


def test_it_only_reads(store, github):
    assert troubles() == {}
    assert {call.method for call in github.calls} == {"GET"}


def test_with_nothing_set_it_says_so_and_creates_nothing(tmp_path):
    assert list(troubles()) == ["key", "database"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "value", "check", "advice"),
    [
        ("ARK_PORT", "many", "settings", "ARK_PORT"),
        ("ARK_APP_ID", "1", "key", "clock"),
        ("ARK_PRIVATE_KEY", "hunter2", "key", ".pem"),
        ("ARK_WEBHOOK_SECRET", "", "key", "ARK_WEBHOOK_SECRET"),
        ("ARK_GITHUB_API_URL", "http://127.0.0.1:{port}", "key", "ARK_GITHUB_API_URL"),
        ("ARK_DATABASE_URL", "postgresql://u:hunter2@127.0.0.1:{port}/a", "database", "refused"),
        ("ARK_DATABASE_URL", "postgresql://127.0.0.1:{port}/a?password=hunter2", "database", "ARK"),
        ("ARK_REVIEWER_MODEL", "small", "reviewer", "ARK_REVIEWER_URL"),
    ],
)
def test_a_bad_setting_fails_one_check(store, monkeypatch, closed_port, name, value, check, advice):
    monkeypatch.setenv(name, value.format(port=closed_port))
    [(failed, said)] = troubles().items()
    assert failed == check
    assert said.startswith("fail")
    assert advice in said
    assert "hunter2" not in said


def test_the_reviewer_is_asked_even_without_a_database(store, github, monkeypatch):
    monkeypatch.setenv("ARK_DATABASE_URL", "sqlite:///absent.db")
    monkeypatch.setenv("ARK_REVIEWER_URL", f"{github.url}/v1")
    monkeypatch.setenv("ARK_REVIEWER_MODEL", "small")
    github.faults.fail("POST", "/chat/completions", status=401)
    assert "ARK_REVIEWER_API_KEY" in troubles()["reviewer"]


@pytest.mark.parametrize(
    ("guess", "status", "said"),
    [
        (None, "ok", "does better than the built-in model. On 24 reports with 12 hazards"),
        ("stale-lock", "warn", "does worse than the built-in model"),
    ],
)
def test_the_reviewer_sits_an_exam_once(store, monkeypatch, guess, status, said):
    def reply(request):
        asked = (one for one in questions if one.document.title in request.report)
        if question := next(asked, None):
            patterns = [guess] if guess else question.patterns
            return picks(*((pattern, question.document.title) for pattern in patterns))
        return picks()

    questions = load_exam()
    with ScriptedReviewer(reply) as endpoint:
        for name, value in endpoint.environment.items():
            monkeypatch.setenv(name, value)
        *_, (_, result) = run_checks()
        assert result.status == status
        assert said in result.text
        assert list(run_checks())[-1][1] == result
    assert len(endpoint.requests) == len(questions) + 2


def test_the_end_of_the_api_version_is_announced_and_then_named(store, github):
    github.headers = {"Deprecation": "@1773100800", "Sunset": "Fri, 10 Mar 2028 00:00:00 GMT"}
    assert "Sunset: Fri, 10 Mar 2028" in troubles()["api"]
    github.faults.retire_api_version()
    assert "upgrade ARK" in troubles()["key"]


def test_too_few_and_too_many_permissions_and_events(store, github):
    github.permissions |= {"issues": "read", "contents": "write"}
    github.events = ["push", *github.events[1:]]
    found = troubles()
    assert "fail: The App lacks issues (write)." in found["permissions"]
    assert "warn: The App has more than it needs: contents (write)." in found["permissions"]
    assert "fail: The App misses issues." in found["events"]
    assert "warn: ARK has no use for push." in found["events"]
    assert "fail: On acme: lacks issues (write), issues events." in found["installations"]
    assert "warn: On acme: grants needless contents (write)." in found["installations"]


def test_suspended_and_missing_installations(store, github):
    github.installations[1].suspended = True
    assert "warn: On acme: suspended" in troubles()["installations"]
    assert doctor().exit_code == 0
    github.installations.clear()
    assert "/apps/ark-test/installations/new" in troubles()["installations"]
    assert doctor().exit_code == 1


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"url": ""}, "fail: The App has no webhook address"),
        ({"secret": None}, "fail: It has no secret"),
        ({"url": "https://u:hunter2@example.com/?k=hunter2"}, "warn: The path of https://example"),
        ({"url": "http://example.com/webhook"}, "warn: Deliveries can be read"),
        ({"insecure_ssl": "1"}, "warn: Deliveries can be read"),
        ({"content_type": "form"}, "warn: Its content type is form"),
    ],
)
def test_webhook_faults(store, github, change, said):
    github.registration.hook_config |= change
    assert troubles()["webhook"].startswith(said)
    assert "hunter2" not in doctor().output


def test_a_relays_channel_is_fine_and_not_shown(store, github):
    github.webhook_url = "https://smee.io/hunter2"
    assert troubles() == {}
    assert "hunter2" not in doctor().output


def test_loopback_fails_on_github_com(store, github, monkeypatch):
    monkeypatch.setattr("bot.config.settings.Settings.github_web_url", "https://github.com")
    github.webhook_url = "http://localhost:3000/webhook"
    assert troubles()["webhook"].startswith("fail: GitHub cannot reach http://localhost")


@pytest.mark.parametrize(
    ("code", "advice"),
    [(0, "timed out"), (301, "redirect"), (401, "secret"), (404, "/webhook"), (530, "tunnel")],
)
def test_a_failed_delivery_fails_until_one_gets_through(store, github, code, advice):
    listed(github, code, guid="failed")
    assert troubles()["deliveries"].startswith("fail: 1 of the last 2")
    assert advice in troubles()["deliveries"]
    listed(github, 202)
    assert troubles()["deliveries"].startswith("warn: 1 of the last 3")
    listed(github, 202, guid="failed")
    assert troubles() == {}


def test_old_failures_and_the_ping_during_set_up_do_not_count(store, github):
    github.deliveries.clear()
    listed(github, 401, delivered_at="2020-01-01T00:00:00Z")
    listed(github, 503, event="ping")
    assert troubles()["deliveries"].startswith("warn: None in the last 3 days")


def test_broken_checks_hide_none_of_the_rest(store, github):
    github.faults.fail("GET", "/app/installations", times=2)
    github.faults.fail("GET", "/app/hook/deliveries", status=200)  # not a list
    store.jobs.add(Job("issue", "lane", "issues", state="set-aside"))
    store.repositories.remember(1, "acme/gateway", 1)
    store.repositories.update(1, config_problems=[[3, "unknown key \x1b[2Jmood"], [4, "other"]])
    found = troubles()
    assert list(found) == ["installations", "deliveries", "jobs", "config"]
    assert "ark jobs retry" in found["jobs"]
    assert "acme/gateway, line 3" in found["config"]
    assert "\ufffd[2Jmood (1 more)" in doctor().output
