"""The casebook's file format: JSON Lines, one case a line."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from classifiers.patterns import PATTERNS
from classifiers.values import PublicCase

MAX_FILE_BYTES = 5 * 2**20

_REQUIRED = ("url", "repo", "patterns", "summary")
_OPTIONAL = ("variants", "fixes", "text", "signatures", "well_known")
# Nothing that could end a Markdown link or start markup inside one.
_URL = re.compile(r"https?://[\w.:-]+(?:/[\w.~/%?=&#+:,-]*)?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Entry:
    case: PublicCase
    text: str
    signatures: tuple[str, ...]
    well_known: bool
    variants: tuple[str, ...] = ()


def read_entries(path: Path) -> list[Entry]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ValueError(f"Cannot read the casebook {path}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"The casebook {path} is larger than {MAX_FILE_BYTES >> 20} MB")
    entries = []
    for number, line in enumerate(content.splitlines(), 1):
        try:
            if text := line.decode("utf-8-sig").strip():
                entries.append(_entry(json.loads(text)))
        except json.JSONDecodeError as error:
            raise ValueError(f"{path}, line {number}: not JSON ({error.msg})") from None
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    return entries


def _entry(record: Any) -> Entry:
    if not isinstance(record, dict):
        raise ValueError("a case must be a JSON object")
    for key in record:
        if key not in _REQUIRED + _OPTIONAL:
            raise ValueError(f"unknown key {key!r}; use {', '.join(_REQUIRED + _OPTIONAL)}")
    for key in _REQUIRED:
        if not record.get(key):
            raise ValueError(f"{key!r} is missing or empty")
    case = PublicCase(
        _text(record, "url"),
        _text(record, "repo"),
        _texts(record, "patterns"),
        _text(record, "summary"),
        _texts(record, "fixes"),
    )
    for url in (case.url, *case.fixes):
        if not _URL.fullmatch(url):
            raise ValueError(f"{url!r} is not a plain web address")
    for pattern in case.patterns:
        if pattern not in PATTERNS:
            raise ValueError(f"unknown pattern {pattern!r}; use {', '.join(PATTERNS)}")
    well_known = record.get("well_known", False)
    if not isinstance(well_known, bool):
        raise ValueError("'well_known' must be true or false")
    signatures, variants = _texts(record, "signatures"), _texts(record, "variants")
    return Entry(case, _text(record, "text"), signatures, well_known, variants)


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key, "")
    if not isinstance(value, str):
        raise ValueError(f"{key!r} must be a string")
    return value


def _texts(record: dict[str, Any], key: str) -> tuple[str, ...]:
    values = record.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError(f"{key!r} must be a list of strings")
    return tuple(values)
