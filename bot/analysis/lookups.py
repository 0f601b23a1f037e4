"""What a comment takes from the repository itself: where to look, and the release with a fix."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Literal, Protocol, TypeVar
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter, ValidationError

from bot.github import errors
from bot.github.code import Code, PublishedRelease
from bot.github.repository import Repository
from classifiers.pointers import versions
from classifiers.pointers.errors import error_phrases, line_of
from classifiers.pointers.files import Pointer, find_pointers, is_product_code, resolve
from classifiers.text.document import Document
from classifiers.values import CodeLink, Examination, Finding, Related, Release, Tracker

MAX_CALLS = 14
MAX_LINKS = 3
MAX_SEARCHES = 2
MAX_RELEASES_TRIED = 4  # a release from a maintenance branch may lack the fix

_LINKS = TypeAdapter(list[CodeLink])
_RELEASES = TypeAdapter(list[Release])

Found = TypeVar("Found")


class Memory(Protocol):
    """One repository's answers, so that a comment stays as it is and costs its calls once."""

    def get(self, question: str) -> str | None: ...

    def keep(self, question: str, answer: str) -> None: ...


def look_up(
    examination: Examination,
    document: Document,
    github: Repository,
    tracker: Tracker,
    *,
    opened_at: datetime | None,
    memory: Memory | None = None,
    max_calls: int = MAX_CALLS,
) -> Examination:
    """Whatever GitHub refuses, or lies past `max_calls`, is left out."""
    lookup = _Lookup(document, _rationed(github, max_calls), tracker, opened_at, memory)
    related = tuple(map(lookup.with_release, examination.related))
    findings = examination.diagnosis.findings
    return replace(examination, related=related, code=lookup.code(findings) if findings else ())


def _rationed(github: Repository, calls: int) -> Repository:
    def before_call() -> None:
        nonlocal calls
        if (calls := calls - 1) < 0:
            raise errors.RateLimited("No more calls are to be spent on this comment")
        github.api.before_call()

    def after_call(response: httpx.Response) -> None:
        nonlocal calls
        if response.status_code in (403, 429):  # the next would be refused too
            calls = 0
        github.api.after_call(response)

    return replace(github, api=replace(github.api, before_call=before_call, after_call=after_call))


class _Lookup:
    def __init__(
        self,
        document: Document,
        github: Repository,
        tracker: Tracker,
        opened_at: datetime | None,
        memory: Memory | None,
    ) -> None:
        self._document = document
        self._code = Code(github)
        self._tracker = tracker
        self._project = tracker.full_name.partition("/")[2]
        self._opened_at = opened_at
        self._memory = memory
        self._mentions = versions.find_mentions(document, self._project)

    def with_release(self, related: Related) -> Related:
        case = related.case
        pull = case.number if case.kind == "pull" else case.fixed_by
        if not related.shown or not pull or case.repository:
            return related
        # A fix that is in no release yet may be in tomorrow's.
        found = self._once(("release", pull), self._first_release(pull), _RELEASES, keep_none=False)
        if not found:
            return related
        came_back = related.recurrence and found[0].standing != "older"
        return replace(related, release=found[0], recurrence=came_back)

    def code(self, findings: Sequence[Finding]) -> tuple[CodeLink, ...]:
        pointers = find_pointers(self._document)
        phrases = error_phrases(self._document, findings)[:MAX_SEARCHES]
        if not (pointers or phrases):
            return ()
        question = ("code", self._tracker, self._opened_at, pointers, phrases)
        return tuple(self._once(question, self._links(pointers, phrases), _LINKS, keep_none=True))

    def _once(
        self,
        question: object,
        finds: Iterator[Found],
        form: TypeAdapter[list[Found]],
        keep_none: bool,
    ) -> list[Found]:
        key = hashlib.sha256(ascii((question, self._mentions)).encode()).hexdigest()
        if self._memory and (known := self._memory.get(key)):
            return form.validate_json(known)
        found: list[Found] = []
        try:
            found.extend(finds)
        except (errors.GitHubError, ValidationError):
            return found
        if self._memory and (found or keep_none):
            self._memory.keep(key, form.dump_json(found).decode())
        return found

    def _first_release(self, pull: int) -> Iterator[Release]:
        releases, are_all = self._releases
        if not releases or not (merge := self._code.merge(pull)):
            return
        later = [number for number, one in releases.items() if one.published_at >= merge.merged_at]
        if len(later) == len(releases) and not are_all:
            return
        for number in later[:MAX_RELEASES_TRIED]:
            first = releases[number]
            if self._code.holds(first.tag_name, merge.merge_commit_sha):
                standing = self._standing(number, merge.merge_commit_sha)
                yield Release(first.tag_name, first.html_url, self._reported, standing)
                return

    def _standing(self, fixed_in: versions.Number, fix: str) -> versions.Standing:
        if not self._reported:
            return "unknown"
        first, own = self._releases[0][fixed_in], self._reported_release
        standing = versions.standing(self._reported, fixed_in)
        # Numbers alone mislead across branches: a fix may be missing, or ported back.
        if standing == "newer":
            is_sure = own is first or bool(own and self._code.holds(own.tag_name, fix))
        else:
            is_sure = not own or own.published_at < first.published_at
        return standing if is_sure else "unknown"

    @cached_property
    def _releases(self) -> tuple[dict[versions.Number, PublishedRelease], bool]:
        """The project's final ones, oldest first, and whether older ones are known to be none."""
        listed, are_all = self._code.releases()
        final = {release.tag_name: release for release in listed if not release.prerelease}
        tags = versions.own_tags(final, self._project)
        return {number: final[tag] for number, tag in tags.items()}, are_all

    @cached_property
    def _reported(self) -> str | None:
        if not self._mentions:
            return None
        return versions.reported_version(self._mentions, self._releases[0])

    @property
    def _reported_release(self) -> PublishedRelease | None:
        return self._releases[0].get(versions.number_of(self._reported)) if self._reported else None

    @cached_property
    def _commit(self) -> str | None:
        """The code that the report is about, as nearly as can be told."""
        release = self._reported_release
        return self._code.commit(tag=release.tag_name if release else None, until=self._opened_at)

    def _links(self, pointers: Sequence[Pointer], phrases: Sequence[str]) -> Iterator[CodeLink]:
        tree = self._code.paths(self._commit) if pointers and self._commit else []
        named = [
            self._link(pointer, "frame" if pointer.line else "file")
            for pointer in islice(resolve(pointers, tree, self._project), MAX_LINKS)
        ]
        yield from named[: MAX_LINKS - 1]
        origin = next(filter(None, map(self._origin, phrases)), None)
        if origin and not any(link.line and link.path == origin.path for link in named):
            yield origin
        else:
            yield from named[MAX_LINKS - 1 :]

    def _origin(self, phrase: str) -> CodeLink | None:
        """The one place that prints it. Search ignores punctuation, so the file must agree."""
        paths = list(filter(is_product_code, self._code.search(phrase)))
        if len(paths) != 1 or not self._commit:
            return None
        source = self._code.repository.file(paths[0], ref=self._commit) or b""
        line = line_of(phrase, source.decode(errors="replace"))
        return self._link(Pointer(paths[0], line), "error") if line else None

    def _link(self, pointer: Pointer, reason: Literal["frame", "error", "file"]) -> CodeLink:
        home = f"{self._tracker.web_url}/{self._tracker.full_name}"
        anchor = f"#L{pointer.line}" if pointer.line else ""
        url = f"{home}/blob/{self._commit}/{quote(pointer.path)}{anchor}"
        return CodeLink(pointer.path, url, reason, pointer.line)
