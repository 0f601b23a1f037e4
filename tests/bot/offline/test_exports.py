import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.settings import Settings
from bot.errors import UserError
from bot.offline import exports
from bot.offline.exports import read_sources
from bot.offline.json_records import MAX_SYNTAX_ERRORS, split_records
from classifiers.related.groups import author_key
from classifiers.values import Case, Report, Tracker

ISSUES = [{"number": n, "title": f"标题 {n}", "labels": [{"name": "bug"}]} for n in (3, 2, 1)]


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def read(content):
    Path("export").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_sources(["export"], Settings())


def numbers(export):
    return [issue.number for repository in export.repositories for issue in repository.issues]


def only(record):
    [repository] = read(lines(record)).repositories
    [issue] = repository.issues
    return repository.tracker, issue


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(lines(*ISSUES), id="json-lines"),
        pytest.param(json.dumps(ISSUES), id="array"),
        pytest.param(json.dumps(ISSUES, indent=2), id="indented"),
        pytest.param(json.dumps(ISSUES[:2]) + json.dumps(ISSUES[1:]), id="overlapping-pages"),
        pytest.param(json.dumps([ISSUES[:2], ISSUES[2:], []]), id="slurped"),
        pytest.param("\n".join(json.dumps(one, indent=2) for one in ISSUES), id="jq"),
        pytest.param(json.dumps({"total_count": 3, "items": ISSUES}), id="search"),
        pytest.param(gzip.compress(lines(*ISSUES).encode()), id="gzip"),
        pytest.param(lines(*ISSUES).replace("\n", "\r\n\r\n").encode("utf-8-sig"), id="notepad"),
        pytest.param(lines(*ISSUES).encode("utf-16"), id="powershell"),
    ],
)
def test_every_layout_gives_the_same_issues(content):
    export = read(content)
    assert [issue.title for issue in export.repositories[0].issues] == [
        "标题 1",
        "标题 2",
        "标题 3",
    ]
    assert export.bad_records == ()


def test_a_record_from_gh():
    home = "https://git.example.com"
    tracker, issue = only(
        {
            "number": 7,
            "title": "Stuck",
            "body": "Text",
            "author": {"login": "ada", "name": "Ada"},
            "labels": [{"id": "x", "name": "bug"}],
            "comments": [
                {"author": {"login": "bob"}, "body": "Me too"},
                {"author": {"login": "ada"}, "body": "/ark diagnose"},
                {"author": {"login": "ada"}, "body": "More"},
                {"author": None, "body": "From a deleted account"},
            ],
            "state": "CLOSED",
            "stateReason": "COMPLETED",
            "createdAt": "2026-01-01T00:00:00Z",
            "closedAt": "2026-01-02T00:00:00Z",
            "closedByPullRequestsReferences": [
                {"number": 99, "url": f"{home}/other/repo/pull/99"},
                {"number": 8, "url": f"{home}/acme/app/pull/8"},
            ],
            "url": f"{home}/acme/app/issues/7",
        }
    )
    assert tracker == Tracker("acme/app", home)
    assert (issue.author, issue.labels) == ("ada", ("bug",))
    assert issue.report() == Report("Stuck", "Text", ("More",))
    assert issue.case("Stuck") == Case(
        7,
        "Stuck",
        state="closed",
        state_reason="completed",
        created_at=datetime(2026, 1, 1, tzinfo=UTC),
        closed_at=datetime(2026, 1, 2, tzinfo=UTC),
        fixed_by=8,
        author=author_key("ada"),
    )


def test_a_record_from_the_rest_api():
    tracker, issue = only(
        {
            "number": 7,
            "title": "Stuck",
            "body": None,
            "user": None,
            "comments": 4,
            "state": "open",
            "state_reason": "reopened",
            "closed_at": None,
            "repository_url": "https://api.github.com/repos/acme/app",
        }
    )
    assert tracker == Tracker("acme/app")
    assert issue.report() == Report("Stuck")
    assert issue.case("Stuck") == Case(7, "Stuck")


@pytest.mark.parametrize(("given", "original"), [(3, 3), ([5, 3, 7], 3), ([], None), (7, None)])
def test_duplicate_of(given, original):
    _, issue = only({"number": 7, "title": "", "duplicate_of": given})
    assert issue.case("").duplicate_of == original


def test_half_an_emoji_is_harmless():
    [repository] = read('{"number": 1, "title": "cut \\ud83d"}').repositories
    assert repository.issues[0].title == "cut ?"


def test_only_merged_pull_requests_stay_and_no_digest():
    export = read(
        lines(
            {"number": 1, "title": "a", "pull_request": {"merged_at": "2026-01-01T00:00:00Z"}},
            {"number": 2, "title": "b", "pull_request": {"merged_at": None}, "state": "closed"},
            {"number": 3, "title": "c", "state": "MERGED"},
            {"number": 4, "title": "d", "url": "https://github.com/acme/app/pull/4"},
            {"number": 5, "title": "e", "body": "<!-- ark:digest 2026-W01 -->"},
            {"number": 6, "title": "f", "pull_request": None},
        )
    )
    assert numbers(export) == [1, 3, 6]
    assert export.issue_count == 1


def test_repositories_may_share_numbers():
    export = read(
        lines(
            {"number": 1, "title": "a", "repo": "acme/app"},
            {"number": 1, "title": "b", "repository": {"name": "x", "nameWithOwner": "acme/x"}},
            {"number": 2, "title": "c", "html_url": "https://github.com/Acme/App/issues/2"},
        )
    )
    assert [(one.tracker.full_name, len(one.issues)) for one in export.repositories] == [
        ("acme/app", 2),
        ("acme/x", 1),
    ]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b'{"number": 9, "title":', "not valid JSON"),
        (b'{"number": 9, "title": "cut', "not valid JSON"),
        (b"2026-01-01 a stray line", "not valid JSON"),
        (b"[warning] a stray line", "not valid JSON"),
        (b'{"a":' * 100_000, "Too deep"),
        (b'{"number": 9, "title": "x", "state": "done"}', "state: Input should be 'open'"),
        (b'{"number": 9}', "title: missing"),
        (b'{"number": true, "title": "x"}', "number: should be a whole number"),
        (b'{"number": 9, "title": "x", "created_at": "01/02/2026"}', "created_at"),
        (b'{"number": 9, "title": "caf\xe9"}', "not UTF-8"),
        (b'{"number": 3, "title": "another"}', "number 3 is already taken"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_line_is_named_and_the_rest_are_read(bad, reason):
    export = read(lines(ISSUES[0]).encode() + b"\n" + bad + b"\n" + lines(*ISSUES[1:]).encode())
    [record] = export.bad_records
    assert record.startswith("record 2 (line 3): ")
    assert reason in record
    assert numbers(export) == [1, 2, 3]


@pytest.mark.parametrize(
    ("content", "kept", "said"),
    [
        (json.dumps([ISSUES[0], None]), [1, 3], "2 (in the array at line 1): expected an object"),
        (json.dumps(ISSUES, indent=2).replace('"number": 2', "oops"), [1], "(line 12): not valid"),
        (json.dumps(ISSUES)[:-9], [1], "record 1 (line 1): not valid JSON"),
        (json.dumps(ISSUES)[:-1], [1], "record 1 (line 1): not valid JSON"),
    ],
)
def test_a_damaged_array_is_named_once_and_the_next_page_is_read(content, kept, said):
    export = read(f"{content}\n{json.dumps(ISSUES[2:])}")
    [record] = export.bad_records
    assert said in record
    assert numbers(export) == kept


def test_reading_stops_in_a_file_that_is_not_json():
    export = read(lines(*ISSUES) + "text\n" * 5000)
    assert len(export.bad_records) == MAX_SYNTAX_ERRORS
    assert "the rest is unread" in export.bad_records[-1]


@given(st.text('[]{}",: \n1a', max_size=40))
def test_no_damage_hides_a_later_line(damage):
    *_, last = split_records(f'x{damage}\nx\n{{"n": 1}}')
    assert last.fields == {"n": 1}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("\n", "nothing in export"),
        ("number,title\n1,a\n", "gh issue list"),
        ('{"message": "Not Found"}', "number: missing"),
        (gzip.compress(lines(*ISSUES).encode())[:-12], "incomplete gzip"),
        (gzip.compress(b" " * 5000), "holds more than"),
    ],
    ids=["empty", "csv", "api-error", "cut-gzip", "too-large"],
)
def test_a_file_that_is_no_export(content, said, monkeypatch):
    monkeypatch.setattr(exports, "MAX_EXPORT_BYTES", 4096)
    with pytest.raises(UserError, match=said):
        read(content)


def test_a_missing_file_is_not_taken_for_a_repository():
    with pytest.raises(UserError, match=r"Cannot read data/issues\.json"):
        read_sources(["data/issues.json"], Settings(github_api_url="http://127.0.0.1:9"))


def test_what_github_gave_before_a_rate_limit_is_kept(github):
    repo = github.add_repository()
    for _ in range(101):
        repo.add_issue("Typo")
    github.faults.fail("GET", "/issues", status=None)  # lets the first page through
    github.faults.fail("GET", "/issues", status=429, headers={"retry-after": "600"}, times=9)
    export = read_sources([f"{github.url}/{repo.full_name}"], Settings(github_api_url=github.url))
    assert export.issue_count == 100
    [unread] = export.bad_records
    assert unread.startswith("record 101: ")
    assert "rate limit" in unread
