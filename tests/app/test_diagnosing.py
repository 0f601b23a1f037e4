import gzip
import json

import httpx

from tests.app.reports import BARE, HARMLESS, ORPHANED_STATUS, STALE_LOCK, TELLING_LOG
from tests.ark_process import eventually


def test_ark_serve_from_delivery_to_comment_edit_and_command(github, repo, start_ark, tmp_path):
    ark = start_ark(timing=None)
    assert httpx.get(f"{ark.url}/healthz").status_code == 200
    assert (tmp_path / "ark.db").exists()

    link = github.files.attach("bot.log.gz", gzip.compress(TELLING_LOG))
    number = github.open_issue(repo, BARE[0], f"Log: [bot.log.gz]({link})")
    ark.settle()
    [comment] = github.ark_comments(repo, number)
    assert "poison message" in comment["body"].lower()
    assert "bot.log" in comment["body"]
    assert repo.labels(number) == ["hazard: retry-storm"]
    assert len(github.calls_to("POST", "/access_tokens")) == 1
    assert not any("Authorization" in call.headers for call in github.calls_to("GET", ".log.gz"))

    github.edit_issue(repo, number, title=STALE_LOCK[0], body=STALE_LOCK[1])
    ark.settle()
    assert github.ark_comments(repo, number) == [comment]
    assert "stale lock" in comment["body"].lower()
    assert "poison" not in comment["body"].lower()
    assert repo.labels(number) == ["hazard: state-lifecycle"]

    other = github.open_issue(repo, *HARMLESS)
    question = github.comment(repo, other, "/ark diagnose")
    ark.settle()
    [answer] = github.ark_comments(repo, other)
    assert "no known hazard" in answer["body"].lower()
    assert repo.reactions[question["id"]] == {"eyes"}
    assert ark.stop() == 0


def test_silent_without_a_likely_finding_and_within_five_calls(github, repo, ark):
    github.calls.clear()
    github.open_issue(repo, *HARMLESS)
    ark.settle()
    assert 0 < len(github.calls) <= 5
    assert github.writes() == []


def test_comment_is_left_alone_when_unchanged_then_retracted_then_restored(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    [comment] = github.ark_comments(repo, number)
    diagnosis = comment["body"]

    github.calls.clear()
    github.edit_issue(repo, number)
    ark.settle()
    assert github.calls_to("GET", f"/issues/{number}")
    assert github.writes() == []

    github.edit_issue(repo, number, title=HARMLESS[0], body=HARMLESS[1])
    ark.settle()
    assert "stale lock" not in comment["body"].lower()
    assert repo.labels(number) == []

    github.edit_issue(repo, number, title=STALE_LOCK[0], body=STALE_LOCK[1])
    ark.settle()
    assert [one["body"] for one in github.ark_comments(repo, number)] == [diagnosis]
    assert repo.labels(number) == ["hazard: state-lifecycle"]


def test_reads_the_reporters_comments_but_not_a_bystanders(github, repo, ark):
    number = github.open_issue(repo, "It stopped working")
    github.comment(repo, number, "\n".join(ORPHANED_STATUS), author="bystander")
    github.edit_issue(repo, number)
    ark.settle()
    assert github.ark_comments(repo, number) == []

    github.comment(repo, number, f"```\n{TELLING_LOG.decode()[:60_000]}\n```")
    ark.settle()
    [comment] = github.ark_comments(repo, number)
    assert "poison message" in comment["body"].lower()


def test_reads_gists_and_job_logs_and_names_what_it_could_not_read(github, repo, ark):
    repo.job_logs[77] = github.files.blob(TELLING_LOG)
    job = f"{github.url}/{repo.full_name}/actions/runs/5/job/77"
    from_job = github.open_issue(repo, BARE[0], f"See {job}")
    gist = github.files.gist({"bot.log": TELLING_LOG.decode()})
    from_gist = github.open_issue(repo, BARE[0], f"See {gist}")
    missing = f"{github.url}/user-attachments/files/999999/lost.log"
    unread = github.open_issue(repo, STALE_LOCK[0], f"{STALE_LOCK[1]}\n\n[lost.log]({missing})")
    ark.settle()
    for number in (from_job, from_gist):
        assert "poison message" in github.ark_comments(repo, number)[0]["body"].lower()
    assert "lost.log" in github.ark_comments(repo, unread)[0]["body"]


def test_bots_pull_requests_and_closed_or_locked_issues_get_no_comment(github, repo, ark):
    github.open_issue(repo, *STALE_LOCK, author="sentry[bot]")
    github.open_issue(repo, *STALE_LOCK, locked=True)
    github.open_issue(repo, *STALE_LOCK, state="closed")
    pull = github.merge_pull(repo, *STALE_LOCK)
    github.comment(repo, pull, "/ark diagnose", author="maintainer")
    ark.settle()
    assert github.writes() == []


def test_a_label_that_a_person_removed_stays_removed_and_theirs_is_kept(github, repo, ark):
    removed = github.open_issue(repo, *STALE_LOCK)
    theirs = github.open_issue(repo, *STALE_LOCK, labels=["hazard: state-lifecycle"])
    ark.settle()
    repo.set_labels(removed, [])
    for _ in range(2):
        github.edit_issue(repo, removed)
        ark.settle()
    github.edit_issue(repo, theirs, title=HARMLESS[0], body=HARMLESS[1])
    ark.settle()
    assert repo.labels(removed) == []
    assert repo.labels(theirs) == ["hazard: state-lifecycle"]


def test_logs_are_json_with_the_delivery_id_and_metrics_count(github, repo, ark):
    github.open_issue(repo, *STALE_LOCK)
    guid = next(one["guid"] for one in github.deliveries if one["event"] == "issues")
    ark.settle()
    eventually(lambda: any(entry["delivery"] == guid for entry in ark.logged("job ended")))
    assert all(json.loads(line)["level"] == "info" for line in ark.log().splitlines())
    assert httpx.get(f"{ark.url}/readyz").status_code == 200
    metrics = httpx.get(f"{ark.url}/metrics").text
    for sample in (
        'ark_deliveries_total{outcome="queued"}',
        'ark_findings_total{level="likely",pattern="stale-lock"} 1.0',
        'ark_github_calls_total{method="POST",status="201"}',
        'ark_queue_depth{queue="issues",state="waiting"} 0.0',
        'ark_queue_age_seconds{queue="issues",state="waiting"} 0.0',
        "ark_github_rate_limit_headroom 0.99",
    ):
        assert sample in metrics


def test_a_log_that_is_out_of_reach_is_tried_again_and_retracts_nothing(github, repo, start_ark):
    ark = start_ark(log_retry=0.05)
    link = github.files.attach("bot.log", TELLING_LOG)
    github.faults.fail("GET", "/user-attachments/.*", status=503)
    number = github.open_issue(repo, BARE[0], f"[bot.log]({link})")
    ark.settle()
    [comment] = github.ark_comments(repo, number)

    for status in (503, 404):
        github.faults.clear()
        github.faults.fail("GET", "/user-attachments/.*", status=status, times=float("inf"))
        github.comment(repo, number, "Any news?")
        ark.settle()
        assert "poison message" in comment["body"].lower()
        assert repo.labels(number) == ["hazard: retry-storm"]
