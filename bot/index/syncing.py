"""One step through a repository's issues, for the App's own sync and for `ark backfill` alike."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from bot.config.repository import Config
from bot.github import errors
from bot.github.commands import may_hold_command
from bot.github.models import Issue
from bot.github.repository import IssuePage, Repository
from bot.index.indexing import Indexer, is_indexed, text_hash
from bot.jobs import kinds
from bot.store.jobs import Job
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from bot.store.threads import Thread
from classifiers.related.fingerprint import VERSION

# Allows for GitHub's clock, and for a change that a listing did not show yet.
OVERLAP = timedelta(minutes=5)
CURSOR_LIFE = timedelta(days=1)
# An issue whose webhook was lost still gets its comment, unless it is older than this.
NEWS = timedelta(days=14)


def sync_lock(repository_id: int) -> str:
    return f"history-{repository_id}"


def indexing_method(config: Config) -> list[str]:
    """What an index depends on besides the issues. A stored format."""
    related = (f"related {name.lower()}" for name in config.related_repositories)
    return sorted({f"fingerprint {VERSION}", *config.taxonomy, *related})


def _has_changed(issue: Issue, since: datetime | None) -> bool:
    return not (since and issue.updated_at and issue.updated_at < since)


class Sync:
    def __init__(self, store: Store, indexer: Indexer) -> None:
        self._store = store
        self._indexer = indexer

    def step(self, known: KnownRepository, github: Repository, config: Config) -> IssuePage:
        """Indexes the next hundred issues that changed since the last complete pass.

        After a change of method it takes all issues, and the old index serves meanwhile.
        """
        now, method = datetime.now(UTC), indexing_method(config)
        if known.indexing_with != method:
            known = replace(known, sync_cursor=None, sync_started_at=None)
        started_at = known.sync_started_at or now
        changed_since = known.synced_at - OVERLAP if known.synced_at else None
        since = changed_since if known.indexed_with == method else None
        try:
            page = github.issue_page(known.sync_cursor, since=since)
        except (errors.Moved, errors.NotFound, errors.Invalid) as error:
            # Starting over mends an old cursor. A fresh one would fail again at the same page.
            is_old = isinstance(error, errors.Moved) or now - started_at > CURSOR_LIFE
            if known.sync_cursor is None or not is_old:
                raise
            page, started_at = github.issue_page(None, since=since), now
        new_patterns = set(method) - set(known.indexed_with or method)
        self._indexer.index(known.id, github, config, page.issues, new_patterns)
        if known.installation_id and config.mode != "off":
            place = kinds.Place(known.installation_id, known.id, github.full_name)
            news_since = max(known.watched_since or now, now - NEWS)
            changed = [one for one in page.issues if _has_changed(one, changed_since)]
            self._store.jobs.add(*self._missed(place, changed, news_since))
            self._store.jobs.add(*self._unheard(place, github, config, changed))
        self._store.repositories.update(
            known.id,
            sync_cursor=page.next_url,
            sync_started_at=started_at if page.next_url else None,
            synced_at=known.synced_at if page.next_url else started_at,
            indexing_with=method,
            indexed_with=known.indexed_with if page.next_url else method,
        )
        return page

    def _missed(
        self, place: kinds.Place, issues: Sequence[Issue], news_since: datetime
    ) -> Iterator[Job]:
        """Triage for what was opened or edited while no webhook arrived."""
        threads = self._store.threads.get(place.repository_id, [issue.number for issue in issues])
        for issue in issues:
            if issue.pull_request or not is_indexed(issue):
                continue
            thread = threads.get(issue.number)
            if thread and thread.text_hash == text_hash(issue):
                continue
            if issue.created_at and issue.created_at >= news_since and not issue.user.is_bot:
                yield kinds.issue(place, issue.number, "speak", issue.id)
            elif thread:
                yield kinds.issue(place, issue.number, "refresh", issue.id)

    def _unheard(
        self, place: kinds.Place, github: Repository, config: Config, issues: Sequence[Issue]
    ) -> Iterator[Job]:
        """Triage for verdicts that the database lacks, sought only where they change a count."""
        discussed = {
            one.number: one for one in issues if one.comment_count != 0 and not one.pull_request
        }
        threads = self._store.threads.get(place.repository_id, discussed)
        for number, case in self._store.cases.get(place.repository_id, discussed).items():
            issue, heard = discussed[number], threads.get(number, Thread()).heard_through
            if case.patterns or config.has_hazard_label(issue.label_names):
                with suppress(errors.NotFound, errors.Moved):
                    said = (one for one in github.comments(number) if not one.user.is_bot)
                    if any(one.id > heard and may_hold_command(one.body) for one in said):
                        yield kinds.issue(place, number, "refresh", issue.id)
