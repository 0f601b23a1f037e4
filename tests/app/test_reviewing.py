from tests.app.reports import HARMLESS, STALE_LOCK
from tests.ark_process import eventually
from tests.scripted_reviewer import Reply, ScriptedReviewer, picks

TOKEN = "ghp_" + "Zq7" * 12
OTHER_OPINION = picks(("orphaned-status", "The stale lock file was left behind by the crash."))


def test_candidates_and_questions_are_reviewed_unless_the_repository_opts_out(
    github, repo, start_ark
):
    repo.add_issue(*STALE_LOCK, created_at="2020-01-01T00:00:00Z")
    with ScriptedReviewer(OTHER_OPINION) as reviewer:
        ark = start_ark(settings=reviewer.environment)
        harmless = github.open_issue(repo, *HARMLESS)
        ark.settle()
        assert reviewer.requests == []  # neither history nor an unlikely report

        number = github.open_issue(repo, STALE_LOCK[0], f"{STALE_LOCK[1]} I ran it with {TOKEN}")
        ark.settle()
        github.edit_issue(repo, number)
        ark.settle()
        [request] = reviewer.requests
        assert TOKEN not in request.report
        body = github.ark_comments(repo, number)[0]["body"].lower()
        assert "orphaned status" in body
        assert "reviewer" in body

        github.comment(repo, harmless, "/ark diagnose")
        ark.settle()
        assert len(reviewer.requests) == 2

        repo.config = "reviewer: false"
        private = github.open_issue(repo, *STALE_LOCK)
        github.comment(repo, private, "/ark diagnose")
        ark.settle()
        assert len(reviewer.requests) == 2
        assert "stale lock" in github.ark_comments(repo, private)[0]["body"].lower()


def test_an_outage_of_the_reviewer_falls_back_and_does_not_latch(github, repo, start_ark):
    with ScriptedReviewer(Reply(status=503)) as reviewer:
        ark = start_ark(settings=reviewer.environment)
        numbers = [github.open_issue(repo, f"{STALE_LOCK[0]} {n}", STALE_LOCK[1]) for n in "ABCD"]
        ark.settle()
        comments = [github.ark_comments(repo, number)[0] for number in numbers]
        assert all("stale lock" in comment["body"].lower() for comment in comments)

        def reviewed_after_an_edit():
            github.edit_issue(repo, numbers[0])
            ark.settle()
            return "orphaned status" in comments[0]["body"].lower()

        reviewer.reply = OTHER_OPINION
        assert eventually(reviewed_after_an_edit)
