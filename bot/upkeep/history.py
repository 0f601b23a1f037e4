"""A repository's past, a page a job, so that it resumes anywhere and never holds others up."""

import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from bot.github import errors
from bot.github.models import Issue
from bot.indexing import Indexer, history_lock, is_indexed, text_hash
from bot.jobs import kinds
from bot.jobs.access import Access
from bot.jobs.interruptions import Postponed
from bot.store.jobs import Job
from bot.store.locks import try_lock
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from bot.timing import MINUTE
from bot.triage.visits import Visit, Visits

RESERVED_QUOTA = 0.25  # of an installation's hourly calls, for new issues
# An issue whose webhook was lost still gets its comment, unless it is older than this.
NEWS = timedelta(days=14)


class History:
    def __init__(self, store: Store, indexer: Indexer, visits: Visits, access: Access) -> None:
        self._store = store
        self._indexer = indexer
        self._visits = visits
        self._access = access

    def on_sync(self, job: Job) -> None:
        quota = self._access.quota(job.installation_id)
        if quota and quota.remaining < quota.limit * RESERVED_QUOTA:
            raise Postponed(quota.resets_at, "the rest of the quota is for new issues")
        repository_id = kinds.place_of(job).repository_id
        with try_lock(self._store.database, history_lock(repository_id)) as free:
            if not free:
                raise Postponed(time.time() + MINUTE, "`ark backfill` is at work")
            try:
                self._sync_page(self._visits.to_repository(job))
            except errors.Deleted:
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
        page = self._indexer.next_page(known, visit.github)
        self._indexer.index(visit.id, visit.github, visit.config, page.issues)
        self._store.jobs.add(*self._missed(visit, known, page.issues))
        self._indexer.advance(visit.id, page)
        if page.next_url:
            self._store.jobs.add(kinds.history(visit.place))

    def _missed(
        self, visit: Visit, known: KnownRepository, issues: Sequence[Issue]
    ) -> Iterator[Job]:
        """Triage for what was opened or edited while no webhook arrived."""
        now = datetime.now(UTC)
        news_since = max(known.watched_since or now, now - NEWS)
        threads = self._store.threads.get(visit.id, [issue.number for issue in issues])
        for issue in issues:
            if issue.pull_request or not is_indexed(issue):
                continue
            thread = threads.get(issue.number)
            if thread and thread.text_hash == text_hash(issue):
                continue
            if issue.created_at and issue.created_at >= news_since and not issue.user.is_bot:
                yield kinds.issue(visit.place, issue.number, "speak", issue.id)
            elif thread:
                yield kinds.issue(visit.place, issue.number, "refresh", issue.id)
