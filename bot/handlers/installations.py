"""Which repositories ARK is installed on, and purging those where it no longer is."""

import time
from collections.abc import Mapping

import structlog

from bot.config.timing import DAY, Timing
from bot.github import errors
from bot.github.app import App, granted_repositories
from bot.github.events import InstallationEvent, RepositoryEvent
from bot.handlers.routing import Router
from bot.jobs import kinds
from bot.jobs.access import Access
from bot.jobs.kinds import Place
from bot.jobs.runner import TRIES_FOR_A_TOKEN
from bot.store.jobs import Job
from bot.store.repositories import KnownRepository
from bot.store.store import Store

# With no webhook that says so, a purge takes an absence of this many days, confirmed on most.
DAYS_ABSENT = 7
DAYS_CONFIRMED = 5

log = structlog.get_logger()
router = Router()


@router.event("installation", "created", "unsuspend", "new_permissions_accepted")
@router.event("installation_repositories", "added", "removed")
def on_installation_changed(event: InstallationEvent, _timing: Timing) -> Job:
    granted = (*(event.repositories or ()), *event.repositories_added)
    # What happened during a suspension was never delivered.
    resumed = event.action in ("unsuspend", "new_permissions_accepted")
    return kinds.installation(
        event.installation_id,
        added={repository.id: repository.full_name for repository in granted},
        removed=tuple(repository.id for repository in event.repositories_removed),
        resume=resumed,
        sync_all=resumed,
    )


@router.event("repository", "deleted")
def on_repository_deleted(event: RepositoryEvent, _timing: Timing) -> Job:
    return kinds.installation(event.installation_id, removed=(event.repository.id,))


@router.job("installation")
def update_installation(job: Job, store: Store, app: App, access: Access) -> None:
    installation_id, repositories = job.installation_id, store.repositories
    # First, since a purge needs no answer from GitHub.
    for known in repositories.of_installation(installation_id):
        if known.id in job.arguments["removed"]:
            _purge(store, known, "a webhook said that it was removed")
    if job.arguments["resume"]:
        store.installations.resume(installation_id)
        app.forget_token(installation_id)

    added: dict[int, str] = dict(job.arguments["added"])
    watched = {known.id: known for known in repositories.of_installation(installation_id)}
    try:
        granted = {one.id: one.full_name for one in granted_repositories(access.api(job))}
    except errors.NotFound:
        granted = {known.id: known.full_name for known in watched.values()} | added
    except errors.Uninstalled:
        if job.tries < TRIES_FOR_A_TOKEN:
            raise
        granted = {}
    store.absences.end(granted)
    for repository_id, full_name in granted.items():
        if job.arguments["sync_all"] or repository_id in added or repository_id not in watched:
            store.jobs.add(kinds.history(Place(installation_id, repository_id, full_name)))
        repositories.remember(repository_id, full_name, installation_id)
    for known in watched.values():
        if known.id not in granted and _is_withdrawn(app, known, granted):
            _note_absence(store, known)


@router.event("installation", "deleted")
def on_uninstalled(event: InstallationEvent, _timing: Timing) -> Job:
    return kinds.uninstall(event.installation_id)


@router.job("uninstall")
def uninstall(job: Job, store: Store, app: App) -> None:
    app.forget_token(job.installation_id)
    for known in store.repositories.of_installation(job.installation_id):
        _purge(store, known, "a webhook said that the App was uninstalled")
    store.installations.forget(job.installation_id)
    # Last, since this ends the job that is purging: a crash before it means another try.
    store.jobs.cancel_for_installation(job.installation_id)


@router.job("installations")
def sweep(_job: Job, store: Store, app: App) -> None:
    """Finds installations and removals whose webhooks never came, and syncs every index."""
    ids = {known.installation_id for known in store.repositories.all()}
    ids.update(one.id for one in app.installations())
    store.jobs.add(*(kinds.installation(one, sync_all=True) for one in ids if one))


def _note_absence(store: Store, known: KnownRepository) -> None:
    today = int(time.time() // DAY)
    days = store.absences.confirm(known.id, today)
    if today - min(days) > DAYS_ABSENT and len(days) >= DAYS_CONFIRMED:
        _purge(store, known, f"it was out of reach for {today - min(days)} days")
    else:
        log.warning("out of reach", repository=known.full_name, days=today - min(days))


def _purge(store: Store, known: KnownRepository, reason: str) -> None:
    store.jobs.add(kinds.purged(known.id))
    verdicts = store.purge_repository(known.id)
    log.warning("purged", repository=known.full_name, verdicts=verdicts, reason=reason)


def _is_withdrawn(app: App, known: KnownRepository, granted: Mapping[int, str]) -> bool:
    """A listing can skip an entry while it changes, so GitHub is asked a second way."""
    if known.full_name.lower() in map(str.lower, granted.values()):
        return True  # another repository has taken its name
    try:
        return app.installation_of(known.full_name).id != known.installation_id
    except errors.NotFound:
        return True
