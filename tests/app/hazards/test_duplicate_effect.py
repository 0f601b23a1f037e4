from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.app.reports import HARMLESS, STALE_LOCK
from tests.ark_process import eventually


def test_redeliveries_and_concurrent_events(github, repo, ark_on_each_database):
    ark = ark_on_each_database
    number = github.open_issue(repo, *STALE_LOCK)
    opened = next(one for one in github.deliveries if one["event"] == "issues")
    reopened = github.payload(repo, "reopened", number)
    with ThreadPoolExecutor(8) as pool:
        for _ in range(8):
            pool.submit(github.redeliver, opened)
            pool.submit(github.deliver, "issues", reopened)
            pool.submit(github.edit_issue, repo, number)
    ark.settle()
    assert len(github.calls_to("POST", "/comments")) == 1

    github.comment(repo, number, "/ark help", author="stranger")
    ark.settle()
    github.calls.clear()
    for delivery in list(github.deliveries):
        assert github.redeliver(delivery) == 202
    ark.settle()
    assert github.calls == []


@pytest.mark.parametrize("committed", [True, False])
def test_a_502_from_the_post(github, repo, ark, committed):
    github.faults.fail("POST", "/comments", commit=committed)
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 1
    assert len(github.calls_to("POST", "/comments")) == (1 if committed else 2)
    assert repo.labels(number) == ["hazard: state-lifecycle"]

    github.faults.fail("POST", "/comments", commit=committed)
    github.comment(repo, number, "/ark help")
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 2


def test_kill_after_the_post_was_committed(github, repo, ark_on_each_database):
    ark = ark_on_each_database
    post = github.faults.hold("POST", "/comments", commit=True)
    number = github.open_issue(repo, *STALE_LOCK)
    assert post.reached.wait(60)
    ark.kill()
    ark.start().settle()
    assert len(github.calls_to("POST", "/comments")) == 1
    assert repo.labels(number) == ["hazard: state-lifecycle"]


def test_a_dead_process_post_that_lands_in_time_is_waited_for(github, repo, start_ark):
    ark = start_ark(post_settles=600)
    post = github.faults.hold("POST", "/comments")
    number = github.open_issue(repo, *STALE_LOCK)
    assert post.reached.wait(60)
    ark.kill()
    ark.start().settle()
    assert github.ark_comments(repo, number) == []
    post.released.set()
    eventually(lambda: github.ark_comments(repo, number))
    github.edit_issue(repo, number)
    ark.settle()
    assert len(github.calls_to("POST", "/comments")) == 1


def test_a_dead_process_post_that_lands_too_late_is_removed(github, repo, ark):
    post = github.faults.hold("POST", "/comments")
    number = github.open_issue(repo, *STALE_LOCK)
    assert post.reached.wait(60)
    ark.kill()
    ark.start().settle()
    [kept] = github.ark_comments(repo, number)
    post.released.set()
    eventually(lambda: github.calls_to("DELETE"))
    ark.settle()
    assert github.ark_comments(repo, number) == [kept]


def test_a_copied_marker_does_not_make_a_comment_arks(github, repo, ark):
    number = github.open_issue(repo, *HARMLESS)
    forged = "<!-- ark:diagnosis -->\nNot from ARK."
    copies = [github.comment(repo, number, forged, author=who) for who in ("eve", "other[bot]")]
    github.edit_issue(repo, number, title=STALE_LOCK[0], body=STALE_LOCK[1])
    ark.settle()
    assert repo.comments[number] == [*copies, *github.ark_comments(repo, number)]
    assert [copy["body"] for copy in copies] == [forged, forged]
    assert len(repo.comments[number]) == 3
