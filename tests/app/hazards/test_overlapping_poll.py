from sqlalchemy import text

from bot.store.jobs import JobStore
from tests.app.reports import HARMLESS, STALE_LOCK
from tests.ark_process import EVERY_SECOND, eventually


def test_a_burst_of_edits_becomes_few_runs_and_the_last_one_counts(
    github, repo, ark_on_each_database
):
    ark = ark_on_each_database
    running = github.faults.hold("GET", r"/issues/\d+", commit=True)
    number = github.open_issue(repo, *HARMLESS)
    assert running.reached.wait(60)
    for n in range(50):
        github.edit_issue(repo, number, body=f"Draft {n}")
    github.edit_issue(repo, number, title=STALE_LOCK[0], body=STALE_LOCK[1])
    assert len(github.calls_to("GET", f"/issues/{number}")) == 1
    running.released.set()
    ark.settle()
    assert len(github.calls_to("GET", f"/issues/{number}")) == 2
    assert len(github.ark_comments(repo, number)) == 1


def test_a_slow_sweep_is_not_overlapped_by_any_replica(github, repo, postgres_url, new_ark):
    slow = github.faults.hold("GET", "/app/hook/deliveries")
    replicas = [new_ark(postgres_url, sweep=EVERY_SECOND).start() for _ in range(2)]
    assert slow.reached.wait(60)

    def sweeps(*states):
        return {job.id for job in replicas[0].jobs(*states) if job.kind == "deliveries"}

    backlog = eventually(lambda: len(waiting := sweeps("waiting")) >= 4 and waiting)
    assert len(github.calls_to("GET", "/app/hook/deliveries")) == 1
    slow.released.set()
    eventually(lambda: not backlog & sweeps("waiting", "queued"))
    ran = {entry["delivery"] for one in replicas for entry in one.logged("job ended")}
    assert len(backlog & ran) <= 1


def test_job_history_is_pruned(github, repo, database_url, new_ark):
    ark = new_ark(database_url, sweep=EVERY_SECOND, keep_deliveries=1, keep_workflows=1).start()
    number = github.open_issue(repo, *HARMLESS)
    guid = github.deliveries.pop()["guid"]
    eventually(lambda: github.calls_to("GET", f"/issues/{number}"))
    eventually(lambda: guid not in ark.stored())
    with ark.database.engine.connect() as connection:
        early = set(connection.scalars(text("SELECT id FROM jobs")))
    eventually(lambda: not JobStore(ark.database).known(early))
