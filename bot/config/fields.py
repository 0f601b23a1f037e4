"""The kinds of value in `ark.yml`, each with the words for a mistake in it."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Annotated, Any
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ValidationInfo,
    WithJsonSchema,
)

from bot.config.located_yaml import shown
from classifiers.patterns import FAMILIES, PATTERNS

_ID = r"^[a-z][a-z0-9]*(-[a-z0-9]+)*$"
_LONGEST_ID = 40
# Nothing that could end a Markdown link or start markup inside one.
_URL = r"^https?://[\w.:-]+([/?#][\w.~/%?=&#+:,-]*)?$"
_LONGEST_URL = 500


def suggestion(word: str, choices: Collection[str]) -> str:
    close = get_close_matches(word[:100].lower(), choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(choices)}."


def one_of(what: str, choices: Collection[str]) -> BeforeValidator:
    def choose(value: object) -> str:
        if not isinstance(value, str):
            raise ValueError(f"expected one {what}. Choose from: {', '.join(choices)}.")
        choice = value.strip().lower()
        if choice not in choices:
            raise ValueError(f"{shown(value)} is not a {what}. {suggestion(value, choices)}")
        return choice

    return BeforeValidator(choose)


def one_line(shortest: int, longest: int) -> AfterValidator:
    def check(text: str) -> str:
        text = text.replace("\N{NO-BREAK SPACE}", " ").strip()  # as copied from a web page
        if not shortest <= len(text) <= longest:
            raise ValueError(f"{shown(text)} must have {shortest} to {longest} characters.")
        if any(character < " " or "\ud800" <= character <= "\udfff" for character in text):
            raise ValueError(f"{shown(text)} must be one line with no control characters.")
        return text

    return AfterValidator(check)


def time_zone(name: str) -> str:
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


def one_or_many(item: Any) -> BeforeValidator:
    return BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value,
        json_schema_input_type=item | list[item],
    )


def _reference(what: str, built_in: Collection[str]) -> AfterValidator:
    """The context holds the team's own ids. A stored configuration has none, and was checked."""

    def check(value: str, info: ValidationInfo) -> str:
        choice = value.strip().lower()
        if info.context and choice not in (*built_in, *info.context["defined"]):
            choices = (*built_in, *info.context["mentionable"])
            raise ValueError(f"{shown(value)} is not a {what}. {suggestion(value, choices)}")
        return choice

    return AfterValidator(check)


def _new_id(text: str) -> str:
    if text in PATTERNS or text in FAMILIES:
        raise ValueError(f'{shown(text)} is built in. Add to a pattern under "signatures".')
    if len(text) > _LONGEST_ID or not re.fullmatch(_ID, text):
        raise ValueError(
            f'{shown(text)} must be an id like "shard-drift": at most {_LONGEST_ID} small '
            "letters, digits and hyphens."
        )
    return text


def _repository_name(text: str) -> str:
    if not re.fullmatch(r"(?:\w[\w-]{0,38}/)?(?!\.+$)[\w.-]{1,100}", text, re.ASCII):
        raise ValueError(f'{shown(text)} is not a repository, such as "sdk" or "acme/sdk".')
    return text


def _web_address(text: str) -> str:
    if len(text) > _LONGEST_URL or not re.fullmatch(_URL, text, re.ASCII):
        raise ValueError(f"{shown(text)} is not a plain https:// address. Percent-encode the rest.")
    return text


PatternId = Annotated[
    str,
    _reference("pattern", PATTERNS),
    WithJsonSchema({"anyOf": [{"enum": list(PATTERNS)}, {"type": "string", "pattern": _ID}]}),
]
FamilyOrPattern = Annotated[str, _reference("family or pattern", (*FAMILIES, *PATTERNS))]
Family = Annotated[str, one_of("family", FAMILIES), WithJsonSchema({"enum": list(FAMILIES)})]
NewPatternId = Annotated[str, AfterValidator(_new_id)]
RepositoryName = Annotated[str, AfterValidator(_repository_name)]
LabelName = Annotated[str, one_line(1, 50)]
Login = Annotated[str, one_line(1, 100)]
ErrorText = Annotated[str, one_line(4, 500)]
# YAML's `|` and `>` blocks bring line breaks along.
Advice = Annotated[str, AfterValidator(lambda text: " ".join(text.split())), one_line(1, 1000)]
Link = Annotated[
    str, AfterValidator(_web_address), WithJsonSchema({"type": "string", "pattern": _URL})
]
