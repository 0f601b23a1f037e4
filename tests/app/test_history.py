import re
import time
from datetime import UTC, datetime, timedelta

from bot.store.cases import CaseStore
from tests.app.reports import HARMLESS, ORPHANED_STATUS, STALE_LOCK
from tests.ark_process import eventually

LAST_YEAR = datetime.now(UTC) - timedelta(days=365)
TOPICS = ("theme", "export", "search", "login", "upload", "chart", "printing")


def add_past(repo, count):
    for n in range(count):
        topic = TOPICS[n % len(TOPICS)]
        repo.add_issue(f"Wish {n} about the {topic}", f"Variant {n} of the {topic}.", at=LAST_YEAR)


def indexed(ark, repo):
    return CaseStore(ark.database).get(repo.id, range(1, len(repo.comments) + 1))


def test_installation_indexes_the_past_silently_and_later_links_the_fix(
    github, ark_on_each_database
):
    ark, repo = ark_on_each_database, github.add_repository("acme/old", installation=2)
    repo.config = "digest: {enabled: false}"
    add_past(repo, 120)
    original = repo.add_issue(*STALE_LOCK, at=LAST_YEAR)
    fix = repo.add_pull("Use an OS lock for the daemon", at=LAST_YEAR)
    rejected = repo.add_pull("Rewrite it all", merged=False, at=LAST_YEAR)
    repo.close(original, fixed_by=fix, at=LAST_YEAR)
    duplicate = repo.add_issue(*STALE_LOCK, at=LAST_YEAR)
    repo.close(duplicate, duplicate_of=original, at=LAST_YEAR)
    foreign = repo.add_issue(*HARMLESS, at=LAST_YEAR)
    repo.close(foreign, fixed_by=("other/project", 5), at=LAST_YEAR)
    repo.add_issue(*ORPHANED_STATUS, at=LAST_YEAR)
    github.installation_event("created", 2)
    ark.settle()

    assert github.writes() == []
    cases = indexed(ark, repo)
    assert set(cases) == set(repo.issues) - {rejected}
    assert (cases[original].fixed_by, cases[original].patterns) == (fix, ("stale-lock",))
    assert (cases[duplicate].duplicate_of, cases[foreign].fixed_by) == (original, None)
    assert cases[fix].kind == "pull"

    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    [comment] = github.ark_comments(repo, number)
    cited = {int(found) for found in re.findall(r"(?:#|issue |request )(\d+)", comment["body"])}
    assert {original, fix} <= cited
    assert duplicate not in cited
    assert "come back" in comment["body"]


def test_nothing_is_cited_from_another_repository_and_no_link_leaves_a_backlink(github, repo, ark):
    private = github.add_repository("acme/secret-plans")
    add_past(private, 40)
    github.open_issue(private, f"{STALE_LOCK[0]} on Moonbase", STALE_LOCK[1])
    github.open_issue(repo, f"{STALE_LOCK[0]} on Windows", STALE_LOCK[1])
    ark.settle()
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    body = github.ark_comments(repo, number)[0]["body"]
    assert "on Windows" in body
    assert "Moonbase" not in body
    assert "secret-plans" not in body
    outside_code = re.sub(r"(`+).*?\1", "", body, flags=re.DOTALL)
    assert not re.search(r"#\d|//github\.com|127\.0\.0\.1", outside_code)


def test_edits_closings_merges_and_deletions_keep_the_index_true(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    gone = github.open_issue(repo, *HARMLESS)
    ark.settle()
    github.edit_issue(repo, number, title="Stale PID file blocks the start")
    fix = github.merge_pull(repo, "Check the start time of the PID's process")
    github.close_issue(repo, number, fixed_by=fix)
    github.delete_issue(repo, gone)
    ark.settle()
    cases = indexed(ark, repo)
    assert set(cases) == {number, fix}
    assert cases[number].title == "Stale PID file blocks the start"
    assert (cases[number].state, cases[number].fixed_by) == ("closed", fix)

    repo.update(number, state="open", state_reason="reopened")
    github.deliver("issues", github.payload(repo, "reopened", number))
    ark.settle()
    reopened = indexed(ark, repo)[number]
    assert (reopened.state, reopened.fixed_by) == ("open", None)


def test_a_fix_that_came_after_the_report_is_no_recurrence(github, repo, ark):
    first, second = (github.open_issue(repo, *STALE_LOCK, at=LAST_YEAR) for _ in range(2))
    github.close_issue(repo, first, fixed_by=github.merge_pull(repo, "Use an OS lock"))
    ark.settle()
    github.edit_issue(repo, second)
    ark.settle()
    body = github.ark_comments(repo, second)[0]["body"]
    assert "fixed by" in body
    assert "come back" not in body


def test_a_stuck_backfill_delays_no_issue_overlaps_nothing_and_resumes(github, repo, new_ark):
    add_past(repo, 250)
    first_page = github.faults.hold("GET", "/issues")
    ark = new_ark().start()
    first_page.reached.wait(60)
    second_page = github.faults.hold("GET", "/issues")
    first_page.released.set()
    second_page.reached.wait(60)

    github.installation_event("created")
    number = github.open_issue(repo, *STALE_LOCK)
    eventually(lambda: github.ark_comments(repo, number))
    by_hand = ark.command("backfill", repo.full_name)
    assert (by_hand.returncode, "being indexed already" in by_hand.stderr) == (2, True)
    assert len(github.calls_to("GET", "/issues")) == 2

    ark.kill()
    github.calls.clear()
    ark.start().settle()
    assert github.calls_to("GET", "/issues")[0].query["after"] == "100"
    assert len(indexed(ark, repo)) == 251


def test_backfill_leaves_the_last_quarter_of_the_quota_to_new_issues(github, repo, new_ark):
    add_past(repo, 150)
    installation = github.installations[1]
    installation.quota, installation.quota_reset = 1000, time.time() + 3000
    ark = new_ark().start()
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert github.ark_comments(repo, number)
    assert len(indexed(ark, repo)) < 150
    assert all(job.due_at > time.time() + 2000 for job in ark.jobs("waiting"))


def test_backfill_by_hand_shows_progress_waits_out_a_limit_and_resumes(github, repo, new_ark):
    add_past(repo, 150)
    ark = new_ark()
    github.faults.fail("GET", "/issues", status=429, headers={"Retry-After": "1"})
    result = ark.command("backfill", repo.full_name)
    assert result.returncode == 0, result.stderr
    assert "Waiting 1 s" in result.stderr
    assert "Read 100" in result.stderr
    assert len(indexed(ark, repo)) == 150
    assert github.writes() == []
    assert "read: 0" in ark.command("backfill", repo.full_name).stdout
    assert "read: 150" in ark.command("backfill", repo.full_name, "--again").stdout
    assert "Not found" in ark.command("backfill", "acme/nowhere").stderr


def test_an_older_enterprise_server_still_tells_the_fix(github, repo, start_ark):
    github.unknown_graphql_fields = ["duplicateOf"]
    number, fix = repo.add_issue(*STALE_LOCK, at=LAST_YEAR), repo.add_pull("Fix", at=LAST_YEAR)
    repo.close(number, fixed_by=fix)
    assert indexed(start_ark(), repo)[number].fixed_by == fix


def test_a_page_that_always_fails_does_not_start_the_pass_over(github, repo, new_ark):
    add_past(repo, 150)
    first_page = github.faults.hold("GET", "/issues")
    github.faults.fail("GET", "/issues", status=422, times=float("inf"))
    first_page.released.set()
    ark = new_ark(first_retry=0.0005).start()
    eventually(lambda: ark.jobs("set-aside"))
    assert ["after" in call.query for call in github.calls_to("GET", "/issues")].count(False) == 1
