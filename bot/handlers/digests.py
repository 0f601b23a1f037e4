"""The weekly digest: when it is due, what goes into it, and posting it once."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from bot.config.repository import DigestConfig
from bot.config.settings import Settings
from bot.config.timing import DAY, Timing
from bot.github import errors, markers
from bot.handlers.configuration import stored_config
from bot.handlers.posting import Poster
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.routing import Router
from bot.jobs import kinds
from bot.jobs.interruptions import Postponed
from bot.store.jobs import Job
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from classifiers.digest.figures import Digest, Record, Week, build_digest
from classifiers.values import Language, Tracker
from templates.digest import render_digest

MAX_LATE_WEEKS = 4
MAX_COMMENTS_POLLED = 200  # reactions have no webhook, so each costs a call

router = Router()


def due_at(week: Week, schedule: DigestConfig) -> datetime:
    """The chosen day and hour, by the wall clock, of the week after."""
    monday = week.end(schedule.zone).astimezone(schedule.zone)
    return monday + timedelta(days=schedule.weekday, hours=schedule.hour)


def due_weeks(known: KnownRepository, schedule: DigestConfig, now: datetime) -> Iterator[Week]:
    """Oldest first: those that fell due under ARK's watch and were not dealt with."""
    last_done = Week.parse(known.digest_week) if known.digest_week else None
    this_week = Week.containing(now, schedule.zone)
    for week in (this_week.shifted(-back) for back in range(MAX_LATE_WEEKS, 0, -1)):
        watched = known.watched_since and known.watched_since <= due_at(week, schedule) <= now
        if watched and (last_done is None or week > last_done):
            yield week


class Digests:
    def __init__(self, store: Store, poster: Poster, settings: Settings) -> None:
        self._store = store
        self._poster = poster
        self._web_url = settings.github_web_url

    def build(self, repository: ConfiguredRepository, week: Week) -> Digest:
        zone, store = repository.config.digest.zone, self._store
        start, end = week.start(zone), week.end(zone)
        cases = {case.number: case for case in store.cases.hazards(repository.id)}
        returned = {case.recurrence_of for case in cases.values() if case.recurrence_of}
        cases |= store.cases.get(repository.id, returned)
        ignored = repository.config.ignore_patterns
        counted = [
            case
            if case.verdict
            else replace(
                case,
                patterns=tuple(one for one in case.patterns if one not in ignored),
                possible=tuple(one for one in case.possible if one not in ignored),
            )
            for case in cases.values()
        ]
        opened = store.cases.count_opened(repository.id, start, end)
        return build_digest(
            counted, week, zone, opened=opened, record=self._record(repository, start, end)
        )

    def render(
        self, repository: ConfiguredRepository, digest: Digest, language: Language
    ) -> tuple[str, str]:
        tracker = Tracker(repository.place.full_name, self._web_url)
        return render_digest(digest, tracker=tracker, language=language)

    def post(self, repository: ConfiguredRepository, week: Week) -> None:
        marker = markers.digest_of(week)
        posted = self._poster.find_issue(repository, marker)
        if posted is None:
            digest = self.build(repository, week)
            if digest.is_empty:
                return
            title, body = self.render(repository, digest, repository.language)
            posted = self._poster.open_issue(repository, marker, title, body)
        for issue in list(repository.github.issues_by(repository.login, state="open")):
            if markers.is_digest(markers.marker_of(issue.body)) and issue.number < posted.number:
                repository.github.edit_issue(issue.number, state="closed")

    def _record(self, repository: ConfiguredRepository, start: datetime, end: datetime) -> Record:
        verdicts = self._store.verdicts.count(repository.id, start, end)
        up = down = 0
        for comment_id in self._store.posts.results(
            repository.id, markers.DIAGNOSIS, start, end, MAX_COMMENTS_POLLED
        ):
            with suppress(errors.NotFound, errors.Moved):
                comment = repository.github.comment(comment_id)
                up, down = up + comment.thumbs_up, down + comment.thumbs_down
        return Record(verdicts.get("confirmed", 0), verdicts.get("dismissed", 0), up, down)


@router.job("digests")
def queue_due_digests(_job: Job, store: Store) -> None:
    now = datetime.now(UTC)
    for known in store.repositories.all():
        weeks = list(due_weeks(known, stored_config(known).digest, now))
        if weeks and known.installation_id:
            place = kinds.Place(known.installation_id, known.id, known.full_name)
            store.jobs.add(kinds.digest(place, weeks[-1]))


@router.job("digest")
def post_due_digests(
    job: Job, store: Store, repositories: Repositories, digests: Digests, timing: Timing
) -> None:
    week = Week.parse(job.arguments["week"])
    _wait_for_index(job, week, store, timing)
    repository = repositories.of(job)
    schedule, now = repository.config.digest, datetime.now(UTC)
    if due_at(week, schedule) > now:
        raise Postponed(due_at(week, schedule).timestamp(), "the schedule has changed")
    known = store.repositories.get(repository.id)
    for due in due_weeks(known, schedule, now) if known else ():
        if schedule.enabled and repository.config.mode != "off":
            with suppress(errors.Gone):  # the repository has its issues switched off
                digests.post(repository, due)
        store.repositories.update(repository.id, digest_week=str(due))


def _wait_for_index(job: Job, week: Week, store: Store, timing: Timing) -> None:
    """After downtime the week's issues may not be indexed yet. Waits a day at most."""
    place = kinds.place_of(job)
    known = store.repositories.get(place.repository_id)
    if known is None or time.time() > job.created_at + DAY:
        return
    config = stored_config(known)
    is_current = known.synced_at and known.synced_at >= week.end(config.digest.zone)
    if config.mode != "off" and not is_current:
        store.jobs.add(replace(kinds.history(place), id=f"history-for-{job.id}"))
        waited = time.time() - job.created_at
        raise Postponed(time.time() + timing.first_retry + waited / 4, "index is behind")
