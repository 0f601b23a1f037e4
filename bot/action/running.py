"""One run: the App's handlers wired to a workflow's token, and the jobs that its event asks for."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from pydantic import ValidationError

from bot.action import sweeping
from bot.action.cache import cached_store, prepare_for_saving
from bot.action.connection import WorkflowConnection
from bot.action.outcome import Outcome
from bot.action.recalling import (
    NamedRepositories,
    RecallingCommands,
    RecallingPlanner,
    RecallingTriage,
    Recent,
)
from bot.action.workflow import Workflow, append
from bot.action.working import Worker
from bot.analysis.examination import Examiner
from bot.config.repository import Config
from bot.config.timing import MINUTE, Timing
from bot.errors import UserError
from bot.github import errors
from bot.github.commands import parse_commands
from bot.github.connection import PAGE_SIZE
from bot.github.events import CommentEvent
from bot.github.models import RepositoryName
from bot.github.repository import Repository
from bot.handlers.commands import Commands
from bot.handlers.configuration import stored_config
from bot.handlers.planning import Planner
from bot.handlers.posting import Poster
from bot.handlers.repositories import Repositories
from bot.handlers.routes import IN_A_REPOSITORY
from bot.handlers.routing import Router
from bot.handlers.triage import Triage
from bot.index.syncing import Sync
from bot.jobs import kinds
from bot.jobs.access import Access
from bot.store.jobs import Job
from bot.store.store import Store

# A run is paid by the minute, so it waits less than the App. The next sweep fetches a log again.
TIMING = Timing(edit_pause=0, first_retry=1, post_settles=10, log_retry=5 * MINUTE)
INDEXING = ("sweep", "history", "thread")
DIGESTS = ("digests", "digest", "first-digest")
VARIANTS = {
    Repositories: NamedRepositories,
    Planner: RecallingPlanner,
    Commands: RecallingCommands,
    Sync: sweeping.SweepingSync,
}

WriteReport = Callable[[Config], None]


def run(workflow: Workflow, write_report: WriteReport, timing: Timing | None = None) -> bool:
    """Returns whether it succeeded."""
    timing = timing or TIMING
    with closing(WorkflowConnection(workflow)) as connection:
        outcome = Outcome(workflow, connection)
        try:
            _run(workflow, connection, outcome, write_report, timing)
        except (errors.GitHubError, UserError) as error:
            outcome.failures.append(error)
        return outcome.publish()


def _run(
    workflow: Workflow,
    connection: WorkflowConnection,
    outcome: Outcome,
    write_report: WriteReport,
    timing: Timing,
) -> None:
    if not (workflow.is_sweep or IN_A_REPOSITORY.takes(workflow.event, _action(workflow))):
        return
    place = _place(workflow, connection)
    job = None if workflow.is_sweep else _job(workflow, place, timing)
    if not workflow.is_sweep and job is None:
        return
    with cached_store(workflow, outcome.warnings) as store:
        timing = replace(timing, write_gap=0) if workflow.dry_run else timing
        this_run = _Run(workflow, place, store, connection, timing)
        outcome.left = this_run.take_event(job) if job else this_run.sweep()
        outcome.failures += this_run.worker.failures.values()
        outcome.likely = this_run.triage.likely
        outcome.known = store.repositories.get(place.repository_id)
        outcome.indexed = store.cases.numbers(place.repository_id)
        if workflow.is_sweep and not workflow.dry_run:
            prepare_for_saving(store, timing)
            append("GITHUB_OUTPUT", "save=true")
        if workflow.event == "workflow_dispatch" and outcome.known:
            # The report reads the tracker once more: a page of issues, and how they were closed.
            if this_run.worker.spare_calls() < 2 * max(outcome.indexed, default=0) / PAGE_SIZE:
                outcome.warnings.append("Too little of the hour's quota is left for the report.")
                return
            try:
                write_report(stored_config(outcome.known))
                append("GITHUB_OUTPUT", "report=true")
                outcome.has_report = True
            except UserError as error:
                outcome.warnings.append(f"There is no health report. {error}")


class _Run:
    def __init__(
        self,
        workflow: Workflow,
        place: kinds.Place,
        store: Store,
        connection: WorkflowConnection,
        timing: Timing,
    ) -> None:
        self._workflow, self._place, self._store = workflow, place, store
        self._github = Repository(connection.installation(), place.full_name)
        store.repositories.remember(place.repository_id, place.full_name, place.installation_id)
        store.installations.forget(place.installation_id)  # an earlier run's pause
        access, poster, recent = Access(connection, store, timing), Poster(store, timing), Recent()
        access.former_logins = workflow.app_logins
        examiner = Examiner.from_settings(workflow.settings, store.database)
        self.triage = RecallingTriage(store, poster, workflow, connection, recent)
        services = (workflow, workflow.settings, timing, store, examiner, access, poster, recent)
        given = {type(service): service for service in services} | {Triage: self.triage}
        handlers = Router(IN_A_REPOSITORY, sweeping.router).job_handlers(given, VARIANTS)
        if workflow.dry_run:
            handlers["tidy"] = lambda job: None
        self.worker = Worker(handlers, store, timing, access, connection, place.installation_id)

    def take_event(self, job: Job) -> list[Job]:
        """The event's job and those that follow from it. Returns what is left of them."""
        if job.kind == "command" and self._needs_whole_index():
            self._store.jobs.add(kinds.sweep(self._place))
            self.worker.work(_starts_nothing, spares_quota=True)
        started = time.time()
        self._store.jobs.add(replace(job, created_at=started))

        def follows(one: Job) -> bool:
            return one.created_at >= started and one.queue != kinds.HISTORY.name

        self.worker.work(follows)
        return list(filter(follows, self.worker.waiting()))

    def sweep(self) -> list[Job]:
        """Returns what the next sweep will carry on with."""
        jobs, worker, place = self._store.jobs, self.worker, self._place
        jobs.add(kinds.sweep(place))
        worker.work(lambda job: job.kind not in DIGESTS, spares_quota=True)
        if not any(job.kind in INDEXING for job in worker.waiting()):
            known = self._store.repositories.get(place.repository_id)
            if known and stored_config(known).mode != "off":
                jobs.add(kinds.roll_call(place), kinds.app_work("digests"))
            if known and not known.config_problems:
                jobs.add(kinds.config_notice(place))  # another run may have opened one
            worker.work(lambda job: True, spares_quota=True)
        return worker.waiting()

    def _needs_whole_index(self) -> bool:
        event = CommentEvent.model_validate(_payload(self._workflow, self._place))
        names = {command.name for command in parse_commands(event.comment.body)}
        with suppress(errors.GitHubError):  # the command's own job will meet it again
            if names & {"digest", "backlog"}:
                return self._github.may_triage(event.comment.user.login)
        return False


def _starts_nothing(job: Job) -> bool:
    return job.kind in INDEXING or job.arguments.get("reach") == "refresh"


def _action(workflow: Workflow) -> object:
    return workflow.payload.get("action")


def _place(workflow: Workflow, connection: WorkflowConnection) -> kinds.Place:
    """The token is good for one repository, which so stands for the installation too."""
    try:
        found = RepositoryName.model_validate(workflow.payload.get("repository"))
    except ValidationError:  # a schedule's payload need not name it
        found = Repository(connection.installation(), workflow.full_name).identity()
    return kinds.Place(found.id, found.id, workflow.full_name)


def _payload(workflow: Workflow, place: kinds.Place) -> dict[str, object]:
    """As a webhook would have it."""
    return workflow.payload | {
        "installation": {"id": place.installation_id},
        "repository": {"id": place.repository_id, "full_name": place.full_name},
    }


def _job(workflow: Workflow, place: kinds.Place, timing: Timing) -> Job | None:
    try:
        job = IN_A_REPOSITORY.job_for(workflow.event, _payload(workflow, place), timing)
    except ValidationError:
        raise UserError("GITHUB_EVENT_PATH does not hold that event's payload.") from None
    return job if job and job.state == "waiting" else None
