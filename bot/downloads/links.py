"""Telling links to logs from the other links of an issue."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import httpx

from bot.config.settings import Settings
from bot.downloads.hosts import is_on, is_operators_own
from classifiers.values import Tracker

MAX_URL_CHARS = 2000
MAX_URLS_EXAMINED = 10_000
LOG_SUFFIXES = (".log", ".txt", ".json", ".jsonl", ".gz", ".tgz", ".zip")
ATTACHMENT_SUFFIXES = (*LOG_SUFFIXES, ".debug", ".md", ".csv", ".tsv", ".jsonc")

# Code blocks are searched too: a file dropped into an issue form's log field lands in one.
_URL = re.compile(
    r"https?://(?:[^\s<>\"`|()\[\]\\，。；：、！？）]++|\([\w.%-]*+\)|\[[0-9a-f:]++\])++",
    re.IGNORECASE,
)
_ATTACHMENT = re.compile(r"/(?:user-attachments|[^/]+/[^/]+)/files/[0-9]+/[^/]+")
_SOURCE_PAGE = re.compile(r"/(?:blob|blame|tree)/")
_JOB = re.compile(
    r"/(?P<repository>[^/]+/[^/]+)/(?:"
    r"(?:actions/runs/[0-9]+(?:/attempts/[0-9]+)?/jobs?|runs)/(?P<id>[0-9]{1,18})(?:/.*)?"
    r"|actions/runs/(?P<run>[0-9]{1,18})(?:/attempts/(?P<attempt>[0-9]{1,4}))?/?)"
)
# Alone, an id must be long enough not to be a user's name.
_GIST = re.compile(
    r"(?:/[^/]+/|/(?=[0-9a-f]{20}|[0-9]+\b))(?P<id>[0-9a-f]{1,40})(?:\.git)?"
    r"(?P<raw>/raw(?:/[0-9a-f]{40})?(?:/(?P<file>[^/]+))?)?(?:/[0-9a-f]{40}|/revisions)?/?"
)
_GIST_SITES = ("https://gist.github.com", "https://gist.githubusercontent.com")


@dataclass(frozen=True, slots=True)
class File:
    url: httpx.URL
    name: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Gist:
    id: str

    @property
    def name(self) -> str:
        return f"gist {self.id[:7]}"  # the whole id is the key to a secret gist


@dataclass(frozen=True, slots=True)
class Job:
    id: int

    @property
    def name(self) -> str:
        return f"job {self.id}"


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    attempt: int | None = None

    @property
    def name(self) -> str:
        return f"run {self.id}"


Link = File | Gist | Job | Run


def find_links(texts: Sequence[str], tracker: Tracker, settings: Settings) -> dict[Link, int]:
    """Each link to a log, in order, with the place of the first text that holds it."""
    addresses: dict[str, int] = {}
    for place, text in enumerate(texts):
        for address in _URL.findall(text):
            if len(address) <= MAX_URL_CHARS:
                addresses.setdefault(_without_prose(address), place)
    links: dict[Link, int] = {}
    for address, place in islice(addresses.items(), MAX_URLS_EXAMINED):
        try:
            url = httpx.URL(address).copy_with(fragment=None)
        except (httpx.InvalidURL, ValueError):
            continue
        if link := _job(url, tracker) or _gist(url, tracker) or _file(url, settings):
            links.setdefault(link, place)
    return links


def _without_prose(address: str) -> str:
    # Chinese goes on after a link without a space.
    while not address[-1].isascii() or address[-1] in ".,;:!?'*_~":
        address = address[:-1]
    return address


def _job(url: httpx.URL, tracker: Tracker) -> Job | Run | None:
    job = _JOB.fullmatch(url.path)
    if not job or job["repository"].lower() != tracker.full_name.lower():
        return None
    if not is_on(url, tracker.web_url, "https://github.com"):
        return None
    if job["run"]:
        return Run(int(job["run"]), int(job["attempt"] or 0) or None)
    return Job(int(job["id"]))


def _gist(url: httpx.URL, tracker: Tracker) -> Gist | File | None:
    if is_on(url, *_GIST_SITES, tracker.web_url.replace("://", "://gist.", 1)):
        gist = _GIST.fullmatch(url.path)
    elif url.path.startswith("/gist/") and is_on(url, tracker.web_url):
        gist = _GIST.fullmatch(url.path.removeprefix("/gist"))
    else:
        return None
    if not gist:
        return None
    whole = Gist(gist["id"])
    return File(url, gist["file"] or whole.name) if gist["raw"] else whole


def _file(url: httpx.URL, settings: Settings) -> File | None:
    name = url.path.rpartition("/")[2]
    if _ATTACHMENT.fullmatch(url.path):
        suffixes: tuple[str, ...] = ATTACHMENT_SUFFIXES
    elif _SOURCE_PAGE.search(url.path):
        return None
    else:  # where a .json or .zip is far more often a manifest or a release than a log
        suffixes = LOG_SUFFIXES if is_operators_own(url, settings) else (".log", ".log.gz")
    return File(url, name) if name.lower().endswith(suffixes) else None
