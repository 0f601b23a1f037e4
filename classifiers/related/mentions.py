"""What a report already points to, and so need not be told of."""

import re
from collections.abc import Iterator

from classifiers.values import Report

# "#12", "issue 12", ".../pull/12", "GH-12" and "HDFS-12", but not "other/repo#12".
_NUMBER = re.compile(
    r"(?:(?<![A-Za-z0-9&])#|\b(?i:issues?|pull|pull request|pr|bug)[ /#]{1,2}|\b[A-Z]{2,12}-)"
    r"(\d{1,12})(?!\d)"
)
_ADDRESS = re.compile(r"(?<![\w.-])([\w.-]{1,100}/[\w.-]{1,100})(?:#|/issues/|/pull/)(\d{1,12})")
READ_CHARS = 262_144  # of each text; GitHub's own limit is lower


def mentioned_numbers(report: Report) -> set[int]:
    return {int(number) for text in _texts(report) for number in _NUMBER.findall(text)}


def mentioned_addresses(report: Report) -> set[tuple[str, str]]:
    return {address for text in _texts(report) for address in addresses(text)}


def addresses(text: str) -> set[tuple[str, str]]:
    """The repository and number of each issue or pull request that is named in full."""
    return {(repo.lower(), number) for repo, number in _ADDRESS.findall(text)}


def _texts(report: Report) -> Iterator[str]:
    return (text[:READ_CHARS] for text in (report.title, report.body, *report.comments))
