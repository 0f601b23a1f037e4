"""Posting once. GitHub takes no idempotency key, so ARK looks before and after each POST.

Before: a post of ARK's with that marker is edited, not repeated, and a POST with an unknown outcome
gets time to show up. After: should one have landed later still, the surplus is removed.
"""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import structlog

from bot.config.timing import Timing
from bot.github import errors, models
from bot.github.events import CommentEvent, IssueEvent
from bot.github.markers import Note, marked, marker_of, note_of
from bot.github.models import Comment, Issue
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.routing import Router, place_of
from bot.jobs import kinds
from bot.jobs.interruptions import Paused, Postponed
from bot.store.jobs import Job
from bot.store.posts import Post, PostKey
from bot.store.store import Store

RECENT_OWN_ISSUES = 100
WORKFLOWS = "github-actions[bot]"  # every workflow posts as this, ARK's Action among them

Posted = TypeVar("Posted", Comment, Issue)
router = Router()
log = structlog.get_logger()


@dataclass(frozen=True)
class Conversation:
    issue: Issue
    comments: Sequence[Comment]
    listed_at: float
    former_ids: frozenset[int] = frozenset()  # of the issue, before it was transferred

    def of_ark(self, repository: ConfiguredRepository, marker: str | None = None) -> list[Comment]:
        return [
            comment
            for comment in self.comments
            if is_arks(repository, comment, {self.issue.id, *self.former_ids})
            and marker in (None, marker_of(comment.body))
            and not self._is_echo(comment)
        ]

    def _is_echo(self, post: Comment) -> bool:
        """A stranger can type a note that fits, for another workflow to repeat."""
        if post.user.login != WORKFLOWS:
            return False
        earlier = (
            one.body
            for one in self.comments
            if one.id < post.id and not one.user.is_bot
            if not (one.updated_at and post.updated_at and one.updated_at > post.updated_at)
        )
        words = " ".join(post.body.split())
        return any(words in " ".join(text.split()) for text in (self.issue.body, *earlier))


def read_conversation(repository: ConfiguredRepository, issue: Issue) -> Conversation:
    listed_at = time.time()
    comments = repository.github.comments(issue.number)
    # A note that names another issue was copied, unless a transfer brought it here.
    misfits = [
        (note.on, comment.created_at)
        for comment in comments
        if comment.user.is_bot and comment.created_at and (note := note_of(comment.body))
        if not is_arks(repository, comment, [issue.id])
    ]
    events = read_events(repository, issue) if misfits else []
    moves = [one.created_at for one in events if one.event == "transferred" and one.created_at]
    former_ids = frozenset(on for on, posted_at in misfits if moves and posted_at <= max(moves))
    return Conversation(issue, comments, listed_at, former_ids)


def read_events(repository: ConfiguredRepository, issue: Issue) -> list[models.IssueEvent]:
    with suppress(errors.NotFound):
        return repository.github.events(issue.number)
    return []


def is_arks(
    repository: ConfiguredRepository, post: Comment | Issue, home_ids: Collection[int]
) -> bool:
    """By this ARK or by another: a former App, or the App and the Action beside each other.

    Any workflow may repeat a stranger's text, so for all but ARK's own Apps the note must fit.
    """
    if not post.user.is_bot or marker_of(post.body) is None:
        return False
    note = note_of(post.body)
    return post.user.login in repository.logins - {WORKFLOWS} or bool(note and note.on in home_ids)


class Poster:
    def __init__(self, store: Store, timing: Timing) -> None:
        self._posts = store.posts
        self._jobs = store.jobs
        self._settles = timing.post_settles

    def find_comment(
        self, repository: ConfiguredRepository, conversation: Conversation, marker: str
    ) -> Comment | None:
        key = PostKey(repository.id, conversation.issue.number, marker)
        ours = conversation.of_ark(repository, marker)
        return self._choose(key, ours, conversation.listed_at, repository.github.comment)

    def was_posted(self, repository: ConfiguredRepository, number: int, marker: str) -> bool:
        record = self._posts.get(PostKey(repository.id, number, marker))
        return bool(record and record.result)

    def remove_surplus(
        self,
        repository: ConfiguredRepository,
        conversation: Conversation,
        marker: str,
        kept: Comment | None,
        sent: Post | None = None,
    ) -> None:
        for comment in _surplus(repository, conversation.of_ark(repository, marker), kept, sent):
            with suppress(errors.NotFound):
                repository.github.delete_comment(comment.id)

    def write_comment(
        self,
        repository: ConfiguredRepository,
        number: int,
        marker: str,
        body: str,
        note: Note,
        existing: Comment | None = None,
    ) -> Comment:
        text, github = marked(marker, body, note), repository.github
        if existing is None:
            key = PostKey(repository.id, number, marker)
            return self._send(repository, key, lambda: github.create_comment(number, text))
        try:
            if not same_text(existing.body, text):
                github.edit_comment(existing.id, text)
        except errors.Forbidden as refusal:
            if existing.user.login == repository.login or isinstance(refusal, errors.Suspended):
                raise
            log.warning("another ARK's comment cannot be edited", author=existing.user.login)
        return existing

    def reply(
        self, repository: ConfiguredRepository, conversation: Conversation, marker: str, body: str
    ) -> None:
        issue, kept = conversation.issue, self.find_comment(repository, conversation, marker)
        self.remove_surplus(repository, conversation, marker, kept)
        if kept is None:
            self.write_comment(repository, issue.number, marker, body, Note(issue.id))

    def find_issue(self, repository: ConfiguredRepository, marker: str) -> Issue | None:
        listed_at = time.time()
        ours = [issue for issue in issues_of_ark(repository) if marker_of(issue.body) == marker]
        key = PostKey(repository.id, 0, marker)
        sent = self._posts.get(key)
        kept = self._choose(key, ours, listed_at, repository.github.issue)
        for issue in _surplus(repository, ours, kept, sent):
            # An App cannot delete an issue. Without its marker it is not found again.
            repository.github.edit_issue(
                issue.number, state="closed", state_reason="not_planned", body=""
            )
        return kept

    def open_issue(
        self, repository: ConfiguredRepository, marker: str, title: str, body: str
    ) -> Issue:
        key = PostKey(repository.id, 0, marker)
        text = marked(marker, body, Note(repository.id))
        return self._send(repository, key, lambda: repository.github.create_issue(title, text))

    def _choose(
        self,
        key: PostKey,
        ours: Sequence[Posted],
        listed_at: float,
        fetch: Callable[[int], Posted],
    ) -> Posted | None:
        """The post to keep: the oldest, or its author's own choice if that is on record."""
        record = self._posts.get(key)
        recorded = record.result if record else None
        if ours:
            oldest = min(ours, key=_handle)
            on_record = (one for one in ours if (_handle(one), one.user) == (recorded, oldest.user))
            # Two runs of the Action have a record each, and must still agree.
            kept = oldest if oldest.user.login == WORKFLOWS else next(on_record, oldest)
            if _handle(kept) != recorded:
                self._posts.save(key, Post(record.sent_at if record else listed_at, _handle(kept)))
            return kept
        if recorded is not None:
            with suppress(errors.NotFound, errors.Moved):  # a listing can lag behind a write
                return fetch(recorded)
        elif record and listed_at < record.sent_at + self._settles:
            raise Postponed(record.sent_at + self._settles, "an earlier POST may still land")
        return None

    def _send(
        self, repository: ConfiguredRepository, key: PostKey, create: Callable[[], Posted]
    ) -> Posted:
        earlier = self._posts.get(key)
        if earlier and earlier.result is None:
            look_again = kinds.tidy(repository.place, key.number, key.marker)
            self._jobs.add(kinds.after(2 * self._settles, look_again))
        self._posts.save(key, Post(time.time()))
        try:
            posted = create()
        except (errors.GitHubError, Paused) as refusal:
            if isinstance(refusal, errors.Unavailable):
                self._posts.save(key, Post(time.time()))
            else:
                self._posts.forget(key)  # certainly not posted
            raise
        self._posts.save(key, Post(time.time(), _handle(posted)))
        if repository.login == WORKFLOWS:
            # No event will tell of a post that the App or another run made meanwhile.
            self._jobs.add(kinds.tidy(repository.place, key.number, key.marker))
        return posted


@router.event("issues", "opened")
def on_issue_posted(event: IssueEvent, _timing: Timing) -> Job | None:
    marker = event.issue.bot_marker
    return kinds.tidy(place_of(event), 0, marker, event.issue.number) if marker else None


@router.event("issue_comment", "created")
def on_comment_posted(event: CommentEvent, _timing: Timing) -> Job | None:
    marker = event.comment.bot_marker
    if marker is None or event.issue.pull_request is not None:
        return None
    return kinds.tidy(place_of(event), event.issue.number, marker, event.comment.id)


@router.job("tidy")
def tidy(job: Job, store: Store, repositories: Repositories, poster: Poster) -> None:
    number, marker = job.arguments["number"], job.arguments["marker"]
    record = store.posts.get(PostKey(job.repository_id or 0, number, marker))
    if record and record.result and record.result == job.arguments["seen"]:
        return
    repository = repositories.of(job)
    with suppress(errors.NotFound, errors.Moved):
        if number:
            conversation = read_conversation(repository, repository.github.issue(number))
            kept = poster.find_comment(repository, conversation, marker)
            poster.remove_surplus(repository, conversation, marker, kept, record)
        else:
            poster.find_issue(repository, marker)


def same_text(one: str, other: str) -> bool:
    return one.replace("\r\n", "\n").strip() == other.strip()


def issues_of_ark(repository: ConfiguredRepository, state: str = "all") -> Iterator[Issue]:
    """Its recent digests and notices."""
    for login in sorted({*repository.logins, WORKFLOWS}):
        recent = islice(repository.github.issues_by(login, state), RECENT_OWN_ISSUES)
        yield from (issue for issue in recent if is_arks(repository, issue, [repository.id]))


def _surplus(
    repository: ConfiguredRepository,
    posts: Sequence[Posted],
    kept: Posted | None,
    sent: Post | None,
) -> list[Posted]:
    """Each ARK removes only its own. As a workflow it is sure only of what it has `sent`."""
    own = (post for post in posts if post is not kept and post.user.login == repository.login)
    is_app = repository.login != WORKFLOWS
    return [post for post in own if is_app or (sent and _handle(post) == sent.result)]


def _handle(post: Comment | Issue) -> int:
    return post.number if isinstance(post, Issue) else post.id
