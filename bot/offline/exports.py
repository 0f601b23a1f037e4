"""Reads a tracker's issues from an export or from GitHub."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from bot.config.settings import Settings
from bot.errors import UserError
from bot.offline.exported_issue import ExportedIssue
from bot.offline.json_records import Record, split_records
from classifiers.values import Tracker

MAX_EXPORT_BYTES = 1024**3
OWN_ISSUE_MARKER = "<!-- ark:"

_GZIP_MAGIC = b"\x1f\x8b"
_REPOSITORY = re.compile(r"(?:https?://([^/]+)/)?(\w[\w-]*/[\w.-]+?)(?:\.git|/issues)?/?")
_EXPORT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".gz")
_HINT = """\
An export is JSON or JSON Lines with a number and a title for each issue, as from:
  gh issue list --state all --limit 1000 --json number,title,body"""


@dataclass(frozen=True, slots=True)
class ExportedRepository:
    name: str  # owner/repo; if the export does not give that, its file's name among several
    tracker: Tracker | None  # None if the export does not name it
    issues: tuple[ExportedIssue, ...]  # and merged pull requests, by ascending number


@dataclass(frozen=True, slots=True)
class Export:
    repositories: tuple[ExportedRepository, ...]
    bad_records: tuple[str, ...]  # such as "record 2 (line 3): title: missing"

    @property
    def issue_count(self) -> int:
        return sum(not issue.is_pull for one in self.repositories for issue in one.issues)


def read_sources(
    sources: Sequence[str], settings: Settings, on_record: Callable[[], None] = lambda: None
) -> Export:
    """A source is a file, "-" for standard input, or a repository's name or address."""
    several = len(set(sources)) > 1
    found: dict[str, tuple[str, dict[int, ExportedIssue]]] = {}
    bad_records = []
    for source in dict.fromkeys(sources):
        label = _named(source) if several else ""
        good, bad = False, []
        for record in _records(source, settings):
            on_record()
            try:
                issue = _validated(record)
                name = issue.full_name or label
                _add(issue, found.setdefault(name.lower(), (name, {}))[1])
                good = True
            except ValueError as error:
                bad.append(f"{record.position}{label and f' of {label}'}: {error}")
        if bad and not good:
            raise UserError(f"No issue could be read from {_named(source)}; {bad[0]}.\n{_HINT}")
        bad_records += bad
    repositories = (_repository(name, issues, settings) for name, issues in found.values())
    return Export(tuple(repositories), tuple(bad_records))


def _records(source: str, settings: Settings) -> Iterator[Record]:
    full_name = _repository_named(source, settings)
    return _fetch(full_name, settings) if full_name else split_records(_read_text(source))


def _named(source: str) -> str:
    return "standard input" if source == "-" else source


def _repository_named(source: str, settings: Settings) -> str | None:
    found = _REPOSITORY.fullmatch(source) if len(source) < 250 else None
    if found is None:
        return None
    if found[1]:
        if found[1].removeprefix("www.") != settings.github_web_url.partition("://")[2]:
            raise UserError(
                f"{source} is not on {settings.github_web_url}. "
                "For GitHub Enterprise, set ARK_GITHUB_API_URL."
            )
        return found[2]
    # A mistyped file name should not be sent to GitHub.
    is_file = source.lower().endswith(_EXPORT_SUFFIXES) or Path(source).is_file()
    return None if is_file else found[2]


def _fetch(full_name: str, settings: Settings) -> Iterator[Record]:
    from bot.offline.from_github import list_issues

    count = 0
    try:
        for count, fields in enumerate(list_issues(full_name, settings), 1):
            yield Record(f"record {count}", fields | {"repo": full_name})
    except UserError as error:
        if not count:
            raise
        # What came before a rate limit is worth scanning, and may have cost the hour's calls.
        yield Record(f"record {count + 1}", problem=f"it and all later ones are unread. {error}")


def _read_text(source: str) -> str:
    name = _named(source)
    try:
        with sys.stdin.buffer if source == "-" else Path(source).open("rb") as file:
            data = _read_bounded(file.read, name)
        if data.startswith(_GZIP_MAGIC):
            data = _read_bounded(gzip.GzipFile(fileobj=io.BytesIO(data)).read, name)
        text = data.decode(json.detect_encoding(data), "surrogateescape")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UserError(f"{name} is a damaged or incomplete gzip file.") from None
    except OSError as error:
        raise UserError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{name} is not UTF-8 text.") from None
    if not text or text.isspace():
        raise UserError(f"There is nothing in {name}.")
    return text


def _read_bounded(read: Callable[[int], bytes], name: str) -> bytearray:
    data = bytearray()
    while chunk := read(1024**2):
        data += chunk
        if len(data) > MAX_EXPORT_BYTES:
            raise UserError(f"{name} holds more than 1 GiB. Export fewer issues or fewer fields.")
    return data


def _add(issue: ExportedIssue, issues: dict[int, ExportedIssue]) -> None:
    # Pages overlap when an issue is opened during an export, so a plain repeat is no error.
    first = issues.setdefault(issue.number, issue)
    if (first.title, first.body) != (issue.title, issue.body):
        raise ValueError(f"number {issue.number} is already taken by an earlier record")


def _validated(record: Record) -> ExportedIssue:
    if not isinstance(record.fields, dict):
        raise ValueError(record.problem or "expected an object with a number and a title")
    try:
        return ExportedIssue.model_validate(record.fields)
    except ValidationError as error:
        reasons = {
            problem["loc"][0]: "missing" if problem["type"] == "missing" else problem["msg"]
            for problem in error.errors()
        }
        said = (f"{key}: {why.removeprefix('Value error, ')}" for key, why in reasons.items())
        raise ValueError("; ".join(said)) from None


def _repository(
    name: str, issues: dict[int, ExportedIssue], settings: Settings
) -> ExportedRepository:
    first = next(iter(issues.values()))
    return ExportedRepository(
        name,
        Tracker(name, first.web_url or settings.github_web_url) if first.full_name else None,
        tuple(
            issue
            for _, issue in sorted(issues.items())
            if (issue.is_merged or not issue.is_pull)
            and not issue.body.lstrip().startswith(OWN_ISSUE_MARKER)
        ),
    )
