"""One record of an export, whether gh, the REST API or a script wrote it."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from bot.github.commands import without_commands
from classifiers.related.groups import author_key
from classifiers.values import Case, Report

_WEB_URL = re.compile(
    r"(?P<home>https?://[\w.:-]+)/(?P<repo>[\w.-]+/[\w.-]+)(?:/(?P<kind>issues|pull)/\d+)?/?"
)
_API_URL = re.compile(r"/repos/(?P<repo>[\w.-]+/[\w.-]+)")


def _either(*names: str) -> Any:
    return Field(default=None, validation_alias=AliasChoices(*names))


def _text(value: object) -> object:
    # JSON can spell half an emoji, which UTF-8 cannot hold.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _word(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _name(value: object) -> object:
    """GitHub wraps a user, a label or a repository in an object."""
    if isinstance(value, dict):
        keys = ("login", "full_name", "nameWithOwner", "name")
        value = next((value[key] for key in keys if value.get(key)), "")
    return _text(value)


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a whole number")
    return value.get("number") if isinstance(value, dict) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _moment(moment: datetime) -> datetime | None:
    if moment.year == 1:  # how gh writes "never"
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


_Text = Annotated[str, BeforeValidator(_text)]
_Name = Annotated[str, BeforeValidator(_name)]
_Number = Annotated[int, Field(ge=0, lt=2**63), BeforeValidator(_number)]
_Numbers = Annotated[tuple[_Number, ...], BeforeValidator(_listed)]
_Moment = Annotated[datetime, AfterValidator(_moment)] | None


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: object) -> object:
        if not isinstance(fields, dict):
            return fields
        return {k: v for k, v in fields.items() if v is not None and (v != "" or k == "title")}


class _Comment(_Part):
    body: _Text = ""
    author: _Name | None = _either("author", "user")


class _PullRequest(_Part):
    merged_at: _Moment = None


class _Closer(_Part):
    number: _Number
    url: str = ""


def _comments(value: object) -> object:
    if isinstance(value, int):  # the REST API gives only their count
        return ()
    if isinstance(value, list):
        return [{"body": item} if isinstance(item, str) else item for item in value]
    return value


class ExportedIssue(_Part):
    """An issue or a pull request, as it stood when it was exported."""

    number: _Number
    title: _Text
    body: _Text = ""
    author: _Name | None = _either("author", "user")
    labels: Annotated[tuple[_Name, ...], BeforeValidator(_listed)] = ()
    comments: Annotated[tuple[_Comment, ...], BeforeValidator(_comments)] = ()
    state: Annotated[Literal["open", "closed", "merged"], BeforeValidator(_word)] | None = None
    state_reason: Annotated[str, BeforeValidator(_word)] | None = _either(
        "state_reason", "stateReason"
    )
    created_at: _Moment = _either("created_at", "createdAt")
    closed_at: _Moment = _either("closed_at", "closedAt")
    merged_at: _Moment = _either("merged_at", "mergedAt")
    pull_request: _PullRequest | bool = False
    duplicate_of: _Numbers = ()
    fixed_by: _Numbers = ()
    closers: tuple[_Closer, ...] = Field(default=(), alias="closedByPullRequestsReferences")
    repo: _Name | None = _either("repo", "repository", "repository_url")
    url: str | None = _either("html_url", "url")

    @property
    def full_name(self) -> str | None:
        for address in filter(None, (self.repo, self.url)):
            if found := _WEB_URL.fullmatch(address) or _API_URL.search(address):
                return found["repo"]
            if address == self.repo:
                return address
        return None

    @property
    def web_url(self) -> str | None:
        """The GitHub that it lives on."""
        found = _WEB_URL.fullmatch(self.url or "")
        return found["home"] if found else None

    @property
    def is_by_bot(self) -> bool:
        author = self.author or ""
        return author.endswith("[bot]") or author.startswith("app/")

    @property
    def is_pull(self) -> bool:
        found = _WEB_URL.fullmatch(self.url or "")
        return bool(self.pull_request or self.is_merged or (found and found["kind"] == "pull"))

    @property
    def is_merged(self) -> bool:
        return self._merge_time is not None or self.state == "merged"

    @property
    def _merge_time(self) -> datetime | None:
        link = self.pull_request
        return link.merged_at if isinstance(link, _PullRequest) else self.merged_at

    def report(self) -> Report:
        """Not yet redacted. Like the App, it leaves out bystanders' comments."""
        theirs = (without_commands(c.body) for c in self.comments if c.author == self.author)
        return Report(self.title, self.body, tuple(text for text in theirs if text.strip()))

    def case(self, title: str) -> Case:
        """`title` is the redacted one."""
        closed = self.is_merged or (self.state == "closed" if self.state else self.closed_at)
        reason = self.state_reason if closed else None
        originals = (number for number in self.duplicate_of if number != self.number)
        return Case(
            self.number,
            title,
            kind="pull" if self.is_pull else "issue",
            state="closed" if closed else "open",
            state_reason=reason,
            created_at=self.created_at,
            closed_at=(self._merge_time or self.closed_at) if closed else None,
            fixed_by=next(iter(self.fixed_by), self._closer() if reason == "completed" else None),
            duplicate_of=min(originals, default=None),
            author=author_key(self.author),
        )

    def _closer(self) -> int | None:
        # A number from another repository would point at a stranger in this one.
        here = f"/{self.full_name}/pull/".lower()
        return next((pull.number for pull in self.closers if here in pull.url.lower()), None)
