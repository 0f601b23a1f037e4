"""A scheduled run goes over all that changed. Whatever other runs did or missed, it learns here."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from bot.config.repository import Config
from bot.github import errors, markers
from bot.github.commands import parse_commands
from bot.github.connection import PAGE_SIZE
from bot.github.models import Issue
from bot.github.repository import IssuePage, Repository
from bot.handlers.conversation import WORKFLOWS, issues_of_ark, read_conversation
from bot.handlers.digests import due_weeks
from bot.handlers.history import RESERVED_QUOTA
from bot.handlers.repositories import Repositories
from bot.handlers.routing import Router
from bot.index.indexing import is_indexed
from bot.index.syncing import NEWS, OVERLAP, Sync
from bot.jobs import kinds
from bot.jobs.access import Access
from bot.store.jobs import Job
from bot.store.posts import Post, PostKey
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from classifiers.digest.week import Week

# With no sign of an earlier run, older issues are history and get no comment.
FIRST_LOOK_BACK = timedelta(days=1)
ROLL_CALL_EVERY = timedelta(days=1)
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)

router = Router()


@router.job("sweep")
def start_sweep(job: Job, store: Store, repositories: Repositories) -> None:
    """With an empty database, ARK's oldest digest tells since when it has been here."""
    repository = repositories.of(job)
    known = store.repositories.get(repository.id)
    if known and not known.indexing_with:
        now, opened = datetime.now(UTC), []
        with suppress(errors.NotFound, errors.Invalid):
            own = issues_of_ark(repository)
            opened = [one.created_at for one in own if one.created_at and _is_digest(one)]
        first_seen = min([now, *opened])
        store.repositories.update(known.id, watched_since=min(first_seen, now - FIRST_LOOK_BACK))
        ever = replace(known, watched_since=LONG_AGO)
        if before := list(due_weeks(ever, repository.config.digest, first_seen)):
            store.repositories.update(known.id, digest_week=str(before[-1]))
    store.jobs.add(kinds.history(repository.place))


class SweepingSync(Sync):
    """Also has each changed thread read: what other runs did there is not in this database."""

    def step(self, known: KnownRepository, github: Repository, config: Config) -> IssuePage:
        page = super().step(known, github, config)
        now = datetime.now(UTC)
        swept = known.synced_at - OVERLAP if known.synced_at else None
        news_since = max(known.watched_since or now, now - NEWS, swept or LONG_AGO)
        place = kinds.Place(known.installation_id or 0, known.id, github.full_name)
        for issue in page.issues:
            has_comments = issue.comment_count != 0 and not issue.pull_request
            if has_comments and (issue.updated_at or now) >= (swept or news_since):
                self._store.jobs.add(kinds.thread(place, issue.number, issue.id, news_since))
            self._note_digest(known.id, issue)
        return page

    def _note_digest(self, repository_id: int, issue: Issue) -> None:
        """One that the App posted, under a login that nobody told the Action."""
        note, known = markers.note_of(issue.body), self._store.repositories.get(repository_id)
        is_by_an_app = issue.user.is_bot and issue.user.login != WORKFLOWS
        if known and is_by_an_app and _is_digest(issue) and note and note.on == repository_id:
            self._store.repositories.update(repository_id, had_first_digest=True)
            with suppress(ValueError):  # the first digest names no week
                week = Week.parse((markers.marker_of(issue.body) or "").partition(":")[2])
                latest = max(str(week), known.digest_week or "")
                self._store.repositories.update(repository_id, digest_week=latest)


@router.job("thread")
def catch_up_on_thread(job: Job, store: Store, repositories: Repositories) -> None:
    """Queues what the comments' own events would have, had their runs been lost."""
    if (found := repositories.issue_of(job)) is None:
        return
    repository, issue = found
    conversation = read_conversation(repository, issue)
    since = datetime.fromtimestamp(job.arguments["since"], UTC)
    posts = {markers.marker_of(one.body): one for one in conversation.of_ark(repository)}
    if (diagnosis := posts.get(markers.DIAGNOSIS)) and diagnosis.created_at:
        key = PostKey(repository.id, issue.number, markers.DIAGNOSIS)
        store.posts.save(key, Post(diagnosis.created_at.timestamp(), diagnosis.id))

    speaks, has_record = False, diagnosis is not None
    for comment in (one for one in conversation.comments if not one.user.is_bot):
        names = {command.name for command in parse_commands(comment.body)}
        is_new = (comment.created_at or since) >= since
        has_record |= bool(names)
        speaks |= is_new and not names and comment.user.is_same(issue.user)
        is_answered = comment.eyes or markers.reply_to(comment.id) in posts
        # A backlog is labelled over hours, which only sweeps can carry on.
        if names and is_new and not comment.was_edited and ("backlog" in names or not is_answered):
            command = kinds.command(repository.place, issue.number, comment.id, issue.id)
            store.jobs.add(replace(command, id=f"command:{comment.id}"))
    if is_indexed(issue) and (speaks or has_record):
        reach: kinds.Reach = "speak" if speaks else "refresh"
        store.jobs.add(kinds.issue(repository.place, issue.number, reach, issue.id))


@router.job("roll-call")
def find_issues_that_left(
    job: Job, store: Store, repositories: Repositories, access: Access
) -> None:
    """No listing of changes shows a deletion or a transfer, so once a day all are listed."""
    repository, now = repositories.of(job), datetime.now(UTC)
    missing, name = store.cases.numbers(repository.id), f"roll-call:{repository.id}"
    quota = access.quota(job.installation_id)
    spare = quota.remaining - quota.limit * RESERVED_QUOTA if quota else float("inf")
    last = store.checkpoints.get(name)
    if last and (now - last < ROLL_CALL_EVERY or spare < max(missing, default=0) / PAGE_SIZE):
        return
    cursor = None
    while last and missing:  # without `last`, the index was made just now
        page = repository.github.issue_page(cursor, since=None)
        missing -= {issue.number for issue in page.issues}
        if not (cursor := page.next_url):
            store.jobs.add(*(kinds.issue(repository.place, one, "index") for one in missing))
            break
    store.checkpoints.set(name, now)


@router.job("installation")
def leave_installation_alone(_job: Job) -> None:
    """Handlers have the App check its access when something is missing. A workflow has none."""


def _is_digest(issue: Issue) -> bool:
    return markers.is_digest(markers.marker_of(issue.body))
