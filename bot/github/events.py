"""The few fields that ARK reads in a webhook's payload."""

from pydantic import AliasPath, Field

from bot.github.markers import marker_of
from bot.github.models import Author, Body, Id, Model, RepositoryName, User


class Event(Model):
    action: str
    installation_id: Id = Field(validation_alias=AliasPath("installation", "id"))
    sender: Author = User()


class RepositoryEvent(Event):
    repository: RepositoryName


class _Post(Model):
    id: Id = 0
    body: Body = ""
    user: Author = User()

    @property
    def bot_marker(self) -> str | None:
        return marker_of(self.body) if self.user.is_bot else None


class _Issue(_Post):
    number: Id
    pull_request: object = None


class IssueEvent(RepositoryEvent):
    issue: _Issue
    new_repository_id: Id | None = Field(
        default=None, validation_alias=AliasPath("changes", "new_repository", "id")
    )
    new_number: Id | None = Field(
        default=None, validation_alias=AliasPath("changes", "new_issue", "number")
    )
    old_number: Id | None = Field(
        default=None, validation_alias=AliasPath("changes", "old_issue", "number")
    )


class CommentEvent(IssueEvent):
    comment: _Post

    @property
    def is_by_a_person_on_an_issue(self) -> bool:
        by_a_bot = self.comment.user.is_bot or self.sender.is_bot
        return self.issue.pull_request is None and not by_a_bot


class PullEvent(RepositoryEvent):
    number: Id = Field(validation_alias=AliasPath("pull_request", "number"))
    merged: bool | None = Field(default=None, validation_alias=AliasPath("pull_request", "merged"))


class _Removed(Model):
    id: Id


class InstallationEvent(Event):
    repositories: tuple[RepositoryName, ...] | None = None
    repositories_added: tuple[RepositoryName, ...] = ()
    repositories_removed: tuple[_Removed, ...] = ()
