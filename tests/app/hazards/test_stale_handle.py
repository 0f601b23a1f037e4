import pytest

from bot.store.cases import CaseStore
from tests.app.reports import HARMLESS, ORPHANED_STATUS, STALE_LOCK


def test_a_revoked_token_is_replaced_once_for_all_jobs(github, repo, ark):
    github.tokens.clear()
    github.calls.clear()
    numbers = [github.open_issue(repo, *STALE_LOCK) for _ in range(4)]
    ark.settle()
    assert [len(github.ark_comments(repo, number)) for number in numbers] == [1] * 4
    assert len(github.calls_to("POST", "/access_tokens")) == 1


def test_a_repository_renamed_just_before_the_post(github, repo, ark):
    post = github.faults.hold("POST", "/comments")
    number = github.open_issue(repo, *STALE_LOCK)
    assert post.reached.wait(60)
    github.rename(repo, "acme/portal", announce=False)
    post.released.set()
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 1


def test_a_renamed_repository_whose_old_name_is_reused(github, repo, ark):
    number = repo.add_issue(*STALE_LOCK)
    late = github.payload(repo, "opened", number)
    github.rename(repo, "acme/portal", announce=False)
    successor = github.add_repository("acme/gateway")
    successor.add_issue(*ORPHANED_STATUS)
    github.deliver("issues", late)
    ark.settle()
    assert "stale lock" in github.ark_comments(repo, number)[0]["body"].lower()
    assert successor.comments == {1: []}


@pytest.mark.parametrize("announced", [True, False])
def test_a_transferred_issue_keeps_its_comment_and_its_verdict(github, repo, start_ark, announced):
    target = github.add_repository("acme/core")
    target.add_issue(*HARMLESS)
    ark = start_ark()
    number = github.open_issue(repo, *STALE_LOCK)
    github.comment(repo, number, "/ark set latched-guard", author="maintainer")
    ark.settle()
    late_edit = github.payload(repo, "edited", number)
    webhook_url = github.webhook_url
    github.webhook_url = webhook_url if announced else None
    moved = github.transfer_issue(repo, number, target)
    github.webhook_url = webhook_url
    github.deliver("issues", late_edit)
    ark.settle()

    [comment] = github.ark_comments(target, moved)
    assert "latched guard" in comment["body"].lower()
    cases = CaseStore(ark.database)
    assert cases.get(repo.id, [number]) == {}
    assert cases.get(target.id, [moved])[moved].verdict == "confirmed"
    assert ark.jobs("waiting", "set-aside") == []
    github.edit_issue(target, moved)
    ark.settle()
    assert target.labels(moved) == ["hazard: state-lifecycle"]


def test_a_comment_that_is_deleted_during_its_edit_stays_deleted(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    edit = github.faults.hold("PATCH", r"/comments/\d+")
    github.edit_issue(repo, number, title=ORPHANED_STATUS[0], body=ORPHANED_STATUS[1])
    assert edit.reached.wait(60)
    repo.delete_comment(github.ark_comments(repo, number)[0]["id"])
    edit.released.set()
    ark.settle()
    assert github.ark_comments(repo, number) == []
    assert ark.jobs("waiting", "set-aside") == []
