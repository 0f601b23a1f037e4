"""`ark jobs`"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import one_line
from bot.errors import UserError

if TYPE_CHECKING:
    from bot.store.jobs import Job, JobStore

app = typer.Typer(help="List the jobs that were set aside, and try them again.")

Everything = Annotated[bool, typer.Option("--all", help="Also those that wait or run.")]
AsJson = Annotated[bool, typer.Option("--json", help="One JSON object a line.")]


@app.callback(invoke_without_command=True)
def _list_by_default(
    context: typer.Context, everything: Everything = False, as_json: AsJson = False
) -> None:
    if context.invoked_subcommand is None:
        list_jobs(everything, as_json)


@app.command("list")
def list_jobs(everything: Everything = False, as_json: AsJson = False) -> None:
    """List the jobs that were set aside."""
    with _job_store() as store:
        jobs = store.in_state("set-aside", *(("waiting", "queued") if everything else ()))
    for job in jobs:
        print(json.dumps(_facts(job)) if as_json else _describe(job))
    if not (jobs or as_json):
        print("No job is unfinished." if everything else "No job is set aside.")


@app.command()
def retry(
    ids: Annotated[list[str] | None, typer.Argument(help="As `ark jobs` lists them.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every job set aside.")] = False,
) -> None:
    """Give jobs that were set aside a fresh set of tries."""
    if not (ids or everything):
        raise UserError("Name the jobs to retry, or pass --all.")
    with _job_store() as store:
        set_aside = [job.id for job in store.in_state("set-aside")]
        if unknown := sorted(set(ids or ()) - set(set_aside)):
            raise UserError(f"Not among the jobs that were set aside: {', '.join(unknown)}")
        revived = sum(store.revive(job_id) for job_id in ids or set_aside)
    print(f"Queued again: {revived}.")


@contextmanager
def _job_store() -> Iterator["JobStore"]:
    from bot.cli.stored import existing_database
    from bot.store.jobs import JobStore

    with existing_database() as database:
        yield JobStore(database)


def _facts(job: "Job") -> dict[str, object]:
    return {
        "id": job.id,
        "state": job.state,
        "kind": job.kind,
        "repo": job.arguments.get("repository"),
        "number": job.arguments.get("number") or None,
        "tries": job.tries,
        "created_at": datetime.fromtimestamp(job.created_at, UTC).isoformat(timespec="seconds"),
        "error": job.error,
    }


def _describe(job: "Job") -> str:
    facts = _facts(job)
    about = "#".join(str(facts[key]) for key in ("repo", "number") if facts[key])
    line = f"{job.id}  {job.state}  {job.kind} {about}  tries: {job.tries}  {facts['created_at']}"
    return f"{line}\n    {one_line(job.error)}" if job.error else line
