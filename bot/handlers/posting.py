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
from bot.github.markers import marked, marker_of
from bot.github.models import Comment, Issue
from bot.handlers.visits import Visit
from bot.jobs import kinds
from bot.jobs.interruptions import Paused, Postponed
from bot.store.jobs import JobStore
from bot.store.posts import Post, PostKey, PostStore

RECENT_OWN_ISSUES = 100

Posted = TypeVar("Posted", Comment, Issue)


@dataclass(frozen=True)
class Conversation:
    number: int
    comments: Sequence[Comment]
    listed_at: float


def read_conversation(visit: Visit, number: int) -> Conversation:
    listed_at = time.time()
    return Conversation(number, visit.github.comments(number), listed_at)


class Poster:
    def __init__(self, posts: PostStore, jobs: JobStore, timing: Timing) -> None:
        self._posts = posts
        self._jobs = jobs
        self._settles = timing.post_settles

    def has_on_record(self, repository_id: int, number: int, marker: str, seen: int | None) -> bool:
        record = self._posts.get(PostKey(repository_id, number, marker))
        return record is not None and seen is not None and record.result == seen

    def find_comment(self, visit: Visit, conversation: Conversation, marker: str) -> Comment | None:
        key = PostKey(visit.id, conversation.number, marker)
        ours = [one for one in conversation.comments if _is_ours(visit, one, marker)]
        kept, surplus = self._choose(key, ours, conversation.listed_at, visit.github.comment)
        for comment in surplus:
            with suppress(errors.NotFound):
                visit.github.delete_comment(comment.id)
        return kept

    def write_comment(
        self, visit: Visit, number: int, marker: str, body: str, existing: Comment | None
    ) -> Comment:
        text = marked(marker, body)
        if existing:
            if same_text(existing.body, text):
                return existing
            with suppress(errors.NotFound):  # deleted this very moment
                visit.github.edit_comment(existing.id, text)
                return existing
        key = PostKey(visit.id, number, marker)
        return self._send(visit, key, lambda: visit.github.create_comment(number, text))

    def reply(self, visit: Visit, conversation: Conversation, marker: str, body: str) -> None:
        if self.find_comment(visit, conversation, marker) is None:
            self.write_comment(visit, conversation.number, marker, body, None)

    def find_issue(self, visit: Visit, marker: str) -> Issue | None:
        listed_at = time.time()
        recent = islice(visit.github.issues_by(visit.login), RECENT_OWN_ISSUES)
        ours = [issue for issue in recent if _is_ours(visit, issue, marker)]
        key = PostKey(visit.id, 0, marker)
        kept, surplus = self._choose(key, ours, listed_at, visit.github.issue)
        for issue in surplus:
            # An App cannot delete an issue. Without its marker it is not found again.
            visit.github.edit_issue(
                issue.number, state="closed", state_reason="not_planned", body=""
            )
        return kept

    def open_issue(self, visit: Visit, marker: str, title: str, body: str) -> Issue:
        key = PostKey(visit.id, 0, marker)
        text = marked(marker, body)
        return self._send(visit, key, lambda: visit.github.create_issue(title, text))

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

    def _send(self, visit: Visit, key: PostKey, create: Callable[[], Posted]) -> Posted:
        earlier = self._posts.get(key)
        if earlier and earlier.result is None:
            look_again = kinds.tidy(visit.place, key.number, key.marker)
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


def same_text(one: str, other: str) -> bool:
    return one.replace("\r\n", "\n").strip() == other.strip()


def _is_ours(visit: Visit, post: Comment | Issue, marker: str) -> bool:
    return post.user.login == visit.login and marker_of(post.body) == marker


def _handle(post: Comment | Issue) -> int:
    return post.number if isinstance(post, Issue) else post.id
