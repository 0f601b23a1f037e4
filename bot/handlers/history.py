"""A repository's past, a page a job, so that it resumes anywhere and never holds others up."""

import time

from bot.config.timing import MINUTE, Timing
from bot.github import errors
from bot.github.events import IssueEvent, PullEvent, RepositoryEvent
from bot.github.models import Issue
from bot.github.resolutions import resolutions
from bot.handlers.repositories import Repositories
from bot.handlers.routing import Router, place_of
from bot.index.syncing import Sync, sync_lock
from bot.jobs import kinds
from bot.jobs.access import Access
from bot.jobs.interruptions import Postponed
from bot.store.jobs import Job
from bot.store.locks import try_lock
from bot.store.store import Store

RESERVED_QUOTA = 0.25  # of an installation's hourly calls, for new issues
MAX_ROUNDS_FOR_A_CLOSING = 6  # about a day

router = Router()


@router.event("pull_request", "closed", "edited")
def on_pull_request(event: PullEvent, _timing: Timing) -> Job | None:
    return kinds.issue(place_of(event), event.number, "index") if event.merged else None


@router.event("repository", "renamed", "transferred", "unarchived", "publicized")
def on_repository_changed(event: RepositoryEvent, _timing: Timing) -> Job:
    return kinds.history(place_of(event))  # which starts by asking for the current name


@router.job("history")
def sync_page(
    job: Job, store: Store, sync: Sync, repositories: Repositories, access: Access
) -> None:
    quota = access.quota(job.installation_id)
    if quota and quota.remaining < quota.limit * RESERVED_QUOTA:
        raise Postponed(quota.resets_at, "the rest of the quota is for new issues")
    with try_lock(store.database, sync_lock(kinds.place_of(job).repository_id)) as free:
        if not free:
            raise Postponed(time.time() + MINUTE, "`ark backfill` is at work")
        try:
            repository = repositories.of(job)
            known = store.repositories.get(repository.id)
            if known is None or repository.config.mode == "off":
                return
            if sync.step(known, repository.github, repository.config).next_url:
                store.jobs.add(kinds.history(repository.place))
                return
            if not known.had_first_digest:
                store.jobs.add(kinds.first_digest(repository.place))
            if known.cited:  # in case that a webhook was lost
                store.jobs.add(kinds.citations(repository.place))
        except errors.Gone:
            pass  # the repository has its issues switched off
        except errors.NotFound:
            if store.absences.has_begun(kinds.place_of(job).repository_id):
                return  # the daily sync asks again
            store.jobs.add(kinds.installation(job.installation_id))
            raise


@router.job("closings")
def ask_about_closings(job: Job, store: Store, repositories: Repositories, timing: Timing) -> None:
    """Asks again how issues were closed, since GitHub did not say when they were indexed."""
    repository = repositories.of(job)
    issues = [
        Issue(number=number, node_id=node_id, title="", state="closed")
        for number, node_id in job.arguments["issues"]
    ]
    told = resolutions(repository.github, issues)
    for number, closing in told.items():
        store.cases.resolve(repository.id, number, closing.fixed_by, closing.duplicate_of)
    if len(told) < len(issues) and job.round < MAX_ROUNDS_FOR_A_CLOSING:
        raise Postponed(time.time() + timing.log_retry * 4**job.round, "GraphQL may answer later")


@router.event("issues", "deleted", "transferred")
def on_issue_gone(event: IssueEvent, _timing: Timing) -> Job:
    home, number = event.new_repository_id, event.new_number
    moved_to = (home, number) if home and number else None
    return kinds.issue_gone(place_of(event), event.issue.number, moved_to)


@router.job("issue-gone")
def forget_issue(job: Job, store: Store) -> None:
    here = (kinds.place_of(job).repository_id, job.arguments["number"])
    moved_to = job.arguments["moved_to"]
    if moved_to and (home := store.repositories.get(moved_to[0])):
        store.move_issue(here, (home.id, moved_to[1]))
        if home.installation_id:
            place = kinds.Place(home.installation_id, home.id, home.full_name)
            store.jobs.add(kinds.issue(place, moved_to[1], "refresh"))
    store.purge_issue(*here)
