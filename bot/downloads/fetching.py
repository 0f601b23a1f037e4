"""Downloading what the links lead to."""

import itertools
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from http import HTTPStatus
from typing import IO, Protocol

import httpx
from cachetools import TTLCache, cached
from pydantic import BaseModel, ValidationError

from bot.config.settings import Settings
from bot.downloads.exchange import FAILURES, exchange
from bot.downloads.hosts import is_allowed
from bot.downloads.links import File, Gist, Job, Link, Run, find_links
from bot.downloads.memory import clock
from bot.downloads.unpacking import Unpacker, scratch_file
from classifiers.values import Log, LogProblem, Reason, Tracker

MAX_LINKS = 20  # fetched for one issue
MAX_LINKS_NAMED = 40  # fetched or named as a problem
MAX_GIST_FILES = 20
MAX_GIST_BYTES = 32 * 1024 * 1024  # of the API's answer
MAX_RUN_JOBS = 3
MAX_REDIRECTS = 5
MAX_DOWNLOAD_BYTES = 256 * 1024 * 1024
MAX_DOWNLOAD_SECONDS = 25
MAX_ISSUE_SECONDS = 60

_NOT_FOUND = (401, 403, 404, 410, 451)

# Gists are read without a token, which GitHub allows 60 times an hour.
_GISTS: TTLCache[str, bytes] = TTLCache(8 * 1024 * 1024, ttl=15 * 60, getsizeof=len)
_gist_quota_renewed_at: dict[str, float] = {}  # by the API's address


class Actions(Protocol):
    """A repository's workflow runs. Both answer None where GitHub does not tell."""

    def job_log_url(self, job_id: int) -> str | None: ...

    def telling_jobs(self, run_id: int, attempt: int | None) -> list[int] | None: ...


def fetch_logs(
    texts: Sequence[str], *, tracker: Tracker, settings: Settings, actions: Actions
) -> tuple[list[Log], list[LogProblem]]:
    """The logs that `texts` link to, earlier links first. Their text is not yet redacted."""
    unpacker = Unpacker()
    fetcher = _Fetcher(settings, actions, unpacker)
    origins = find_links(texts, tracker, settings)
    logs: list[Log] = []
    for link, place in itertools.islice(origins.items(), MAX_LINKS_NAMED):
        fetcher.fetch(link)
        logs += [replace(log, linked_from=place) for log in unpacker.logs[len(logs) :]]
    return logs, unpacker.problems


class _Unread(Exception):
    def __init__(self, reason: Reason, retry_at: float | None = None) -> None:
        self.reason, self.retry_at = reason, retry_at


class _GistFile(BaseModel):
    content: str | None = None
    truncated: bool = False
    raw_url: str = ""


class _GistListing(BaseModel):
    files: dict[str, _GistFile]


class _Fetcher:
    def __init__(self, settings: Settings, actions: Actions, unpacker: Unpacker) -> None:
        self._settings = settings
        self._actions = actions
        self._unpacker = unpacker
        self._fetched: set[Link] = set()
        self._deadline = clock() + MAX_ISSUE_SECONDS

    def fetch(self, link: Link) -> None:
        if link in self._fetched:  # a job, and also its run
            return
        try:
            self._admit(link)
            match link:
                case File():
                    self._fetch_file(link.name, link.url)
                case Gist():
                    self._fetch_gist(link)
                case Run():
                    self._fetch_run(link)
                case Job():
                    if (address := self._actions.job_log_url(link.id)) is None:
                        raise _Unread("not-found")
                    self._fetch_file(link.name, address, named_by_api=True)
        except _Unread as unread:
            self._unpacker.note(link.name, unread.reason, unread.retry_at)

    def _admit(self, link: Link) -> None:
        if isinstance(link, File) and not is_allowed(link.url, self._settings):
            raise _Unread("host-not-allowed")
        if len(self._fetched) == MAX_LINKS or self._unpacker.is_full:
            raise _Unread("too-many")
        if clock() >= self._deadline:
            raise _Unread("timed-out")
        self._fetched.add(link)

    def _fetch_file(self, name: str, address: httpx.URL | str, named_by_api: bool = False) -> None:
        with self._download(address, named_by_api) as file:
            self._unpacker.add(name, file, cut=file.seek(0, 2) > MAX_DOWNLOAD_BYTES)

    def _fetch_run(self, run: Run) -> None:
        if not (jobs := self._actions.telling_jobs(run.id, run.attempt)):
            raise _Unread("not-found")
        for job in jobs[:MAX_RUN_JOBS]:
            self.fetch(Job(job))
        if len(jobs) > MAX_RUN_JOBS:
            raise _Unread("truncated")

    def _fetch_gist(self, gist: Gist) -> None:
        answer = self._gist_listing(f"{self._settings.github_api_url}/gists/{gist.id}")
        try:
            files = _GistListing.model_validate_json(answer).files
        except ValidationError:
            raise _Unread("too-many" if len(answer) > MAX_GIST_BYTES else "unreadable") from None
        for position, (name, file) in enumerate(files.items()):
            if position == MAX_GIST_FILES or self._unpacker.is_full:
                raise _Unread("truncated")
            self._fetch_gist_file(name, file)

    @cached(_GISTS, key=lambda _self, address: address, lock=threading.Lock())
    def _gist_listing(self, address: str) -> bytes:
        api = self._settings.github_api_url
        if (renewed_at := _gist_quota_renewed_at.get(api, 0)) > time.time():
            raise _Unread("unreachable", renewed_at)
        try:
            with self._download(address) as file:
                return file.read(MAX_GIST_BYTES + 1)
        except _Unread as unread:
            _gist_quota_renewed_at[api] = unread.retry_at or 0
            raise

    def _fetch_gist_file(self, name: str, file: _GistFile) -> None:
        if file.content is not None and not file.truncated:
            self._unpacker.add(name, file.content.encode())
            return
        try:
            self._fetch_file(name, file.raw_url)
        except _Unread as unread:
            if file.content:
                self._unpacker.add(name, file.content.encode(), cut=True)
            else:
                self._unpacker.note(name, unread.reason)

    @contextmanager
    def _download(
        self, address: httpx.URL | str, named_by_api: bool = False
    ) -> Iterator[IO[bytes]]:
        with scratch_file() as file:
            try:
                answer = self._follow(httpx.URL(address), file, named_by_api)
                file.seek(0)
            except httpx.TimeoutException:
                raise _Unread("timed-out") from None
            except FAILURES:
                raise _Unread("unreachable") from None
            _refuse_unless_file(answer, file.read(1024))
            file.seek(0)
            yield file

    def _follow(self, url: httpx.URL, file: IO[bytes], named_by_api: bool) -> httpx.Response:
        deadline = min(self._deadline, clock() + MAX_DOWNLOAD_SECONDS)
        for hop in range(MAX_REDIRECTS + 1):
            if not is_allowed(url, self._settings, named_by_api=named_by_api and not hop):
                raise _Unread("host-not-allowed")
            seconds = deadline - clock()
            if seconds <= 0:
                raise _Unread("timed-out")
            answer = exchange("GET", url, file, seconds=seconds, max_bytes=MAX_DOWNLOAD_BYTES)
            if not answer.has_redirect_location:
                return answer
            url = url.join(answer.headers["location"])
        raise _Unread("unreachable")


def _refuse_unless_file(answer: httpx.Response, start: bytes) -> None:
    headers = answer.headers
    if answer.is_error and headers.get("x-ratelimit-remaining") == "0":
        reset = headers.get("x-ratelimit-reset", "")
        latest = time.time() + 3600
        raise _Unread("unreachable", min(float(reset), latest) if reset.isdecimal() else None)
    if answer.status_code != HTTPStatus.OK:
        raise _Unread("not-found" if answer.status_code in _NOT_FOUND else "unreachable")
    is_html = headers.get("content-type", "").lower().startswith("text/html")
    if is_html and start.lstrip().startswith(b"<"):  # a private file's link ends at signing in
        raise _Unread("not-found")
    # No encoding was asked for. One that is gzip all the same is unpacked like a .gz file.
    if headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
        raise _Unread("unreadable")
