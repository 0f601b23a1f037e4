"""A repository's past, a page a job, so that it resumes anywhere and never holds others up."""

import time

from bot.config.timing import MINUTE
from bot.github import errors
from bot.handlers.visits import Visit, Visits
from bot.index.syncing import Sync, sync_lock
from bot.jobs import kinds
from bot.jobs.access import Access
from bot.jobs.interruptions import Postponed
from bot.store.jobs import Job
from bot.store.locks import try_lock
from bot.store.store import Store

RESERVED_QUOTA = 0.25  # of an installation's hourly calls, for new issues


class History:
    def __init__(self, store: Store, sync: Sync, visits: Visits, access: Access) -> None:
        self._store = store
        self._sync = sync
        self._visits = visits
        self._access = access

    def on_sync(self, job: Job) -> None:
        quota = self._access.quota(job.installation_id)
        if quota and quota.remaining < quota.limit * RESERVED_QUOTA:
            raise Postponed(quota.resets_at, "the rest of the quota is for new issues")
        repository_id = kinds.place_of(job).repository_id
        with try_lock(self._store.database, sync_lock(repository_id)) as free:
            if not free:
                raise Postponed(time.time() + MINUTE, "`ark backfill` is at work")
            try:
                self._sync_page(self._visits.to_repository(job))
            except errors.Gone:
                pass  # the repository has its issues switched off
            except errors.NotFound:
                self._store.jobs.add(kinds.installation(job.installation_id))
                raise

    def on_issue_gone(self, job: Job) -> None:
        here = (kinds.place_of(job).repository_id, job.arguments["number"])
        moved_to = job.arguments["moved_to"]
        if moved_to and (home := self._store.repositories.get(moved_to[0])):
            self._store.move_issue(here, (home.id, moved_to[1]))
            if home.installation_id:
                place = kinds.Place(home.installation_id, home.id, home.full_name)
                self._store.jobs.add(kinds.issue(place, moved_to[1], "refresh"))
        self._store.purge_issue(*here)

    def _sync_page(self, visit: Visit) -> None:
        known = self._store.repositories.get(visit.id)
        if known is None or visit.config.mode == "off":
            return
        if self._sync.step(known, visit.github, visit.config).next_url:
            self._store.jobs.add(kinds.history(visit.place))
