"""The few fields that ARK reads. githubkit's own models are slow and reject real payloads."""

from datetime import datetime
from typing import Annotated

from pydantic import AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

# Wide enough for any id that GitHub gives out, and no wider than the store's columns.
Id = Annotated[int, Field(ge=0, lt=2**63)]
Body = Annotated[str, BeforeValidator(lambda text: text or "")]
FULL_NAME = r"^[A-Za-z0-9_][A-Za-z0-9_.-]*/[A-Za-z0-9_.-]*[A-Za-z0-9_-][A-Za-z0-9_.-]*$"


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


class User(Model):
    id: Id = 0
    login: str = "ghost"
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")

    def is_same(self, other: "User") -> bool:
        """Every deleted account is called "ghost", so no two of those are known to be one."""
        return self.login == other.login != "ghost"


# A deleted account comes as null.
Author = Annotated[User, BeforeValidator(lambda user: user or {})]


class RepositoryName(Model):
    id: Id
    full_name: str = Field(pattern=FULL_NAME)


class RepositoryDetails(RepositoryName):
    archived: bool = False
    private: bool = True  # an enterprise's internal repositories too; the safe guess if unsaid


class Label(Model):
    name: str


class PullRequestLink(Model):
    merged_at: datetime | None = None


class Issue(Model):
    """GitHub lists pull requests as issues too."""

    id: Id = 0
    node_id: str = ""
    number: Id
    title: str
    body: Body = ""
    user: Author = User()
    state: str = "open"
    state_reason: str | None = None
    locked: bool = False
    labels: tuple[Label, ...] = ()
    comment_count: int | None = Field(default=None, validation_alias="comments")
    created_at: datetime | None = None
    updated_at: datetime | None = None
    closed_at: datetime | None = None
    pull_request: PullRequestLink | None = None
    html_url: str = ""

    @property
    def label_names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)


class Comment(Model):
    id: Id
    body: Body = ""
    user: Author = User()
    html_url: str = ""
    created_at: datetime | None = None
    updated_at: datetime | None = None
    minimized: Annotated[bool, BeforeValidator(lambda how: how not in (None, False))] = False
    eyes: int = Field(default=0, validation_alias=AliasPath("reactions", "eyes"))
    thumbs_up: int = Field(default=0, validation_alias=AliasPath("reactions", "+1"))
    thumbs_down: int = Field(default=0, validation_alias=AliasPath("reactions", "-1"))

    @property
    def was_edited(self) -> bool:
        return bool(self.created_at and self.updated_at and self.updated_at > self.created_at)


class IssueEvent(Model):
    event: str  # "labeled", "unlabeled", "closed" and many more
    actor: Author = User()
    label: str = Field(default="", validation_alias=AliasPath("label", "name"))
    created_at: datetime | None = None


class Installation(Model):
    id: Id
    account: str = Field(default="", validation_alias=AliasPath("account", "login"))
    suspended_at: datetime | None = None
    permissions: dict[str, str] = {}
    events: tuple[str, ...] = ()


class Registration(Model):
    """The App itself."""

    slug: str
    html_url: str = ""
    permissions: dict[str, str] = {}
    events: tuple[str, ...] = ()


class Delivery(Model):
    id: int
    guid: str
    delivered_at: datetime
    event: str
    action: str | None = None
    status: str = ""
    status_code: int = 0


class Resolution(Model):
    """How an issue was closed."""

    fixed_by: int | None = None
    duplicate_of: int | None = None
