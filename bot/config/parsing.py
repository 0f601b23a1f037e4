"""From `ark.yml` files to one configuration, or to what is wrong with them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bot.config.fields import suggestion
from bot.config.located_yaml import Parsed, Problem, read_yaml, shown
from bot.config.repository import CONFIG_PATH, Config, DigestConfig, TeamPattern
from bot.errors import UserError

MAX_CONFIG_BYTES = 64 * 1024
MAX_PROBLEMS = 20

_UNSHOWN = "This file is private. `ark config check` says what is wrong with it."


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


@dataclass(frozen=True)
class ConfigFile:
    name: str
    data: bytes
    confidential: bool = False  # it is private, and the repository that it applies to is not


def combine(*files: ConfigFile) -> Config:
    """Each file overrides those before it, key by key. The first faulty one raises."""
    merged: dict[str, Any] = {}
    defined: list[str] = []
    mentionable: list[str] = []
    combined = Config()
    for file in files:
        parsed = _read(file.data)
        ids = patterns if isinstance(patterns := parsed.values.get("patterns"), dict) else ()
        defined += ids
        mentionable += () if file.confidential else ids
        config = _validate(file, parsed, {"defined": defined, "mentionable": mentionable})
        # A pattern is nothing but text for comments, so a confidential one cannot apply.
        unused = {"patterns"} if file.confidential else None
        for key, value in config.model_dump(exclude_unset=True, exclude=unused).items():
            merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
        # Two files that are each within a limit can pass it together.
        combined = _validate(file, replace(parsed, values=merged), {})
    return combined


def load_config(path: Path | None) -> Config:
    """The configuration in a local file, or the defaults when there is none."""
    return Config() if path is None else combine(read_file(path))


def read_file(path: Path) -> ConfigFile:
    try:
        with path.open("rb") as file:
            return ConfigFile(str(path), file.read(MAX_CONFIG_BYTES + 1))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


def _read(data: bytes) -> Parsed:
    too_large = (None, f"The file is larger than {MAX_CONFIG_BYTES // 1024} KiB.")
    return Parsed(problems=[too_large]) if len(data) > MAX_CONFIG_BYTES else read_yaml(data)


def _validate(file: ConfigFile, parsed: Parsed, ids: Mapping[str, list[str]]) -> Config:
    problems = list(parsed.problems)
    try:
        config = Config.model_validate(parsed.values, context=ids)
    except ValidationError as error:
        problems += ((parsed.line_of(one["loc"]), _explain(one)) for one in error.errors())
    else:
        if not problems:
            return config
    if file.confidential:
        problems = [(line, _UNSHOWN) for line in {line for line, _ in problems}]
    raise ConfigError(problems, file.name)


_WORDS = {
    "value_error": "{error}",
    "too_long": "at most {max_length} entries are allowed.",
    "too_short": "at least one entry is needed.",
    "missing": "this key is needed.",
}
_BOUNDS = {"greater_than_equal": "at least {ge}", "less_than_equal": "at most {le}"}
_EXPECTED = {
    "bool": "true or false",
    "int": "a whole number",
    "string": "text",
    "tuple": "a list",
    "dict": 'indented "key: value" lines',
    "model": 'indented "key: value" lines',
}


def _explain(detail: ErrorDetails) -> str:
    location, kind, given = detail["loc"], detail["type"], detail["input"]
    model, depth = _model_at(location)
    key = ".".join(str(part)[:60] for part in location[: depth + 1])
    if kind == "extra_forbidden":
        name = str(location[-1])
        if model is Config and name in DigestConfig.model_fields:
            return f'{shown(name)} belongs under "digest", indented.'
        return f"Unknown key {shown(name)}. {suggestion(name, model.model_fields)}"
    limits = detail.get("ctx", {})
    if kind in _WORDS:
        return f"{key}: {_WORDS[kind].format_map(limits)}"
    expected = _EXPECTED.get(kind.partition("_")[0], "another value")
    if kind in _BOUNDS:
        expected = _BOUNDS[kind].format_map(limits)
    if key == "digest":
        expected += ', such as "enabled: false"'
    if isinstance(given, str):
        return f"{key}: expected {expected}, not {shown(given)}."
    if kind == "string_type":
        return f'{key}: expected text. Put text that holds ":" or "[" in quotes.'
    return f"{key}: expected {expected}."


def _model_at(location: tuple[int | str, ...]) -> tuple[type[BaseModel], int]:
    """The model whose key a problem is about, and how deep its keys stand."""
    if location[0] == "digest" and len(location) > 1:
        return DigestConfig, 1
    if location[0] == "patterns" and len(location) > 2 and location[2] != "[key]":
        return TeamPattern, 2
    return Config, 0
