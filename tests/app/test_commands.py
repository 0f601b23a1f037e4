import json

from classifiers.training.labelled import read_labelled
from tests.app.reports import BARE, HARMLESS, ORPHANED_STATUS, STALE_LOCK, TELLING_LOG
from tests.ark_process import eventually


def bodies(github, repo, number):
    return [comment["body"] for comment in github.ark_comments(repo, number)]


def test_diagnose_is_for_the_reporter_and_for_triagers(github, repo, ark):
    number = github.open_issue(repo, *HARMLESS)
    refused = github.comment(repo, number, "/ark diagnose", author="stranger")
    ark.settle()
    [hint] = bodies(github, repo, number)
    assert "triage" in hint
    assert repo.reactions[refused["id"]] == {"confused"}

    asked = github.comment(repo, number, "Let me see.\r\n\r\n/ARK Diagnose", author="triager")
    ark.settle()
    assert "no known hazard" in bodies(github, repo, number)[1].lower()
    assert repo.reactions[asked["id"]] == {"eyes"}

    github.edit_issue(repo, number)  # an answer that was asked for is not retracted
    ark.settle()
    assert "no known hazard" in bodies(github, repo, number)[1].lower()


def test_quotes_code_bots_and_arks_own_help_trigger_nothing(github, repo, ark):
    number = github.open_issue(repo, *HARMLESS)
    github.comment(repo, number, "> /ark diagnose")
    github.comment(repo, number, "```\n/ark diagnose\n```")
    github.comment(repo, number, "/ark diagnose", author="other[bot]")
    ark.settle()
    assert github.writes() == []

    github.comment(repo, number, "/ark help", author="stranger")
    ark.settle()
    [help_text] = bodies(github, repo, number)
    github.comment(repo, number, help_text, author="maintainer")
    ark.settle()
    assert bodies(github, repo, number) == [help_text]
    assert "/ark dismiss" in help_text


def test_logs_in_the_asking_comment_are_read_then_and_later(github, repo, ark):
    number = github.open_issue(repo, *BARE)
    link = github.files.attach("bot.log", TELLING_LOG)
    github.comment(repo, number, f"/ark diagnose\n[bot.log]({link})", author="maintainer")
    ark.settle()
    github.edit_issue(repo, number)
    ark.settle()
    [answer] = bodies(github, repo, number)
    assert "poison message" in answer.lower()


def test_an_answer_far_up_the_thread_is_pointed_to(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    for _ in range(120):
        repo.add_comment(number, "Same here.", author="bystander")
    github.comment(repo, number, "/ark diagnose")
    ark.settle()
    diagnosis, pointer = github.ark_comments(repo, number)
    assert f"#issuecomment-{diagnosis['id']}" in pointer["body"]


def test_mistakes_get_one_hint_and_a_flood_gets_one_notice(github, repo, ark):
    number = github.open_issue(repo, *HARMLESS)
    github.comment(repo, number, "/ark diagnoze\n/ark frobnicate", author="maintainer")
    ark.settle()
    github.comment(repo, number, "/ark set stale-lok", author="maintainer")
    ark.settle()
    github.comment(repo, number, "/ark confirm", author="maintainer")
    ark.settle()
    command_hint, pattern_hint, nothing_to_confirm = bodies(github, repo, number)
    assert "/ark diagnose" in command_hint
    assert "stale-lock" in pattern_hint
    assert "/ark set" in nothing_to_confirm

    flooded = github.open_issue(repo, *HARMLESS)
    questions = [github.comment(repo, flooded, "/ark diagnose") for _ in range(9)]
    ark.settle()
    reactions = [repo.reactions.get(question["id"]) for question in questions]
    assert reactions == [{"eyes"}] * 5 + [{"confused"}] + [None] * 3


def test_verdicts_correct_comment_and_labels_and_survive(
    github, repo, ark_on_each_database, tmp_path
):
    ark = ark_on_each_database
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    github.comment(repo, number, "/ark dismiss", author="stranger")
    ark.settle()
    assert repo.labels(number) == ["hazard: state-lifecycle"]

    github.comment(repo, number, "/ark dismiss", author="triager")
    ark.settle()
    ark.kill()
    ark.start()
    github.edit_issue(repo, number)
    ark.settle()
    assert "dismissed" in bodies(github, repo, number)[0]
    assert repo.labels(number) == []

    github.comment(repo, number, "/ark set Poison-Message, stale-handle", author="maintainer")
    ark.settle()
    github.edit_issue(repo, number, body=ORPHANED_STATUS[1])
    ark.settle()
    diagnosis = bodies(github, repo, number)[0].lower()
    assert "poison message" in diagnosis
    assert "stale handle" in diagnosis
    assert "orphaned status" not in diagnosis
    assert repo.labels(number) == ["hazard: retry-storm", "hazard: idempotency-boundary"]

    wrong = github.open_issue(repo, *ORPHANED_STATUS)
    github.comment(repo, wrong, "/ark dismiss", author="maintainer")
    ark.settle()
    exported = ark.command("export").stdout
    assert [json.loads(line)["patterns"] for line in exported.splitlines()] == [
        ["poison-message", "stale-handle"],
        [],
    ]
    assert ark.command("export", repo.full_name, "-o", "verdicts.jsonl").returncode == 0
    assert len(read_labelled(tmp_path / "verdicts.jsonl")) == 2


def test_the_latest_verdict_stands_when_deliveries_cross(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    earlier = repo.add_comment(number, "/ark dismiss", author="maintainer")
    github.comment(repo, number, "/ark confirm", author="maintainer")
    ark.settle()
    late = github.payload(repo, "created", number, sender="maintainer", comment=earlier)
    github.deliver("issue_comment", late)
    ark.settle()
    assert repo.labels(number) == ["hazard: state-lifecycle"]


def test_a_confirmed_error_is_inherited_and_a_dismissed_report_held_back(github, repo, ark):
    error = "```\nQuorumSealError: ledger seal mismatch for shard 12 during tally adoption\n```"
    first = github.open_issue(repo, "Tally does not open", f"I get this:\n{error}")
    github.comment(repo, first, "/ark set latched-guard", author="maintainer")
    dismissed = github.open_issue(repo, *STALE_LOCK)
    github.comment(repo, dismissed, "/ark dismiss", author="maintainer")
    ark.settle()

    second = github.open_issue(repo, "Blank screen on Monday", error.replace("12", "7"))
    again = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    [inherited] = bodies(github, repo, second)
    assert "latched guard" in inherited.lower()
    assert "confirmed" in inherited
    assert bodies(github, repo, again) == []


def test_digest_on_request_is_for_maintainers(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    github.comment(repo, number, "/ark digest")
    github.comment(repo, number, "/ark digest", author="maintainer")
    github.comment(repo, number, "/ark digest 2026-W99", author="maintainer")
    ark.settle()
    _, refusal, digest, bad_week = bodies(github, repo, number)
    assert "triage" in refusal
    assert "stale lock" in digest.lower()
    assert "2026-W30" in bad_week
    assert github.ark_issues(repo) == []


def test_a_verdict_outlives_a_spell_of_404_and_needs_no_reaction(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    hidden = github.faults.fail("GET", f"/issues/{number}", status=404, times=0)
    reactions = github.faults.fail("POST", "/reactions", times=float("inf"))
    github.comment(repo, number, "/ark dismiss", author="maintainer")
    eventually(lambda: repo.labels(number) == [])
    reactions.times = 0
    ark.settle()
    for times in (float("inf"), 0):
        hidden.times = times
        github.edit_issue(repo, number)
        ark.settle()
    assert "dismissed" in bodies(github, repo, number)[0]

    github.comment(repo, number, "/ark confirm", author="maintainer")
    ark.settle()
    assert repo.labels(number) == ["hazard: state-lifecycle"]
