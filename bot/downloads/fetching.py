"""Downloading what the links lead to."""

import itertools
import time
from collections.abc import Callable, Sequence
from http import HTTPStatus

import httpx
from pydantic import BaseModel, ValidationError

from bot.config.settings import Settings
from bot.downloads.exchange import FAILURES, Answer, exchange
from bot.downloads.hosts import is_allowed
from bot.downloads.links import File, Gist, Job, Link, find_links
from bot.downloads.unpacking import MAX_FILE_BYTES, Reason, Unpacker
from classifiers.values import Log, LogProblem, Tracker

MAX_LINKS = 20  # fetched for one issue
MAX_LINKS_NAMED = 40  # fetched or named as a problem
MAX_GIST_FILES = 20
MAX_REDIRECTS = 5
MAX_DOWNLOAD_SECONDS = 25
MAX_ISSUE_SECONDS = 60

_REDIRECTS = (301, 302, 303, 307, 308)
_NOT_FOUND = (401, 403, 404, 410, 451)


def fetch_logs(
    texts: Sequence[str],
    *,
    tracker: Tracker,
    settings: Settings,
    job_log_url: Callable[[int], str | None],
) -> tuple[list[Log], list[LogProblem]]:
    """The logs that `texts` link to, earlier links first. Their text is not yet redacted."""
    unpacker = Unpacker()
    fetcher = _Fetcher(settings, job_log_url, unpacker)
    for link in itertools.islice(find_links(texts, tracker, settings), MAX_LINKS_NAMED):
        try:
            fetcher.fetch(link)
        except _Unread as unread:
            unpacker.note(link.name, unread.reason)
    return unpacker.logs, unpacker.problems


class _Unread(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class _GistFile(BaseModel):
    content: str | None = None
    truncated: bool = False
    raw_url: str = ""


class _GistListing(BaseModel):
    files: dict[str, _GistFile]


class _Fetcher:
    def __init__(
        self, settings: Settings, job_log_url: Callable[[int], str | None], unpacker: Unpacker
    ) -> None:
        self._settings = settings
        self._job_log_url = job_log_url
        self._unpacker = unpacker
        self._links_left = MAX_LINKS
        self._deadline = time.monotonic() + MAX_ISSUE_SECONDS

    def fetch(self, link: Link) -> None:
        if isinstance(link, File) and not is_allowed(link.url, self._settings):
            raise _Unread("host-not-allowed")
        if not self._links_left or self._unpacker.is_full:
            raise _Unread("too-many")
        if time.monotonic() >= self._deadline:
            raise _Unread("timed-out")
        self._links_left -= 1
        match link:
            case File():
                self._unpacker.add(link.name, self._download(link.url))
            case Gist():
                self._fetch_gist(link)
            case Job():
                address = self._job_log_url(link.id)
                if address is None:
                    raise _Unread("not-found")
                self._unpacker.add(link.name, self._download(address))

    def _fetch_gist(self, gist: Gist) -> None:
        answer = self._download(f"{self._settings.github_api_url}/gists/{gist.id}")
        try:
            files = _GistListing.model_validate_json(answer).files
        except ValidationError:
            raise _Unread("too-many" if len(answer) > MAX_FILE_BYTES else "unreadable") from None
        for position, (name, file) in enumerate(files.items()):
            if position == MAX_GIST_FILES or self._unpacker.is_full:
                raise _Unread("truncated")
            self._fetch_gist_file(name, file)

    def _fetch_gist_file(self, name: str, file: _GistFile) -> None:
        if file.content is not None and not file.truncated:
            self._unpacker.add(name, file.content.encode())
            return
        try:
            self._unpacker.add(name, self._download(file.raw_url))
        except _Unread as unread:
            if file.content:
                self._unpacker.add(name, file.content.encode(), cut=True)
            else:
                self._unpacker.note(name, unread.reason)

    def _download(self, address: httpx.URL | str) -> bytes:
        try:
            answer = self._follow(httpx.URL(address))
        except httpx.TimeoutException:
            raise _Unread("timed-out") from None
        except FAILURES:
            raise _Unread("unreachable") from None
        is_rate_limited = answer.headers.get("x-ratelimit-remaining") == "0"
        if answer.status in _NOT_FOUND and not is_rate_limited:
            raise _Unread("not-found")
        if answer.status != HTTPStatus.OK:
            raise _Unread("unreachable")
        if _is_web_page(answer):  # a private file's link ends at the sign-in page
            raise _Unread("not-found")
        # No encoding was asked for. One that is gzip all the same is unpacked like a .gz file.
        if answer.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
            raise _Unread("unreadable")
        return answer.body

    def _follow(self, url: httpx.URL) -> Answer:
        deadline = min(self._deadline, time.monotonic() + MAX_DOWNLOAD_SECONDS)
        for _ in range(MAX_REDIRECTS + 1):
            if not is_allowed(url, self._settings):
                raise _Unread("host-not-allowed")
            seconds = deadline - time.monotonic()
            if seconds <= 0:
                raise _Unread("timed-out")
            answer = exchange("GET", url, seconds=seconds, max_bytes=MAX_FILE_BYTES)
            if answer.status not in _REDIRECTS or "location" not in answer.headers:
                return answer
            url = url.join(answer.headers["location"])
        raise _Unread("unreachable")


def _is_web_page(answer: Answer) -> bool:
    is_html = answer.headers.get("content-type", "").lower().startswith("text/html")
    return is_html and answer.body[:1024].lstrip().startswith(b"<")
