"""Posting once. GitHub takes no idempotency key, so ARK looks before and after each POST.

Before: a post of ARK's with that marker is edited, not repeated, and a POST with an unknown outcome
gets time to show up. After: should one have landed later still, the surplus is removed.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from bot.config.timing import Timing
from bot.github import errors
from bot.github.events import CommentEvent, IssueEvent
from bot.github.markers import marked, marker_of
from bot.github.models import Comment, Issue
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.routing import Router, place_of
from bot.jobs import kinds
from bot.jobs.interruptions import Paused, Postponed
from bot.store.jobs import Job
from bot.store.posts import Post, PostKey
from bot.store.store import Store

RECENT_OWN_ISSUES = 100

Posted = TypeVar("Posted", Comment, Issue)
router = Router()


@dataclass(frozen=True)
class Conversation:
    number: int
    comments: Sequence[Comment]
    listed_at: float


def read_conversation(repository: ConfiguredRepository, number: int) -> Conversation:
    listed_at = time.time()
    return Conversation(number, repository.github.comments(number), listed_at)


class Poster:
    def __init__(self, store: Store, timing: Timing) -> None:
        self._posts = store.posts
        self._jobs = store.jobs
        self._settles = timing.post_settles

    def find_comment(
        self, repository: ConfiguredRepository, conversation: Conversation, marker: str
    ) -> Comment | None:
        key = PostKey(repository.id, conversation.number, marker)
        ours = [one for one in conversation.comments if _is_ours(repository, one, marker)]
        kept, surplus = self._choose(key, ours, conversation.listed_at, repository.github.comment)
        for comment in surplus:
            with suppress(errors.NotFound):
                repository.github.delete_comment(comment.id)
        return kept

    def write_comment(
        self,
        repository: ConfiguredRepository,
        number: int,
        marker: str,
        body: str,
        existing: Comment | None,
    ) -> Comment:
        text = marked(marker, body)
        if existing:
            if same_text(existing.body, text):
                return existing
            with suppress(errors.NotFound):  # deleted this very moment
                repository.github.edit_comment(existing.id, text)
                return existing
        key = PostKey(repository.id, number, marker)
        return self._send(repository, key, lambda: repository.github.create_comment(number, text))

    def reply(
        self, repository: ConfiguredRepository, conversation: Conversation, marker: str, body: str
    ) -> None:
        if self.find_comment(repository, conversation, marker) is None:
            self.write_comment(repository, conversation.number, marker, body, None)

    def find_issue(self, repository: ConfiguredRepository, marker: str) -> Issue | None:
        listed_at = time.time()
        recent = islice(repository.github.issues_by(repository.login), RECENT_OWN_ISSUES)
        ours = [issue for issue in recent if _is_ours(repository, issue, marker)]
        key = PostKey(repository.id, 0, marker)
        kept, surplus = self._choose(key, ours, listed_at, repository.github.issue)
        for issue in surplus:
            # An App cannot delete an issue. Without its marker it is not found again.
            repository.github.edit_issue(
                issue.number, state="closed", state_reason="not_planned", body=""
            )
        return kept

    def open_issue(
        self, repository: ConfiguredRepository, marker: str, title: str, body: str
    ) -> Issue:
        key = PostKey(repository.id, 0, marker)
        text = marked(marker, body)
        return self._send(repository, key, lambda: repository.github.create_issue(title, text))

    def _choose(
        self,
        key: PostKey,
        ours: Sequence[Posted],
        listed_at: float,
        fetch: Callable[[int], Posted],
    ) -> tuple[Posted | None, list[Posted]]:
        """The post to keep, and any surplus."""
        record = self._posts.get(key)
        recorded = record.result if record else None
        if ours:
            kept = min(ours, key=lambda one: (_handle(one) != recorded, _handle(one)))
            if _handle(kept) != recorded:
                self._posts.save(key, Post(record.sent_at if record else listed_at, _handle(kept)))
            return kept, [one for one in ours if one is not kept]
        if recorded is not None:
            with suppress(errors.NotFound, errors.Moved):  # a listing can lag behind a write
                return fetch(recorded), []
        elif record and listed_at < record.sent_at + self._settles:
            raise Postponed(record.sent_at + self._settles, "an earlier POST may still land")
        return None, []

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
def remove_surplus(job: Job, store: Store, repositories: Repositories, poster: Poster) -> None:
    number, marker = job.arguments["number"], job.arguments["marker"]
    record = store.posts.get(PostKey(job.repository_id or 0, number, marker))
    if record and record.result and record.result == job.arguments["seen"]:
        return
    repository = repositories.of(job)
    with suppress(errors.NotFound, errors.Moved):
        if number:
            poster.find_comment(repository, read_conversation(repository, number), marker)
        else:
            poster.find_issue(repository, marker)


def same_text(one: str, other: str) -> bool:
    return one.replace("\r\n", "\n").strip() == other.strip()


def _is_ours(repository: ConfiguredRepository, post: Comment | Issue, marker: str) -> bool:
    return post.user.login == repository.login and marker_of(post.body) == marker


def _handle(post: Comment | Issue) -> int:
    return post.number if isinstance(post, Issue) else post.id
