"""Groups, related repositories and the first digest, from webhook to post."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from bot.store import tables
from bot.store.case_tables import cases
from bot.store.cases import CaseStore
from tests.app.reports import HARMLESS, ORPHANED_STATUS, STALE_LOCK
from tests.ark_process import eventually
from tests.classifiers.related.examples import ERROR

LAST_YEAR = datetime.now(UTC) - timedelta(days=365)
MOONBASE = (f"{STALE_LOCK[0]} on Moonbase", STALE_LOCK[1])
SHARDS = """
patterns:
  shard-drift:
    name: shard drift
    family: state-lifecycle
    signatures: ["E7731: shard map is behind"]
    check: Compare the map versions.
"""


def change(ark, table, **values):
    with ark.database.engine.begin() as connection:
        connection.execute(update(table).values(**values))


def published(github, repo):
    comments = (one for number in repo.issues for one in github.ark_comments(repo, number))
    return "\n".join(post["body"] for post in (*comments, *github.ark_issues(repo)))


def test_a_new_installation_gets_one_digest_about_its_backlog(github, repo, start_ark):
    numbers = [repo.add_issue(*STALE_LOCK, at=LAST_YEAR) for _ in range(3)]
    repo.add_issue(*ORPHANED_STATUS, at=LAST_YEAR)
    github.faults.fail("POST", "/issues", commit=True)
    ark = start_ark()
    eventually(lambda: github.ark_issues(repo))
    change(ark, tables.repositories, had_first_digest=False)  # as after a restore
    github.installation_event("created")
    ark.settle()

    [digest] = github.ark_issues(repo)
    assert "**3 open** of 3 reports" in digest["body"]
    assert ORPHANED_STATUS[0] in digest["body"]
    assert "/ark backlog" in digest["body"]
    assert not any(github.ark_comments(repo, number) or repo.labels(number) for number in numbers)

    github.comment(repo, digest["number"], "/ark backlog", author="maintainer")
    eventually(lambda: all(repo.labels(number) for number in numbers))


def test_an_empty_backlog_gets_no_digest_then_or_later(github, repo, start_ark):
    repo.add_issue(*HARMLESS, at=LAST_YEAR)
    ark = start_ark()
    github.open_issue(repo, *STALE_LOCK)
    github.installation_event("created")
    ark.settle()

    assert github.ark_issues(repo) == []


def test_indexing_again_adds_new_patterns_and_keeps_what_triage_knew(github, repo, ark):
    drifting = "Writes are refused", "```\nE7731: shard map is behind\n```"
    triaged, judged = (github.open_issue(repo, *drifting, at=LAST_YEAR) for _ in range(2))
    github.comment(repo, judged, f"It also says:\n```\nFATAL {ERROR}\n```")
    github.comment(repo, judged, "/ark set stale-lock", author="maintainer")
    untouched = repo.add_issue(*drifting, at=LAST_YEAR)
    ark.settle()
    ark.kill()
    change(ark, cases, terms_version=1, ties=None)
    change(ark, tables.threads, text_hash="of an older redaction")
    for number in repo.issues:
        repo.issues[number]["updated_at"] = LAST_YEAR.isoformat()
    repo.config = SHARDS
    github.calls.clear()
    ark.start().settle()

    store = CaseStore(ark.database)
    found = {number: case.patterns for number, case in store.get(repo.id, repo.issues).items()}
    assert found == {
        triaged: ("shard-drift",),
        judged: ("stale-lock",),
        untouched: ("shard-drift", "stale-lock"),
    }
    assert [group.count for group in store.history(repo.id).groups()] == [3]
    assert github.writes() == []
    heir = github.open_issue(repo, "Will not boot", f"```\nFATAL {ERROR}\n```")
    ark.settle()
    assert "stale lock" in github.ark_comments(repo, heir)[0]["body"]


def test_a_fix_that_graphql_did_not_tell_is_kept_and_asked_about_again(github, repo, start_ark):
    known, later = (repo.add_issue(*HARMLESS, at=LAST_YEAR) for _ in range(2))
    fix = repo.add_pull("Spell it right", at=LAST_YEAR)
    repo.close(known, fixed_by=fix)
    ark = start_ark(log_retry=0.3)

    def fixes():
        return [case.fixed_by for case in CaseStore(ark.database).get(repo.id, [1, 2]).values()]

    github.graphql_fails_for = {known, later}
    repo.close(later, fixed_by=fix)
    github.installation_event("created")
    eventually(lambda: any(job.kind == "closings" and job.round for job in ark.jobs("waiting")))
    assert fixes() == [fix, None]

    github.graphql_fails_for = set()
    eventually(lambda: fixes() == [fix, fix])


@pytest.fixture
def server(github, repo):
    repo.config = "related_repositories: [server, vault, stranger/tools]"
    server = github.add_repository(f"{repo.full_name.partition('/')[0]}/server")
    server.private, server.config = False, "digest: {enabled: false}"
    for _ in range(2):
        server.add_issue(*MOONBASE, at=LAST_YEAR)
    return server


def test_only_public_listed_repositories_of_the_installation_are_cited(
    github, repo, server, start_ark
):
    owner = repo.full_name.partition("/")[0]
    for name, installation, private in (
        (f"{owner}/vault", 1, True),
        (f"{owner}/unlisted", 1, False),
        ("stranger/tools", 2, False),
    ):
        other = github.add_repository(name, installation=installation)
        other.private = private
        other.add_issue(f"{STALE_LOCK[0]} on Mars", STALE_LOCK[1], at=LAST_YEAR)
    ark = start_ark()

    number = github.open_issue(repo, *STALE_LOCK)
    github.comment(repo, number, "/ark related", author="maintainer")
    ark.settle()

    text = published(github, repo)
    assert server.full_name in text
    assert "3 reports" in text
    assert not any(word in text for word in ("Mars", "vault", "unlisted", "stranger"))


@pytest.mark.parametrize("webhook", [True, False])
def test_what_was_cited_is_taken_back_when_a_repository_goes_private(
    github, repo, server, start_ark, webhook
):
    ark = start_ark()
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()  # or a command, in its own queue, may be answered first
    for command in ("related", "digest"):
        github.comment(repo, number, f"/ark {command}", author="maintainer")
    ark.settle()
    assert published(github, repo).count("Moonbase") >= 3

    if webhook:
        github.change_repository(server, "privatized")
    else:
        server.private = True
        later = github.open_issue(repo, *STALE_LOCK)
        ark.settle()
        assert "Moonbase" not in github.ark_comments(repo, later)[0]["body"]
        github.installation_event("created")
    ark.settle()

    assert not any(word in published(github, repo) for word in ("Moonbase", server.full_name))
    assert "stale lock" in github.ark_comments(repo, number)[0]["body"]
