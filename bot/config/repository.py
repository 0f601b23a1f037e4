"""A repository's own choices, from `.github/ark.yml`."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from bot.config import fields
from bot.config.fields import ErrorText, LabelName, Login, PatternId, one_of, one_or_many
from classifiers.patterns import PATTERNS, Pattern, TeamAdvice

CONFIG_PATH = ".github/ark.yml"

Mode = Literal["off", "on-command", "label", "comment"]
Day = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
CommentLanguage = Literal["auto", "en", "zh"]


class _Keys(BaseModel):
    # The docstring under each key is its help in an editor.
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class TeamPattern(_Keys):
    """A pattern of the team's own, found by its error texts."""

    name: Annotated[str, fields.one_line(1, 60)]
    family: fields.Family
    signatures: Annotated[
        tuple[ErrorText, ...], Field(min_length=1, max_length=20), one_or_many(ErrorText)
    ]
    """Error texts that prove it. Plain text in any letter case."""
    check: fields.Advice
    """The one check that confirms or refutes it."""
    fix: fields.Advice | None = None
    link: fields.Link | None = None
    """The address of a runbook."""


class DigestConfig(_Keys):
    enabled: bool = True
    day: Annotated[Day, one_of("day", get_args(Day))] = "monday"
    hour: int = Field(default=9, ge=0, le=23)
    timezone: Annotated[str, AfterValidator(fields.time_zone)] = "UTC"
    """An IANA time zone, such as Asia/Shanghai."""

    @property
    def weekday(self) -> int:
        """Monday is 0, as in `datetime.weekday`."""
        return get_args(Day).index(self.day)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Config(_Keys):
    """ARK's configuration of a repository: .github/ark.yml."""

    mode: Annotated[Mode, one_of("mode", get_args(Mode))] = "comment"
    """What ARK does with a likely finding when nobody asked."""
    ignore_patterns: Annotated[tuple[PatternId, ...], one_or_many(PatternId)] = ()
    """Patterns that ARK never reports."""
    skip_labels: Annotated[tuple[LabelName, ...], one_or_many(LabelName)] = ()
    """ARK does nothing unasked on an issue with one of these labels."""
    skip_authors: Annotated[tuple[Login, ...], one_or_many(Login)] = ()
    """ARK does nothing unasked on an issue that one of these accounts opened."""
    labels: dict[fields.FamilyOrPattern, LabelName] = {}
    """The label for a family or a pattern."""
    max_comments_per_hour: int = Field(default=60, ge=0, le=1_000_000)
    comment_on_recurring: bool = False
    """A short comment on a new report of a recurring fault, even with no hazard."""
    related_repositories: Annotated[
        tuple[fields.RepositoryName, ...], Field(max_length=10), one_or_many(str)
    ] = ()
    """Other repositories of this installation whose cases and groups count too."""
    signatures: dict[ErrorText, PatternId] = Field(default={}, max_length=200)
    """The project's own error texts, each with the pattern that it proves."""
    patterns: dict[fields.NewPatternId, TeamPattern] = Field(default={}, max_length=50)
    """The team's own patterns, by id."""
    reviewer: bool = True
    """Whether reports may go to the operator's language model."""
    read_code: bool = True
    """Whether ARK may read code and releases, to say where to look and what is fixed already."""
    language: Annotated[CommentLanguage, one_of("language", get_args(CommentLanguage))] = "auto"
    digest: DigestConfig = DigestConfig()

    @property
    def taxonomy(self) -> Mapping[str, Pattern]:
        """The built-in patterns and the team's own. Stored data may name others."""
        return PATTERNS | {
            key: Pattern(
                key, own.family, "", team=TeamAdvice(own.name, own.check, own.fix, own.link)
            )
            for key, own in self.patterns.items()
        }

    @property
    def proofs(self) -> Mapping[str, str]:
        """Each of the project's error texts, with the pattern that it proves."""
        own = {text: key for key, one in self.patterns.items() for text in one.signatures}
        return self.signatures | own

    @property
    def acts_unasked(self) -> bool:
        return self.mode in ("comment", "label")

    @property
    def comments_unasked(self) -> bool:
        return self.mode == "comment" and self.max_comments_per_hour > 0

    @property
    def hazard_labels(self) -> set[str]:
        return set(map(self.label_for, self.taxonomy))

    def has_hazard_label(self, names: Iterable[str]) -> bool:
        return not set(map(str.casefold, names)).isdisjoint(map(str.casefold, self.hazard_labels))

    def label_for(self, pattern_id: str) -> str:
        family = self.taxonomy[pattern_id].family
        return self.labels.get(pattern_id) or self.labels.get(family) or f"hazard: {family}"

    def skips(self, author: str, labels: Iterable[str]) -> bool:
        """Whether an issue by `author` with these labels is left alone unless somebody asks."""
        skipped_labels = {label.casefold() for label in self.skip_labels}
        return _account(author) in map(_account, self.skip_authors) or any(
            label.casefold() in skipped_labels for label in labels
        )


def _account(login: str) -> str:
    """One App is "renovate[bot]" to the REST API, "app/renovate" to gh, "renovate" on the web."""
    return login.casefold().removeprefix("@").removeprefix("app/").removesuffix("[bot]")
