"""The record of all work: what waits, what runs, what is done and what was set aside.

A job goes waiting -> queued -> done or set-aside, and back to waiting for each new round. Finished
rows stay for a while without their arguments, so that a redelivery is recognised.
"""

import json
import random
import time
import uuid
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, and_, delete, func, select, update

from bot.store.database import Database
from bot.store.tables import installations, jobs

State = Literal["waiting", "queued", "done", "set-aside"]
ROWS_PER_INSERT = 500
FINISHED: dict[str, Any] = {"state": "done", "arguments": {}, "error": None, "runner": None}


@dataclass(frozen=True)
class Job:
    kind: str
    lane: str  # jobs of one lane never run at the same time
    queue: str
    installation_id: int = 0  # 0 for work of the App as a whole
    repository_id: int | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)  # ids and names, never text
    # Not uuid4, whose system call every delivery would pay for, only to put its GUID here.
    id: str = field(default_factory=lambda: f"{random.getrandbits(128):032x}")
    state: State = "waiting"
    created_at: float = field(default_factory=time.time)
    due_at: float = field(default_factory=time.time)
    round: int = 0
    tries: int = 0
    runner: str | None = None  # changes whenever a process takes the job up
    error: str | None = None


@dataclass(frozen=True)
class Backlog:
    queue: str
    state: str
    jobs: int
    oldest: float


_COLUMNS = [column.name for column in fields(Job)]


class JobStore:
    def __init__(self, database: Database) -> None:
        self._engine = database.engine
        self._acknowledging_engine = database.acknowledging_engine

    def add(self, *new: Job) -> None:
        """A job whose id is known already is left as it is."""
        with self._engine.begin() as connection:
            _insert(connection, new)

    def add_durably(self, *new: Job) -> None:
        """Like `add`, and on the disk by the time it returns."""
        with self._acknowledging_engine.connect() as connection:
            _insert(connection, new)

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
            return [_job(row) for row in connection.execute(query)]

    def queues_with_due_work(self) -> set[str]:
        with self._engine.connect() as connection:
            return set(connection.scalars(select(jobs.c.queue).where(_due()).distinct()))

    def claim_due(self, queue: str, *, total: int, each: int, obey_pauses: bool) -> list[Job]:
        """Marks due jobs as queued: at most `total` in all and `each` for an installation."""
        in_queue = jobs.c.queue == queue
        with self._engine.connect() as connection:
            queued = connection.execute(
                select(jobs.c.queue, jobs.c.installation_id, jobs.c.lane).where(
                    jobs.c.state == "queued"
                )
            ).all()
            load = Counter(row.installation_id for row in queued if row.queue == queue)
            busy_lanes = {row.lane for row in queued}
            waiting = set(
                connection.scalars(
                    select(jobs.c.installation_id).where(_due(), in_queue).distinct()
                )
            )
            if obey_pauses:
                paused = installations.c.paused_until > time.time()
                waiting -= set(connection.scalars(select(installations.c.id).where(paused)))
            chosen: list[str] = []
            for installation in sorted(waiting, key=lambda one: (load[one], random.random())):
                room = min(each - load[installation], total - load.total() - len(chosen))
                if room > 0:
                    theirs = and_(in_queue, jobs.c.installation_id == installation)
                    chosen += _first_of_each_lane(connection, theirs, busy_lanes, room)
        if not chosen:
            return []
        claim = update(jobs).where(jobs.c.id.in_(chosen), _due()).values(state="queued")
        with self._engine.begin() as connection:
            claimed = [_job(row) for row in connection.execute(claim.returning(jobs))]
        return sorted(claimed, key=lambda job: job.due_at)

    def start(self, job_id: str, round_: int) -> Job | None:
        """Takes the job up, and with it every waiting twin. None if that round is over.

        The try is counted now, so that a job that kills its process is set aside too.
        """
        take = (
            update(jobs)
            .where(jobs.c.id == job_id, jobs.c.round == round_, jobs.c.state == "queued")
            .values(runner=uuid.uuid4().hex, tries=jobs.c.tries + 1)
        )
        with self._engine.begin() as connection:
            row = connection.execute(take.returning(jobs)).first()
            if row is None:
                return None
            job = _job(row)
            idle = and_(
                jobs.c.lane == job.lane,
                jobs.c.state.in_(("waiting", "set-aside")),
                jobs.c.kind == job.kind,
                jobs.c.installation_id == job.installation_id,
            )
            others = connection.execute(select(jobs.c.id, jobs.c.arguments).where(idle).limit(5000))
            if twins := [other.id for other in others if other.arguments == job.arguments]:
                connection.execute(update(jobs).where(idle, jobs.c.id.in_(twins)).values(FINISHED))
            return job

    def still_runs(self, job: Job) -> bool:
        with self._engine.connect() as connection:
            return connection.scalar(select(jobs.c.id).where(_same_run(job))) is not None

    def finish(self, job: Job) -> None:
        self._change(_same_run(job), FINISHED)

    def postpone(self, job: Job, until: float) -> None:
        """Waiting for something else is not the job's failure, so the try is given back."""
        self._change(_same_run(job), _next_round(until) | {"tries": job.tries - 1})

    def retry_later(self, job: Job, until: float, error: str) -> None:
        self._change(_same_run(job), _next_round(until) | {"error": error})

    def set_aside(self, job: Job, error: str) -> None:
        self._change(_same_run(job), {"state": "set-aside", "error": error, "runner": None})

    def release(self, job: Job) -> None:
        """For a job whose run ended without saying how."""
        self._change(_same_run(job), _next_round(time.time()))

    def revive(self, job_id: str, tries: int = 0) -> int:
        set_aside = and_(jobs.c.id == job_id, jobs.c.state == "set-aside")
        return self._change(set_aside, _next_round(time.time()) | {"tries": tries})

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

    def _change(self, which: ColumnElement[bool], values: Mapping[str, Any]) -> int:
        with self._engine.begin() as connection:
            return connection.execute(update(jobs).where(which).values(dict(values))).rowcount


def _insert(connection: Connection, new: Sequence[Job]) -> None:
    """Many rows in one plain statement: this is most of what acknowledging a delivery costs."""
    placeholder = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    row = f"({', '.join([placeholder] * len(_COLUMNS))})"
    # Sorted, so that replicas that add the same ids cannot deadlock.
    ordered = sorted(new, key=lambda job: job.id)
    for start in range(0, len(ordered), ROWS_PER_INSERT):
        batch = ordered[start : start + ROWS_PER_INSERT]
        records = (vars(job) | {"arguments": json.dumps(job.arguments)} for job in batch)
        connection.exec_driver_sql(
            f"INSERT INTO jobs ({', '.join(_COLUMNS)}) VALUES {', '.join([row] * len(batch))} "
            "ON CONFLICT DO NOTHING",
            tuple(record[name] for record in records for name in _COLUMNS),
        )


def _first_of_each_lane(
    connection: Connection, which: ColumnElement[bool], busy_lanes: set[str], room: int
) -> list[str]:
    candidates = connection.execute(
        select(jobs.c.id, jobs.c.lane)
        .where(_due(), which, jobs.c.lane.not_in(busy_lanes))
        .order_by(jobs.c.due_at)
        .limit(room * 10)
    )
    first: dict[str, str] = {}
    for candidate in candidates:
        first.setdefault(candidate.lane, candidate.id)
    return list(first.values())[:room]


def _due() -> ColumnElement[bool]:
    return and_(jobs.c.state == "waiting", jobs.c.due_at <= time.time())


def _same_run(job: Job) -> ColumnElement[bool]:
    return and_(
        jobs.c.id == job.id,
        jobs.c.state == "queued",
        jobs.c.round == job.round,
        jobs.c.runner == job.runner,
    )


def _next_round(due_at: float) -> dict[str, Any]:
    return {"state": "waiting", "round": jobs.c.round + 1, "due_at": due_at, "runner": None}


def _job(row: Row[Any]) -> Job:
    return Job(**{name: getattr(row, name) for name in _COLUMNS})
