import re
import time

import pytest

from tests.app.reports import HARMLESS, ORPHANED_STATUS, STALE_LOCK, TEAM_PATTERN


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
    assert [number for number in numbers if not repo.labels(number)] == waiting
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


def test_the_owners_file_gives_defaults_and_is_named_when_broken(github, repo, ark):
    owners = github.add_repository("acme/.github", None, config="mode: label\nlanguage: zh")
    repo.config = "labels: {stale-lock: locks}"
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert outcome(github, repo, number) == (0, ["locks"])
    assert "acme/.github/.github/ark.yml, then .github/ark.yml" in ark.command("doctor").stdout

    github.faults.fail("GET", "/repos/acme/.github", status=503, times=2)
    owners.config = "mode: lable"
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert outcome(github, repo, number) == (0, ["locks"])
    assert "acme/.github/.github/ark.yml" in github.ark_issues(repo)[0]["title"]


def test_the_owners_file_is_no_fallback_for_a_first_broken_one(github, repo, ark):
    github.add_repository("acme/.github", None, config="language: en")
    github.open_issue(repo, *HARMLESS)
    ark.settle()
    repo.config = "mode: lable"
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert outcome(github, repo, number) == (0, [])


def test_a_teams_pattern_can_be_set_and_its_verdict_outlives_it(github, repo, ark):
    repo.config = TEAM_PATTERN
    number = github.open_issue(repo, *HARMLESS)
    github.comment(repo, number, "/ark set shard-drift\n/ark help", author="maintainer")
    ark.settle()
    diagnosis, help_text = github.ark_comments(repo, number)
    assert "quartermaster" in diagnosis["body"]
    assert "shard-drift" in help_text["body"]

    for config, labels in ((None, []), (TEAM_PATTERN, ["hazard: retry-storm"])):
        repo.config = config
        github.edit_issue(repo, number)
        ark.settle()
        assert repo.labels(number) == labels
        assert "dismissed" not in diagnosis["body"]


def test_a_private_pattern_leaves_the_comments_of_a_repository_made_public(github, repo, ark):
    github.add_repository("acme/.github", private=True, config=TEAM_PATTERN)
    repo.private, error = True, "It says E7731: shard map is behind"
    reported, locked = (github.open_issue(repo, "Writes fail", error) for _ in range(2))
    asked = github.open_issue(repo, *HARMLESS)
    repo.add_comment(asked, error, author="bystander")
    github.comment(repo, asked, "/ark diagnose\n/ark help")
    ark.settle()
    posts = [post for n in (reported, locked, asked) for post in github.ark_comments(repo, n)]
    assert ["shard-drift" in post["body"] for post in posts] == [True] * 4
    repo.update(locked, locked=True)
    github.change_repository(repo, "publicized")
    ark.settle()
    assert re.findall("quartermaster|shard.drift", "".join(post["body"] for post in posts)) == []
    assert "no known hazard" in posts[2]["body"].lower()


def test_a_typo_withdraws_no_public_pattern_beside_a_private_file(github, repo, ark):
    github.add_repository("acme/.github", private=True, config="language: en")
    for repo.config in (TEAM_PATTERN, f"{TEAM_PATTERN}mode: lable"):
        github.open_issue(repo, "Writes fail", "It says E7731: shard map is behind")
        ark.settle()
    assert [outcome(github, repo, n) for n in (1, 2)] == [(1, ["hazard: retry-storm"])] * 2


def test_a_notice_that_a_person_closed_stays_closed(github, repo, ark, start_ark, tmp_path):
    repo.config = "mode: lable"
    github.open_issue(repo, *HARMLESS)
    ark.settle()
    [notice] = github.ark_issues(repo)
    repo.close(notice["number"])
    ark.kill()
    ark = start_ark(f"sqlite:///{tmp_path / 'empty.db'}")
    seen = []
    for repo.config in ("mode: lable", "mode: label", "mode: lable"):
        github.open_issue(repo, *HARMLESS)
        ark.settle()
        seen.append((notice["state"], "lable" in notice["body"]))
    assert seen == [("closed", True), ("closed", False), ("open", True)]
