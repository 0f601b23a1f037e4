"""What a report already points to, and so need not be told of."""

import re
from collections.abc import Iterator

from classifiers.values import Report

READ_CHARS = 262_144  # of each text; GitHub's own limit is lower

# "#12", "issue 12", ".../pull/12", "GH-12" and "HDFS-12". Not "other/repo#12", "UTF-8" or the
# frame "#12 0x4005d0". The opening look-ahead only saves time.
_NUMBER = re.compile(
    r"(?=[#A-Zipb])(?:(?<![A-Za-z0-9&])#|\b(?i:issues?|pull|pull request|pr|bug)[ /#]{1,2}"
    r"|\b(?!UTF|SHA|ISO|RFC|CVE|AES|UTC|GMT|GPT)[A-Z]{2,12}-)(\d{1,12})(?!\d| {1,4}0x)"
)
_GITHUB_URL = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+)/(?:issues|pull)/(\d+)")


def mentioned_numbers(report: Report) -> set[int]:
    return {int(number) for text in _texts(report) for number in _NUMBER.findall(text)}


def mentions_url(report: Report, *urls: str) -> bool:
    spellings = [spelling.lower() for url in urls for spelling in _spellings(url)]
    return any(
        spelling in text and re.search(rf"{re.escape(spelling)}(?!\d)", text)
        for text in map(str.lower, _texts(report))
        for spelling in spellings
    )


def _spellings(url: str) -> list[str]:
    if match := _GITHUB_URL.fullmatch(url):
        return [f"{match[1]}{joint}{match[2]}" for joint in ("#", "/issues/", "/pull/")]
    return [url.partition("://")[2]]


def _texts(report: Report) -> Iterator[str]:
    return (text[:READ_CHARS] for text in (report.title, report.body, *report.comments))
