import gzip
import select
import socket
import time
import tracemalloc
import zlib
from contextlib import closing

import pytest

from bot.config.settings import Settings
from bot.downloads import fetching, unpacking
from bot.downloads.fetching import fetch_logs
from bot.github import errors
from bot.github.connection import Api, Connection, FixedToken
from bot.github.repository import Repository
from classifiers.values import Log, LogProblem, Tracker
from tests.bot.downloads.test_unpacking import DATA, NUMBERED, TEXT, zipped
from tests.fake_github import files as fake_files
from tests.fake_github.hub import FakeGitHub


@pytest.fixture
def repo(github):
    return github.add_repository()


@pytest.fixture
def fetch(github, repo):
    def fetch(*texts, **settings):
        return fetch_logs(
            texts,
            tracker=Tracker(repo.full_name, github.url),
            settings=Settings(github_api_url=github.url, **settings),
            actions=Repository(Api(connection, FixedToken()), repo.full_name),
        )

    with closing(Connection(github.url)) as connection:
        yield fetch


@pytest.fixture
def bystander():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


def url_of(server):
    return f"http://127.0.0.1:{server.getsockname()[1]}"


def was_called(server):
    return bool(select.select([server], [], [], 0)[0])


def job_link(github, job):
    return f"{github.url}/acme/gateway/actions/runs/1/job/{job}"


def test_reads_attachments_gists_and_job_logs(github, repo, fetch):
    files = github.files
    repo.job_logs[22] = files.blob(DATA)
    old_form = files.attach("b.zip", zipped({"b.log": DATA})).replace("user-attachments", "a/b")
    logs, problems = fetch(
        f"[a.log]({files.attach('a.log', DATA)}) and {old_form}",
        f"{files.gist({'c.txt': TEXT, 'd': TEXT})} {job_link(github, 22)}",
    )
    assert logs == [Log(name, TEXT) for name in ("a.log", "b.zip/b.log", "c.txt", "d", "job 22")]
    assert problems == []


def test_no_link_costs_no_request(github, fetch):
    assert fetch(f"As in {github.url}/acme/gateway/issues/4") == ([], [])
    assert github.calls == []


def test_no_credential_is_sent(github, fetch, monkeypatch, tmp_path):
    (tmp_path / ".netrc").write_text("default login ann password hunter2\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("NETRC", str(tmp_path / ".netrc"))
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_of_the_operator")
    logs, _ = fetch(github.files.attach("a.log", DATA), github.files.gist({"b": TEXT}))
    assert (len(logs), len(github.calls)) == (2, 3)
    sent = {name.lower() for call in github.calls for name in call.headers}
    assert not sent & {"authorization", "cookie", "referer"}


def test_a_host_that_is_not_allowed_receives_nothing(github, repo, fetch, bystander):
    files, elsewhere = github.files, url_of(bystander)
    repo.job_logs[22] = files.redirect("hop.log", f"{elsewhere}/d")
    listing = {"files": {"e.log": {"truncated": True, "raw_url": f"{elsewhere}/e"}}}
    logs, problems = fetch(
        f"{elsewhere}/user-attachments/files/1/a.log?token=abc",
        files.redirect("b.log", f"{elsewhere}/b"),
        files.redirect("c.log", files.redirect("hop.log", elsewhere.removeprefix("http:"))),
        job_link(github, 22),
        files.gist_listing(listing),
    )
    names = ("a.log", "b.log", "c.log", "job 22", "e.log")
    assert (logs, problems) == ([], [LogProblem(name, "host-not-allowed") for name in names])
    assert not was_called(bystander)


def test_a_host_that_the_operator_allows_is_read(github, fetch):
    with FakeGitHub() as storage:
        texts = (
            github.files.redirect("a.log", storage.files.blob(DATA)),
            storage.files.attach("b.txt", DATA),
        )
        logs, _ = fetch(*texts, download_hosts=storage.url.removeprefix("http://"))
    assert logs == [Log("a.log", TEXT), Log("b.txt", TEXT)]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"status": 404}, "not-found"),
        ({"status": 403}, "not-found"),
        ({"headers": {"Content-Type": "text/html"}}, "not-found"),
        ({"status": 403, "headers": {"X-RateLimit-Remaining": "0"}}, "unreachable"),
        ({"status": 502}, "unreachable"),
        ({"status": 302}, "unreachable"),
        ({"status": 302, "headers": {"Location": "http://127.0.0.1:port/"}}, "unreachable"),
    ],
)
def test_a_bad_log_is_named_and_the_next_is_read(github, fetch, answer, reason):
    bad = github.files.redirect("a.log", github.files.blob(b"<html>Sign in", **answer))
    logs, problems = fetch(bad, github.files.attach("b.log", DATA))
    assert (logs, problems) == ([Log("b.log", TEXT)], [LogProblem("a.log", reason)])


def test_a_refused_connection_is_unreachable(fetch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        _, problems = fetch(f"{url_of(closed)}/a.log", download_hosts="127.0.0.1")
    assert problems == [LogProblem("a.log", "unreachable")]


def test_a_problems_name_holds_no_secret(github, fetch):
    token = "ghp_" + "a1B2" * 9
    _, problems = fetch(f"{github.url}/user-attachments/files/1/{token}.log?signature=abc")
    assert problems == [LogProblem("[redacted].log", "not-found")]


def test_a_redirect_loop_ends(github, fetch):
    assert fetch(github.files.redirect("a.log", None))[1] == [LogProblem("a.log", "unreachable")]
    assert len(github.calls) == fetching.MAX_REDIRECTS + 1


def test_a_slow_drip_times_out_and_the_next_log_is_read(github, fetch, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_DOWNLOAD_SECONDS", 1)
    slow = github.files.redirect("a.log", github.files.blob(DATA * 1000, drip_seconds=0.02))
    logs, problems = fetch(slow, github.files.attach("b.log", DATA))
    assert (logs, problems) == ([Log("b.log", TEXT)], [LogProblem("a.log", "timed-out")])


def test_an_issues_downloads_share_one_deadline(github, fetch, bystander, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_ISSUE_SECONDS", 0.2)
    texts = (f"{url_of(bystander)}/a.log", github.files.attach("b.log", DATA))
    _, problems = fetch(*texts, download_hosts="127.0.0.1")
    assert problems == [LogProblem("a.log", "timed-out"), LogProblem("b.log", "timed-out")]
    assert github.calls == []


def test_content_encoding_does_not_get_past_the_cap(github, fetch, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE_CHARS", 1000)
    blob = github.files.blob(gzip.compress(b"a" * 2**20), headers={"Content-Encoding": "gzip"})
    [log], problems = fetch(github.files.redirect("a.log", blob))
    assert log.text.count("a") == 1000
    assert problems == [LogProblem("a.log", "truncated")]


def test_another_content_encoding_is_not_misread(github, fetch):
    blob = github.files.blob(zlib.compress(DATA, 0), headers={"Content-Encoding": "deflate"})
    assert fetch(github.files.redirect("a.log", blob)) == ([], [LogProblem("a.log", "unreadable")])


def test_a_download_past_the_cap_keeps_both_ends(github, fetch, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE_CHARS", 1000)
    [log], problems = fetch(github.files.attach("a.log", NUMBERED.encode()))
    lines = log.text.split("\n")
    assert (lines[0], lines[10_000], lines[19_999]) == ("line 0", "", "line 19999")
    assert problems == [LogProblem("a.log", "truncated")]


def test_an_endless_download_is_cut_off(github, fetch, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_DOWNLOAD_BYTES", 1000)
    [log], problems = fetch(github.files.attach("a.log", DATA * 10**5))
    assert len(log.text) < 10**6
    assert problems == [LogProblem("a.log", "truncated")]


def test_a_download_takes_little_more_than_twice_its_text(github, fetch):
    data = NUMBERED.encode() * 40
    link = github.files.attach("a.log", data)
    fetch(github.files.attach("warm-up.log", DATA))
    tracemalloc.start()
    [log], _ = fetch(link)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(log.text) == len(data)
    assert peak < 2.5 * len(data)


def test_an_issues_logs_share_one_cap(github, fetch, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_ISSUE_CHARS", 1000)
    logs, problems = fetch(*(github.files.attach(f"{n}.log", b"line\n" * 120) for n in range(3)))
    assert [log.text.count("line") for log in logs] == [120, 79]
    assert problems == [LogProblem("1.log", "truncated"), LogProblem("2.log", "too-many")]


def test_links_are_capped(github, fetch):
    logs, problems = fetch(*(github.files.attach(f"{n}.log", DATA) for n in range(100)))
    assert len(logs) == fetching.MAX_LINKS
    assert problems[0] == LogProblem(f"{fetching.MAX_LINKS}.log", "too-many")
    assert len(logs) + len(problems) == fetching.MAX_LINKS_NAMED
    assert len(github.calls) == 2 * fetching.MAX_LINKS


def test_a_large_gist_is_read_from_its_raw_url(github, fetch, monkeypatch):
    monkeypatch.setattr(fake_files, "GIST_INLINE_CHARS", 100)
    assert fetch(github.files.gist({"a.log": NUMBERED})) == ([Log("a.log", NUMBERED)], [])


def test_a_gists_start_is_kept_if_its_raw_url_fails(github, fetch):
    file = {"truncated": True, "content": TEXT, "raw_url": github.files.blob(b"", status=500)}
    link = github.files.gist_listing({"files": {"a.log": file}})
    assert fetch(link) == ([Log("a.log", TEXT)], [LogProblem("a.log", "truncated")])


def test_bad_gists(github, fetch):
    crowded = github.files.gist({str(n): TEXT for n in range(fetching.MAX_GIST_FILES + 1)})
    malformed = github.files.gist_listing({"files": 3})
    logs, problems = fetch(crowded, malformed, "https://gist.github.com/ann/abc123")
    assert len(logs) == fetching.MAX_GIST_FILES
    assert [problem.reason for problem in problems] == ["truncated", "unreadable", "not-found"]


def test_a_job_without_a_log_is_not_found(github, fetch):
    _, problems = fetch(job_link(github, 22))
    assert problems == [LogProblem("job 22", "not-found")]


def test_a_failure_of_githubs_api_is_the_callers_to_retry(github, fetch):
    github.faults.fail("GET", "/logs", status=429)
    with pytest.raises(errors.RateLimited):
        fetch(job_link(github, 22))


def test_a_jobs_log_is_read_wherever_the_api_says_that_it_is(github, repo, fetch):
    with FakeGitHub() as storage:
        repo.job_logs[22] = storage.files.blob(DATA)
        assert fetch(job_link(github, 22)) == ([Log("job 22", TEXT)], [])


@pytest.mark.parametrize(
    ("conclusions", "read", "problem"),
    [
        (["success", "failure", "timed_out"], [2, 3], None),
        (["success", "skipped"], [1], None),
        (["failure"] * 4, [1, 2, 3], "truncated"),
        ([], [], "not-found"),
    ],
)
def test_of_a_run_the_failed_jobs_are_read(github, repo, fetch, conclusions, read, problem):
    repo.runs[7] = dict(enumerate(conclusions, 1))
    repo.job_logs = {job: github.files.blob(DATA) for job in repo.runs[7]}
    logs, problems = fetch(f"{github.url}/acme/gateway/actions/runs/7/attempts/1")
    assert [log.name for log in logs] == [f"job {job}" for job in read]
    assert problems == ([LogProblem("run 7", problem)] if problem else [])


def test_a_gist_is_fetched_once_and_none_until_a_spent_quota_is_renewed(github, fetch):
    known, new = github.files.gist({"a": TEXT}), github.files.gist({"b": TEXT})
    fetch(known)
    reset = int(time.time()) + 1800
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(reset)}
    github.faults.fail("GET", "/gists/.*", status=403, headers=spent)
    for _ in range(2):
        logs, [problem] = fetch(new, known)
        assert (logs, problem.reason, problem.retry_at) == ([Log("a", TEXT)], "unreachable", reset)
    assert len(github.calls) == 2
