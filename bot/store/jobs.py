"""The record of all work: what waits, what runs, what is done and what was set aside.

Finished rows stay for a while without their arguments, so that a redelivery is recognised.
"""

import secrets
import time
import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import ColumnElement, Engine, and_, delete, exists, func, or_, select, update
from sqlalchemy.exc import IntegrityError

from bot.store.database import Database
from bot.store.tables import installations, jobs

State = Literal["waiting", "queued", "done", "set-aside"]  # "queued" means that it runs
FINISHED: dict[str, Any] = {"state": "done", "arguments": {}, "error": None}


def _new_ticket() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Job:
    kind: str
    lane: str  # jobs of one lane never run at the same time
    queue: str
    installation_id: int = 0  # 0 for work of the App as a whole
    repository_id: int | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)  # ids and names, never text
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    state: State = "waiting"
    created_at: float = field(default_factory=time.time)
    due_at: float = field(default_factory=time.time)
    round: int = 0
    tries: int = 0
    # Good for one run. It changes when the job waits again, which ends any earlier run's rights.
    ticket: str = field(default_factory=_new_ticket)
    handed_over: bool = False  # whether the engine has this ticket
    error: str | None = None


@dataclass(frozen=True)
class Backlog:
    queue: str
    state: str
    jobs: int
    oldest: float


class JobStore:
    def __init__(self, database: Database) -> None:
        self._engine = database.engine
        self._durable_engine = database.durable_engine
        self._insert = database.insert(jobs)

    def add(self, *new: Job) -> None:
        """A job whose id is known already is left as it is."""
        self._add(self._engine, new)

    def add_durably(self, job: Job) -> None:
        """Like `add`, and on the disk by the time it returns."""
        self._add(self._durable_engine, [job])

    def rewrite_durably(self, job: Job) -> None:
        upsert = self._insert.on_conflict_do_update(index_elements=["id"], set_=vars(job))
        with self._durable_engine.begin() as connection:
            connection.execute(upsert.values(vars(job)))

    def known(self, ids: Collection[str]) -> set[str]:
        with self._engine.connect() as connection:
            return set(connection.scalars(select(jobs.c.id).where(jobs.c.id.in_(ids))))

    def lanes_with(self, kind: str, lanes: Collection[str]) -> set[str]:
        query = select(jobs.c.lane).where(jobs.c.lane.in_(lanes), jobs.c.kind == kind)
        with self._engine.connect() as connection:
            return set(connection.scalars(query))

    def in_state(self, *states: State) -> list[Job]:
        query = select(jobs).where(jobs.c.state.in_(states)).order_by(jobs.c.due_at)
        with self._engine.connect() as connection:
            return [Job(**row._asdict()) for row in connection.execute(query)]

    def to_hand_over(self, limit: int, *, unpausable: str) -> list[Job]:
        """The jobs that the engine lacks, each repository's first one first.

        One that waits for another of its lane is held back. So is one of a paused installation,
        except in the queue `unpausable`.
        """
        other = jobs.alias()
        earlier = and_(other.c.queue == jobs.c.queue, other.c.due_at < jobs.c.due_at)
        ahead = [
            exists().where(other.c.lane == jobs.c.lane, which)
            for which in (other.c.state == "queued", and_(other.c.state == "waiting", earlier))
        ]
        paused = select(installations.c.id).where(installations.c.paused_until > time.time())
        place_in_line = func.row_number().over(
            partition_by=(jobs.c.queue, jobs.c.repository_id),
            order_by=(jobs.c.due_at, jobs.c.created_at),
        )
        query = (
            select(jobs)
            .where(jobs.c.state == "waiting", ~jobs.c.handed_over, ~or_(*ahead))
            .where(or_(jobs.c.queue == unpausable, jobs.c.installation_id.not_in(paused)))
            .order_by(place_in_line, jobs.c.due_at)
            .limit(limit)
        )
        with self._engine.connect() as connection:
            return [Job(**row._asdict()) for row in connection.execute(query)]

    def mark_handed_over(self, handed: Sequence[Job]) -> None:
        self._change(_holding([(job.id, job.ticket) for job in handed]), {"handed_over": True})

    def start(self, job_id: str, ticket: str) -> Job | None:
        """Takes the job up, and ends the idle ones that ask for the same. None if it cannot run.

        The try is counted now, so that a job that kills its process is set aside too.
        """
        take = update(jobs).where(_holding([(job_id, ticket)])).returning(jobs)
        try:
            with self._engine.begin() as connection:
                row = connection.execute(
                    take.values(state="queued", tries=jobs.c.tries + 1, handed_over=True)
                ).first()
                if row is None:
                    return None
                job = Job(**row._asdict())
                idle = and_(
                    jobs.c.lane == job.lane,
                    jobs.c.state.in_(("waiting", "set-aside")),
                    jobs.c.kind == job.kind,
                    jobs.c.installation_id == job.installation_id,
                )
                others = select(jobs.c.id, jobs.c.arguments).where(idle).limit(5000)
                same = [o.id for o in connection.execute(others) if o.arguments == job.arguments]
                if same:
                    merge = update(jobs).where(idle, jobs.c.id.in_(same))
                    connection.execute(merge.values(FINISHED))
                return job
        except IntegrityError:  # its lane is busy
            self.release([(job_id, ticket)])
            return None

    def still_runs(self, job: Job) -> bool:
        with self._engine.connect() as connection:
            return connection.scalar(select(jobs.c.id).where(_same_run(job))) is not None

    def finish(self, job: Job) -> None:
        self._change(_same_run(job), FINISHED)

    def postpone(self, job: Job, until: float) -> None:
        """Waiting for something else is not the job's failure, so the try is given back."""
        changes = {"due_at": until, "tries": job.tries - 1, "round": job.round}
        self._change(_same_run(job), _waiting_again() | changes)

    def retry_later(self, job: Job, until: float, error: str) -> None:
        changes = {"due_at": until, "error": error, "round": job.round + 1}
        self._change(_same_run(job), _waiting_again() | changes)

    def set_aside(self, job: Job, error: str) -> None:
        self._change(_same_run(job), {"state": "set-aside", "error": error})

    def release(self, runs: Collection[tuple[str, str]]) -> int:
        """For runs that will never say how they ended. Each is a job's id and ticket."""
        return self._change(_holding(runs), _waiting_again())

    def revive(self, job_id: str, tries: int = 0) -> int:
        set_aside = and_(jobs.c.id == job_id, jobs.c.state == "set-aside")
        return self._change(set_aside, _waiting_again() | {"due_at": time.time(), "tries": tries})

    def cancel_for_repository(self, repository_id: int) -> None:
        self._change(and_(jobs.c.repository_id == repository_id, jobs.c.state != "done"), FINISHED)

    def cancel_for_installation(self, installation_id: int) -> None:
        theirs = jobs.c.installation_id == installation_id
        self._change(and_(theirs, jobs.c.state != "done"), FINISHED)

    def prune(self, before: float) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(jobs).where(jobs.c.state == "done", jobs.c.due_at < before))

    def backlog(self) -> list[Backlog]:
        query = (
            select(jobs.c.queue, jobs.c.state, func.count(), func.min(jobs.c.created_at))
            .where(jobs.c.state.in_(("waiting", "queued", "set-aside")))
            .group_by(jobs.c.queue, jobs.c.state)
        )
        with self._engine.connect() as connection:
            return [Backlog(*row) for row in connection.execute(query)]

    def _add(self, engine: Engine, new: Sequence[Job]) -> None:
        # Sorted, so that replicas that add the same ids cannot deadlock.
        if rows := [vars(job) for job in sorted(new, key=lambda job: job.id)]:
            with engine.begin() as connection:
                connection.execute(self._insert.on_conflict_do_nothing(), rows)

    def _change(self, which: ColumnElement[bool], values: Mapping[str, Any]) -> int:
        with self._engine.begin() as connection:
            return connection.execute(update(jobs).where(which).values(dict(values))).rowcount


def _holding(runs: Collection[tuple[str, str]]) -> ColumnElement[bool]:
    return and_(
        jobs.c.id.in_([job_id for job_id, _ in runs]),
        jobs.c.ticket.in_([ticket for _, ticket in runs]),
        jobs.c.state.not_in(("done", "set-aside")),
    )


def _same_run(job: Job) -> ColumnElement[bool]:
    return _holding([(job.id, job.ticket)])


def _waiting_again() -> dict[str, Any]:
    return {"state": "waiting", "ticket": _new_ticket(), "handed_over": False}
