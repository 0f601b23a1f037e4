import re

from bot.store.repositories import RepositoryStore
from bot.store.tables import absences
from tests.app.reports import STALE_LOCK
from tests.ark_process import eventually

TOKEN = "ghp_" + "Zq7" * 12
PASSWORD = "hunter2-Xk93jd"


def open_and_confirm(github, repo, word):
    number = github.open_issue(repo, f"{STALE_LOCK[0]} on {word}", f"{STALE_LOCK[1]} {word}.")
    github.comment(repo, number, "/ark confirm", author="maintainer")
    return number


def test_deleting_removing_and_uninstalling_purge(github, repo, database_url, start_ark):
    removed = github.add_repository("acme/removed")
    uninstalled = github.add_repository("leaver/project", installation=2)
    ark = start_ark(database_url)
    open_and_confirm(github, repo, "Keptword")
    deleted = open_and_confirm(github, repo, "Deletedword")
    open_and_confirm(github, removed, "Removedword")
    open_and_confirm(github, uninstalled, "Leaverword")
    ark.settle()
    traces = ("Deletedword", "Removedword", "acme/removed", "Leaverword", "leaver/project")
    assert all(trace in ark.stored() for trace in traces)

    late = [github.payload(one, "edited", 1) for one in (removed, uninstalled)]
    github.delete_issue(repo, deleted)
    github.remove_repository(removed)
    github.installation_event("deleted", 2)
    ark.settle()
    assert [trace for trace in traces if trace in ark.stored()] == []
    for file in ark.folder.glob("ark.db*"):
        assert file.is_dir() or not re.search(b"(Deleted|Removed|Leaver)word", file.read_bytes())

    for payload in late:
        github.deliver("issues", payload)
    ark.settle()
    stored = ark.stored()
    assert [trace for trace in traces if trace in stored] == []
    assert "Keptword" in stored


def test_removals_that_were_never_announced_are_purged_after_a_week(github, repo, start_ark):
    removed = github.add_repository("acme/removed")
    returning = github.add_repository("acme/returning")
    github.add_repository("leaver/project", installation=2)
    ark = start_ark()
    open_and_confirm(github, removed, "Removedword")
    ark.settle()
    removed.installation_id = returning.installation_id = None
    del github.installations[2]

    def kept_after(days):
        ark.kill()
        with ark.database.engine.begin() as connection:
            rows = connection.execute(absences.delete().returning(absences)).all()
            for repository_id, day in rows:
                connection.execute(absences.insert().values((repository_id, day - days)))
        ark.start().settle()
        return {known.full_name for known in RepositoryStore(ark.database).all()}

    # A month in which ARK was off confirms nothing.
    assert [len(kept_after(days)) for days in (0, 30, 1)] == [4] * 3
    returning.installation_id = 1
    assert len(kept_after(1)) == 4
    returning.installation_id = None
    assert kept_after(1) == {repo.full_name, returning.full_name}
    assert "Removedword" not in ark.stored()
    purged = {entry["repository"]: entry["verdicts"] for entry in ark.logged("purged")}
    assert purged == {"acme/removed": 1, "leaver/project": 0}


def test_a_passing_refusal_purges_nothing_and_loses_no_job(github, repo, ark):
    open_and_confirm(github, repo, "Keptword")
    ark.settle()
    github.tokens.clear()
    github.faults.fail("POST", "/access_tokens", status=404, times=4)
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 1
    assert "Keptword" in ark.command("export").stdout


def test_no_secret_reaches_the_database_the_log_or_a_comment(github, repo, ark_on_each_database):
    ark = ark_on_each_database
    line = f"stale lock file left by dead pid 412, token={TOKEN} db=postgres://u:{PASSWORD}@db/x"
    link = github.files.attach("daemon.log", f"ERROR {line}\n".encode() * 30)
    github.faults.fail("POST", "/labels", status=422, message=TOKEN)
    repo.config = f"mode: {TOKEN}"
    body = f"{STALE_LOCK[1]}\n```\n{line}\n```\n[daemon.log]({link})"
    number = github.open_issue(repo, f"{STALE_LOCK[0]} {TOKEN}", body)
    github.comment(repo, number, f"/ark diagnose\n{line}")
    github.comment(repo, number, "/ark confirm", author="maintainer")
    ark.settle()
    [notice] = eventually(lambda: github.ark_issues(repo))
    [comment] = github.ark_comments(repo, number)
    everything = "\n".join([ark.stored(), ark.log(), comment["body"], notice["body"]])
    key_line = github.private_key.splitlines()[1]
    for secret in (TOKEN, PASSWORD, github.secret, key_line, *github.tokens):
        assert secret.lower() not in everything.lower()


def test_a_deleted_repository_does_not_leak_into_one_that_takes_its_name(github, repo, ark):
    number = open_and_confirm(github, repo, "Privateword")
    ark.settle()
    late = github.payload(repo, "edited", number)
    del github.repos[repo.id]
    successor = github.add_repository(repo.full_name)
    successor.add_issue(*STALE_LOCK, created_at="2020-01-01T00:00:00Z")
    github.deliver("issues", late)
    eventually(lambda: ark.logged("out of reach"))
    assert successor.comments == {1: []}
    number = github.open_issue(successor, *STALE_LOCK)
    [comment] = eventually(lambda: github.ark_comments(successor, number))
    assert "Privateword" not in comment["body"]


def test_a_deletion_that_was_never_announced_is_purged_by_a_full_backfill(github, repo, ark):
    number = open_and_confirm(github, repo, "Deletedword")
    open_and_confirm(github, repo, "Keptword")
    ark.settle()
    github.webhook_url = None
    github.delete_issue(repo, number)
    assert ark.command("backfill", repo.full_name, "--again").returncode == 0
    assert ("Deletedword" in ark.stored(), "Keptword" in ark.stored()) == (False, True)
