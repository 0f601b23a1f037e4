"""The digest: when it is due, what goes into it, and posting it once."""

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
from bot.handlers.conversation import issues_of_ark
from bot.handlers.posting import Poster
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.routing import Router
from bot.index.neighbours import history_of
from bot.index.syncing import indexing_method
from bot.jobs import kinds
from bot.jobs.interruptions import Postponed
from bot.store.jobs import Job
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from classifiers.digest.figures import Digest, Feedback, build_digest
from classifiers.digest.week import Week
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

    def build(self, repository: ConfiguredRepository, week: Week, backlog: bool = False) -> Digest:
        config, store = repository.config, self._store
        start, end = week.start(config.digest.zone), week.end(config.digest.zone)
        cases = {case.number: case for case in store.cases.hazards(repository.id)}
        returned = {case.recurrence_of for case in cases.values() if case.recurrence_of}
        cases |= store.cases.get(repository.id, returned)
        feedback = None if backlog else self._feedback(repository, start, end)
        return build_digest(
            list(cases.values()),
            history_of(store, repository.id, repository.github, config).groups(),
            week,
            config.digest.zone,
            opened=store.cases.count_opened(repository.id, start, end),
            taxonomy=config.taxonomy,
            ignored=config.ignore_patterns,
            feedback=feedback,
            is_backlog=backlog,
        )

    def render(
        self, repository: ConfiguredRepository, digest: Digest, language: Language
    ) -> tuple[str, str]:
        tracker = Tracker(repository.place.full_name, self._web_url)
        return render_digest(digest, tracker=tracker, language=language)

    def post(self, repository: ConfiguredRepository, week: Week, backlog: bool = False) -> None:
        marker = markers.digest_of("backlog" if backlog else week)
        posted = self._poster.find_issue(repository, marker)
        if posted is None:
            digest = self.build(repository, week, backlog)
            if digest.is_empty:
                return
            title, body = self.render(repository, digest, repository.language)
            posted = self._poster.open_issue(repository, marker, title, body)
        for issue in list(issues_of_ark(repository, "open")):
            if markers.is_digest(markers.marker_of(issue.body)) and issue.number < posted.number:
                repository.github.edit_issue(issue.number, state="closed")

    def _feedback(
        self, repository: ConfiguredRepository, start: datetime, end: datetime
    ) -> Feedback:
        verdicts = self._store.verdicts.count(repository.id, start, end)
        up = down = 0
        for comment_id in self._store.posts.results(
            repository.id, markers.DIAGNOSIS, start, end, MAX_COMMENTS_POLLED
        ):
            with suppress(errors.NotFound, errors.Moved):
                comment = repository.github.comment(comment_id)
                up, down = up + comment.thumbs_up, down + comment.thumbs_down
        return Feedback(verdicts.get("confirmed", 0), verdicts.get("dismissed", 0), up, down)


@router.job("digests")
def queue_due_digests(_job: Job, store: Store) -> None:
    now = datetime.now(UTC)
    for known in store.repositories.all():
        if not known.installation_id:
            continue
        config = stored_config(known)
        place = kinds.Place(known.installation_id, known.id, known.full_name)
        if weeks := list(due_weeks(known, config.digest, now)):
            store.jobs.add(kinds.digest(place, weeks[-1]))
        if (
            known.synced_at
            and config.mode != "off"
            and known.indexing_with != indexing_method(config)
        ):
            # After an upgrade or a new pattern. The id keeps a failing one from piling up.
            store.jobs.add(replace(kinds.history(place), id=f"reindex:{known.id}:{now:%F %H}"))


@router.job("first-digest")
def post_first_digest(job: Job, store: Store, repositories: Repositories, digests: Digests) -> None:
    repository = repositories.of(job)
    known, schedule = store.repositories.get(repository.id), repository.config.digest
    if known is None or known.had_first_digest or repository.config.mode == "off":
        return
    with suppress(errors.Gone):  # the repository has its issues switched off
        # A weekly digest shows that ARK was here before, with a database that is gone.
        own = issues_of_ark(repository)
        earlier = {markers.marker_of(issue.body) for issue in own} - {markers.digest_of("backlog")}
        if schedule.enabled and not any(map(markers.is_digest, earlier)):
            week = Week.containing(datetime.now(UTC), schedule.zone)
            digests.post(repository, week, backlog=True)
    store.repositories.update(repository.id, had_first_digest=True)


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
