import time

import pytest

from tests.app.reports import HARMLESS, ORPHANED_STATUS, STALE_LOCK


def outcome(github, repo, number):
    return len(github.ark_comments(repo, number)), repo.labels(number)


def test_modes(github, repo, ark):
    seen = {}
    for mode in ("off", "on-command", "label", "comment"):
        repo.config = f"mode: {mode}\nlabels:\n  stale-lock: locks/stale\n"
        number = github.open_issue(repo, *STALE_LOCK)
        ark.settle()
        unasked = outcome(github, repo, number)
        github.comment(repo, number, "/ark diagnose")
        ark.settle()
        seen[mode] = unasked, outcome(github, repo, number)
    nothing, labelled, both = (0, []), (0, ["locks/stale"]), (1, ["locks/stale"])
    assert seen == {
        "off": (nothing, nothing),
        "on-command": (nothing, both),
        "label": (labelled, both),
        "comment": (both, both),
    }


def test_skips_ignored_patterns_own_signatures_and_language(github, repo, ark):
    repo.config = (
        "ignore_patterns: [orphaned-status]\nskip_labels: [wontfix]\nskip_authors: [Robo]\n"
        "language: zh\nsignatures:\n  E_WEDGE_17: latched-guard\n"
    )
    quiet = [
        github.open_issue(repo, *ORPHANED_STATUS),
        github.open_issue(repo, *STALE_LOCK, labels=["WontFix"]),
        github.open_issue(repo, *STALE_LOCK, author="robo"),
    ]
    own = github.open_issue(repo, "Odd message", "The status page shows e_wedge_17 today.")
    ark.settle()
    assert [github.ark_comments(repo, number) for number in quiet] == [[], [], []]
    [comment] = github.ark_comments(repo, own)
    assert "e_wedge_17" in comment["body"]
    assert any("\u4e00" <= character <= "\u9fff" for character in comment["body"])


def test_comments_past_the_hourly_cap_wait_their_turn(github, repo, ark_on_each_database):
    ark = ark_on_each_database
    repo.config = "max_comments_per_hour: 2"
    numbers = [github.open_issue(repo, *STALE_LOCK) for _ in range(6)]
    ark.settle()
    waiting = [number for number in numbers if not github.ark_comments(repo, number)]
    assert len(waiting) == 4
    later = ark.jobs("waiting")
    assert sorted(job.arguments["number"] for job in later) == waiting
    assert all(3000 < job.due_at - time.time() < 3700 for job in later)

    github.comment(repo, waiting[0], "/ark diagnose")
    ark.settle()
    assert len(github.ark_comments(repo, waiting[0])) == 1


def test_a_bad_file_is_reported_once_while_the_last_good_one_holds(github, repo, ark):
    repo.config = "mode: label\n"
    github.open_issue(repo, *HARMLESS)
    ark.settle()

    repo.config = "mode: comment\n\nlangauge: en\n"
    numbers = [github.open_issue(repo, *STALE_LOCK) for _ in range(3)]
    ark.settle()
    assert [outcome(github, repo, n) for n in numbers] == [(0, ["hazard: state-lifecycle"])] * 3
    [notice] = github.ark_issues(repo)
    assert "langauge" in notice["body"]
    assert "3" in notice["body"]

    repo.close(notice["number"])
    github.open_issue(repo, *HARMLESS)
    ark.settle()
    assert notice["state"] == "closed"

    repo.config = "mode: loud\n"
    github.open_issue(repo, *HARMLESS)
    ark.settle()
    assert (notice["state"], "loud" in notice["body"]) == ("open", True)

    repo.config = "mode: comment\n"
    github.open_issue(repo, *HARMLESS)
    ark.settle()
    assert [issue["state"] for issue in github.ark_issues(repo)] == ["closed"]


@pytest.mark.parametrize("path", [".github/ark.yml", ".github/ark.yaml"])
def test_a_first_file_that_is_broken_means_nothing_unasked(github, repo, ark, path):
    def commit(text):
        repo.config, repo.files = (text, {}) if path.endswith(".yml") else (None, {path: text})

    commit("mode: lable\n")
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert outcome(github, repo, number) == (0, [])
    [notice] = github.ark_issues(repo)
    assert path in notice["title"]
    assert "lable" in notice["body"]
    assert "sends nothing to a reviewer" in notice["body"]

    commit("mode: label\n")
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert outcome(github, repo, number) == (0, ["hazard: state-lifecycle"])
