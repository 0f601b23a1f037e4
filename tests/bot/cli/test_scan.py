import json
import re
from pathlib import Path

import pytest

from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE, ark, ark_json, ark_on_a_terminal, likely

LOCK = {"title": LOCK_TITLE, "body": LOCK_BODY}
TRACKER = [
    {"number": 4, **LOCK, "labels": [{"name": "question"}]},
    {"number": 3, "title": "Add a dark theme", "patterns": ["stale-lock"]},
    {"number": 2, "title": "Typo in the manual", "body": None},
    {"number": 1, **LOCK},
]


def export(records=TRACKER):
    Path("issues.json").write_text(json.dumps(records))
    return "issues.json"


def test_json_has_one_line_for_each_issue_in_order():
    answers = ark_json("scan", export())
    assert [(one["number"], likely(one), one["action"]) for one in answers] == [
        (1, ["stale-lock"], "comment"),
        (2, [], "none"),
        (3, [], "none"),
        (4, ["stale-lock"], "comment"),
    ]
    assert answers[0]["related"] == []
    best = answers[3]["related"][0]
    assert (best["number"], best["shown"]) == (1, True)
    assert best["reason"] in ("same-error", "similar-text")

    [alone] = ark_json("diagnose", "-", stdin=f"{LOCK_TITLE}\n\n{LOCK_BODY}")
    assert alone.items() <= answers[0].items()


@pytest.mark.parametrize("count", [0, 5])
def test_related_sets_how_many_are_listed(count):
    copies = export([{"number": number, **LOCK} for number in range(1, 9)])
    assert len(ark_json("scan", copies, "--related", str(count))[-1]["related"]) == count


def test_repositories_in_one_file_know_nothing_of_each_other():
    records = [
        {"number": n, "repo": repo, **LOCK} for n, repo in ((1, "a/x"), (2, "b/y"), (2, "a/x"))
    ]
    answers = ark_json("scan", "-", stdin="\n".join(map(json.dumps, records)))
    assert [(one["repo"], one["number"], len(one["related"])) for one in answers] == [
        ("a/x", 1, 0),
        ("a/x", 2, 1),
        ("b/y", 2, 0),
    ]


def test_a_bad_record_is_named_and_sets_the_status():
    result = ark("scan", export([TRACKER[0], {"title": "x"}, TRACKER[1]]), "--json")
    assert result.returncode == 1
    assert [json.loads(line)["number"] for line in result.stdout.splitlines()] == [3, 4]
    assert "Bad record 2 (in the array at line 1): number: missing" in result.stderr


def test_a_maintainer_sees_the_findings_and_a_summary():
    shown = ark("scan", export()).stdout
    assert re.findall(r"^#\d", shown, re.MULTILINE) == ["#1", "#4"]
    assert "likely   stale-lock/dead-owner" in shown
    assert re.search(r"^  leftover +\w+: ", shown, re.MULTILINE)
    assert "related  #1 Stale lock file" in shown
    assert re.search(r"^state-lifecycle +2 ", shown, re.MULTILINE)
    assert "4 issues scanned. ARK would have commented on 2 (50.0%)." in shown


@pytest.mark.parametrize(
    ("config", "listed", "said"),
    [
        ("skip_labels: question", ["#1"], "1 issue skipped"),
        ("ignore_patterns: stale-lock", [], "commented on 0"),
        ("mode: label\nlabels: {stale-lock: wedged}", ["#1", "#4"], "labels   wedged"),
        ("max_comments_per_hour: 0", ["#1", "#4"], "2 issues would have got only labels"),
        ("mode: off", [], "would have done nothing"),
    ],
)
def test_the_configuration_is_respected(config, listed, said):
    Path("ark.yml").write_text(config)
    shown = ark("scan", export(), "--config", "ark.yml").stdout
    assert re.findall(r"^#\d", shown, re.MULTILINE) == listed
    assert said in shown


def test_a_terminal_gets_a_progress_bar_and_titles_as_plain_text():
    title = f"[/bold] :lock: \x1b]0;owned\x07\x9b2J\n{LOCK_TITLE}"
    shown = ark_on_a_terminal("scan", export([{"number": 1, **LOCK, "title": title}]))
    assert "Scanning" in shown
    assert "#1 [/bold] :lock: " in shown
    assert not re.search("\x1b]|\x07|\x9b", shown)


def test_comments_are_printed_as_the_app_would_post_them():
    answers = ark_json("scan", export(), "--comments")
    assert [bool(one["comment"]) for one in answers] == [True, False, False, True]
    assert "**To confirm:**" in answers[0]["comment"]
    assert "**Related**" in answers[3]["comment"]
    shown = ark("scan", export(), "--comments").stdout
    assert all(one["comment"] in shown for one in answers if one["comment"])
    assert re.findall(r"^#\d", shown, re.MULTILINE) == ["#1", "#4"]


def test_an_empty_tracker():
    result = ark("scan", export([]))
    assert (result.returncode, result.stdout) == (0, "There are no issues to scan.\n")


def test_a_repository_is_read_from_github(github):
    repo = github.add_repository()
    first = repo.add_issue(LOCK_TITLE, LOCK_BODY)
    fix = repo.add_pull("Use flock")
    repo.close(first, fixed_by=fix)
    second = repo.add_issue(LOCK_TITLE, LOCK_BODY, created_at="2100-01-01T00:00:00Z")
    settings = {"ARK_GITHUB_API_URL": github.url, "GITHUB_TOKEN": github.user_token}
    answers = ark_json("scan", repo.full_name, **settings)
    assert [one["number"] for one in answers] == [first, second]
    link = answers[1]["related"][0]
    assert (link["number"], link["fixed_by"], link["recurrence"]) == (first, fix, True)
    assert github.writes() == []
