"""Labelled reports: the JSON Lines that `ark train` and `ark evaluate` read."""

import gzip
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ValidationError, model_validator

from classifiers.model.features import Floats
from classifiers.patterns import PATTERNS
from classifiers.values import Report

_EXAMPLES = ("retold", "invented", "casebook")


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
    group: str | None = None  # reports of one fault share it
    presumed: bool = False  # nobody read it, and most such reports hold no hazard

    @property
    def unsure(self) -> bool:
        return bool(self.maybe) and not self.patterns

    @property
    def tracker(self) -> str:
        return (self.repo or "").lower()

    @property
    def origin(self) -> Literal["real", "presumed", "retold", "invented"]:
        if not self.repo:
            return "invented"
        return "retold" if self.url else "presumed" if self.presumed else "real"


def in_order(reports: Iterable[Labelled]) -> list[Labelled]:
    """Each text once, and sorted, so that the order of the files does not change the weights."""
    ordered = sorted(reports, key=lambda e: (e.report.title, e.report.body, e.patterns, e.tracker))
    return list({each.report: each for each in ordered}.values())


def targets_of(reports: Sequence[Labelled]) -> Floats:
    """Report by pattern: 1, 0, or NaN for `maybe`."""
    labels = np.array([[pattern in each.patterns for pattern in PATTERNS] for each in reports])
    maybe = np.array([[pattern in each.maybe for pattern in PATTERNS] for each in reports])
    return np.where(maybe & ~labels, np.nan, labels).astype(np.float32)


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
    group: str | None = None
    presumed: bool = False

    @model_validator(mode="before")
    @classmethod
    def _without_a_teams_patterns(cls, record: Any) -> Any:
        """An exported verdict may name a pattern of ark.yml, which the model does not learn."""
        if isinstance(record, dict) and "verdict" in record:
            named = record.get("patterns")
            if isinstance(named, list) and named:
                known = [name for name in named if str(name) in PATTERNS]
                return record | {"patterns": known, "maybe": [] if known else list(PATTERNS)}
        return record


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


def shipped_examples() -> list[Labelled]:
    """The retold and invented reports that come with ARK."""
    in_wheel, in_checkout = Path(__file__).with_name("data"), Path(__file__).parents[2] / "data"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    paths = (path for kind in _EXAMPLES for path in sorted(folder.glob(f"{kind}*.jsonl")))
    return [labelled for path in paths for labelled in read_labelled(path)]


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
        record.group,
        record.presumed,
    )
