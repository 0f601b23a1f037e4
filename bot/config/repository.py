"""A repository's own choices, from `.github/ark.yml`."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from bot.config.located_yaml import Problem, read_yaml, shown
from bot.errors import UserError
from classifiers.patterns import FAMILIES, PATTERNS

CONFIG_PATH = ".github/ark.yml"
MAX_CONFIG_BYTES = 64 * 1024
MAX_PROBLEMS = 20

Mode = Literal["off", "on-command", "label", "comment"]
Day = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
CommentLanguage = Literal["auto", "en", "zh"]


class ConfigError(UserError):
    """What is wrong with a configuration, by line. A message may repeat the file's own text."""

    def __init__(self, problems: Iterable[Problem], source: str = CONFIG_PATH) -> None:
        self.source = source
        self.problems = sorted(problems, key=lambda problem: problem[0] or 0)
        if (more := len(self.problems) - MAX_PROBLEMS) > 0:
            self.problems[MAX_PROBLEMS:] = [(None, f"There are {more} more problems.")]
        super().__init__(
            "\n".join(
                f"{source}, line {line}: {message}" if line else f"{source}: {message}"
                for line, message in self.problems
            )
        )


def _suggestion(word: str, choices: Collection[str]) -> str:
    close = get_close_matches(word[:100].lower(), choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(choices)}."


def _one_of(what: str, choices: Collection[str]) -> BeforeValidator:
    def choose(value: object) -> str:
        if not isinstance(value, str):
            raise ValueError(f"expected one {what}. Choose from: {', '.join(choices)}.")
        choice = value.strip().lower()
        if choice not in choices:
            raise ValueError(f"{shown(value)} is not a {what}. {_suggestion(value, choices)}")
        return choice

    return BeforeValidator(choose)


def _one_line(shortest: int, longest: int) -> AfterValidator:
    def check(text: str) -> str:
        text = text.replace("\N{NO-BREAK SPACE}", " ").strip()  # as copied from a web page
        if not shortest <= len(text) <= longest:
            raise ValueError(f"{shown(text)} must have {shortest} to {longest} characters.")
        if any(character < " " or "\ud800" <= character <= "\udfff" for character in text):
            raise ValueError(f"{shown(text)} must be one line with no control characters.")
        return text

    return AfterValidator(check)


def _time_zone(name: str) -> str:
    if name == "UTC":
        return name
    zones = {zone.lower(): zone for zone in available_timezones() - {"localtime"}}
    if zone := zones.get(name.lower()):
        return zone
    by_city = {key.rpartition("/")[2]: zone for key, zone in zones.items() if "/" in key} | zones
    # "UTC+8" is close to "Etc/GMT+8", which is eight hours the other way.
    close = get_close_matches(name[:100].lower(), by_city, n=1, cutoff=0.8)
    hint = 'Use a name such as "Europe/Berlin" or "Asia/Shanghai".'
    if close and not any(character.isdigit() for character in name):
        hint = f'Did you mean "{by_city[close[0]]}"?'
    raise ValueError(f"{shown(name)} is not a time zone. {hint}")


_ONE_OR_MANY = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
_PatternId = Annotated[str, _one_of("pattern", PATTERNS)]
_FamilyOrPattern = Annotated[str, _one_of("family or pattern", (*FAMILIES, *PATTERNS))]
_LabelName = Annotated[str, _one_line(1, 50)]
_Login = Annotated[str, _one_line(1, 100)]
_Signature = Annotated[str, _one_line(4, 500)]


class DigestConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    enabled: bool = True
    day: Annotated[Day, _one_of("day", get_args(Day))] = "monday"
    hour: int = Field(default=9, ge=0, le=23)
    timezone: Annotated[str, AfterValidator(_time_zone)] = "UTC"

    @property
    def weekday(self) -> int:
        """Monday is 0, as in `datetime.weekday`."""
        return get_args(Day).index(self.day)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    mode: Annotated[Mode, _one_of("mode", get_args(Mode))] = "comment"
    ignore_patterns: Annotated[tuple[_PatternId, ...], _ONE_OR_MANY] = ()
    skip_labels: Annotated[tuple[_LabelName, ...], _ONE_OR_MANY] = ()
    skip_authors: Annotated[tuple[_Login, ...], _ONE_OR_MANY] = ()
    labels: dict[_FamilyOrPattern, _LabelName] = {}
    max_comments_per_hour: int = Field(default=60, ge=0, le=1_000_000)
    comment_on_recurring: bool = False
    signatures: dict[_Signature, _PatternId] = Field(default={}, max_length=200)
    reviewer: bool = True
    language: Annotated[CommentLanguage, _one_of("language", get_args(CommentLanguage))] = "auto"
    digest: DigestConfig = DigestConfig()

    @property
    def acts_unasked(self) -> bool:
        return self.mode in ("comment", "label")

    @property
    def comments_unasked(self) -> bool:
        return self.mode == "comment" and self.max_comments_per_hour > 0

    def label_for(self, pattern_id: str) -> str:
        family = PATTERNS[pattern_id].family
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


def parse_config(data: bytes) -> Config:
    if len(data) > MAX_CONFIG_BYTES:
        raise ConfigError([(None, f"The file is larger than {MAX_CONFIG_BYTES // 1024} KiB.")])
    document = read_yaml(data)
    try:
        config = Config.model_validate(document.values)
    except ValidationError as error:
        invalid = [(document.line_of(detail["loc"]), _explain(detail)) for detail in error.errors()]
        raise ConfigError(document.problems + invalid) from None
    if document.problems:
        raise ConfigError(document.problems)
    return config


def load_config(path: Path | None) -> Config:
    """The configuration in a local file, or the defaults when there is none."""
    if path is None:
        return Config()
    try:
        with path.open("rb") as file:
            return parse_config(file.read(MAX_CONFIG_BYTES + 1))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except ConfigError as error:
        raise ConfigError(error.problems, str(path)) from None


_EXPECTED = {
    "bool": "true or false",
    "int": "a whole number",
    "string": "text",
    "tuple": "a list",
    "dict": 'indented "key: value" lines',
    "model": 'indented "key: value" lines, such as "enabled: false"',
}


def _explain(detail: ErrorDetails) -> str:
    location, kind, given = detail["loc"], detail["type"], detail["input"]
    in_digest = location[0] == "digest" and len(location) > 1
    if kind == "extra_forbidden":
        key = str(location[-1])
        if not in_digest and key in DigestConfig.model_fields:
            return f'{shown(key)} belongs under "digest", indented.'
        keys = (DigestConfig if in_digest else Config).model_fields
        return f"Unknown key {shown(key)}. {_suggestion(key, keys)}"

    key = ".".join(map(str, location[: 2 if in_digest else 1]))
    limits = detail.get("ctx", {})
    if kind == "value_error":
        return f"{key}: {limits['error']}"
    if kind == "too_long":
        return f"{key}: at most {limits['max_length']} entries are allowed."
    if kind == "greater_than_equal":
        expected = f"at least {limits['ge']}"
    elif kind == "less_than_equal":
        expected = f"at most {limits['le']}"
    else:
        expected = _EXPECTED.get(kind.partition("_")[0], "another value")
    if isinstance(given, str):
        return f"{key}: expected {expected}, not {shown(given)}."
    if kind == "string_type":
        return f'{key}: expected text. Put text that holds ":" or "[" in quotes.'
    return f"{key}: expected {expected}."
