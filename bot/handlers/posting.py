"""Posting once. GitHub takes no idempotency key, so ARK looks before and after each POST.

Before: a post of ARK's with that marker is edited, not repeated, and a POST with an unknown outcome
gets time to show up. After: should one have landed later still, the surplus is removed.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

import structlog

from bot.config.timing import Timing
from bot.github import errors
from bot.github.events import CommentEvent, IssueEvent
from bot.github.markers import Note, marked, marker_of
from bot.github.models import Comment, Issue
from bot.handlers.conversation import WORKFLOWS, Conversation, issues_of_ark, read_conversation
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.routing import Router, place_of
from bot.jobs import kinds
from bot.jobs.interruptions import Paused, Postponed
from bot.store.jobs import Job
from bot.store.posts import Post, PostKey
from bot.store.store import Store

Posted = TypeVar("Posted", Comment, Issue)
router = Router()
log = structlog.get_logger()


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
