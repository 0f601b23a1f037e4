"""An issue's comments and events, and which posts are ARK's."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from bot.github import errors
from bot.github.markers import marker_of, note_of
from bot.github.models import Comment, Issue, IssueEvent
from bot.handlers.repositories import ConfiguredRepository

RECENT_OWN_ISSUES = 100
WORKFLOWS = "github-actions[bot]"  # every workflow posts as this, ARK's Action among them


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
            if _is_arks(repository, comment, {self.issue.id, *self.former_ids})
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
        if not _is_arks(repository, comment, [issue.id])
    ]
    events = read_events(repository, issue) if misfits else []
    moves = [one.created_at for one in events if one.event == "transferred" and one.created_at]
    former_ids = frozenset(on for on, posted_at in misfits if moves and posted_at <= max(moves))
    return Conversation(issue, comments, listed_at, former_ids)


def read_events(repository: ConfiguredRepository, issue: Issue) -> list[IssueEvent]:
    with suppress(errors.NotFound):
        return repository.github.events(issue.number)
    return []


def _is_arks(
    repository: ConfiguredRepository, post: Comment | Issue, home_ids: Collection[int]
) -> bool:
    """By this ARK or by another: a former App, or the App and the Action beside each other.

    Any workflow may repeat a stranger's text, so for all but ARK's own Apps the note must fit.
    """
    if not post.user.is_bot or marker_of(post.body) is None:
        return False
    note = note_of(post.body)
    return post.user.login in repository.logins - {WORKFLOWS} or bool(note and note.on in home_ids)


def issues_of_ark(repository: ConfiguredRepository, state: str = "all") -> Iterator[Issue]:
    """Its recent digests and notices."""
    for login in sorted({*repository.logins, WORKFLOWS}):
        recent = islice(repository.github.issues_by(login, state), RECENT_OWN_ISSUES)
        yield from (issue for issue in recent if _is_arks(repository, issue, [repository.id]))
