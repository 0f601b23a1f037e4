"""Labelled reports: the JSON Lines that `ark train` and `ark evaluate` read."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ValidationError

from classifiers.patterns import PATTERNS
from classifiers.values import Report


class BadData(ValueError):
    """Labelled data that cannot be used. The message says where and why."""


@dataclass(frozen=True, slots=True)
class Labelled:
    report: Report
    patterns: tuple[str, ...]
    maybe: tuple[str, ...] = ()  # neither right nor wrong
    repo: str | None = None
    number: int | None = None
    url: str | None = None  # the issue that this report retells

    @property
    def unsure(self) -> bool:
        return bool(self.maybe) and not self.patterns


def _known(pattern: str) -> str:
    if pattern not in PATTERNS:
        raise ValueError(f"unknown pattern {pattern[:40]!r}; use one of {', '.join(PATTERNS)}")
    return pattern


_PatternIds = tuple[Annotated[str, AfterValidator(_known)], ...]


class _Record(BaseModel):
    title: str
    body: str | None = None
    patterns: _PatternIds
    maybe: _PatternIds = ()
    repo: str | None = None
    number: int | None = None
    url: str | None = None


def read_labelled(path: Path) -> list[Labelled]:
    """Reads a JSON Lines file, which is gzipped if its name ends in `.gz`."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            return [
                _parse(line, f"{path}, line {position}")
                for position, line in enumerate(lines, 1)
                if line.strip()
            ]
    except UnicodeDecodeError:
        raise BadData(f"{path} is not UTF-8 text.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise BadData(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def _parse(line: str, place: str) -> Labelled:
    try:
        record = _Record.model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        field = f"{problem['loc'][0]}: " if problem["loc"] else ""
        raise BadData(f"{place}: {field}{problem['msg']}") from None
    return Labelled(
        Report(record.title, record.body or ""),
        record.patterns,
        record.maybe,
        record.repo,
        record.number,
        record.url,
    )
