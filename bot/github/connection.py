"""HTTP to GitHub through githubkit, without its retries, cache or redirects.

Its retries resend POSTs, a followed redirect turns a POST into a GET, and an absolute URL gets the
token whatever its origin. So each of those is decided here. Its paginator would bypass
all of that, and its errors miss a secondary rate limit that comes without Retry-After.
"""

import random
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from typing import Any, Protocol, TypeVar

import httpx
from githubkit import GitHub, UnauthAuthStrategy
from githubkit.cache import MemCacheStrategy

from bot import metrics
from bot.config.timing import Timing
from bot.github import errors
from bot.github.models import Model

API_VERSION = "2022-11-28"  # the newest that every supported Enterprise Server knows
PAGE_SIZE = 100
MAX_REDIRECTS = 3
REREAD_SECONDS = (0.05, 0.25)

REFUSALS: dict[int, type[errors.GitHubError]] = {
    400: errors.Invalid,
    401: errors.Unauthorized,
    403: errors.Forbidden,
    404: errors.NotFound,
    422: errors.Invalid,
}
_CAN_BE_GONE = re.compile(r"/(?:repos/[^/]+/[^/]+|repositories/\d+)/(?:issues|actions)\b")

Listed = TypeVar("Listed", bound=Model)


class Connection:
    """One pool of connections, shared by all threads and all tokens."""

    def __init__(self, api_url: str, timeout: float = Timing.github_answer) -> None:
        self.api_url = api_url
        self.graphql_url = api_url.removesuffix("/v3") + "/graphql"
        self.kit: GitHub[UnauthAuthStrategy] = GitHub(
            base_url=api_url,
            user_agent="ark-triage",
            auto_retry=False,
            http_cache=False,
            follow_redirects=False,
            timeout=timeout,
            cache_strategy=MemCacheStrategy(),
        )
        # Held open, since githubkit otherwise builds a client for each call in each thread.
        self._open = ExitStack()
        self._client = self._open.enter_context(self.kit.get_sync_client())

    def send(
        self,
        method: str,
        url: str,
        *,
        token: str | None,
        params: Mapping[str, str | int] | None = None,
        json: object = None,
    ) -> httpx.Response:
        """Returns any answer that GitHub gives; raises only where there is none."""
        if not url.startswith(("/", f"{self.api_url}/")) and url != self.graphql_url:
            raise errors.GitHubError(f"GitHub pointed to another host: {httpx.URL(url).host}")
        headers = {"X-GitHub-Api-Version": API_VERSION}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        try:
            response = self._client.request(method, url, params=params, json=json, headers=headers)
        except httpx.RequestError as error:
            metrics.GITHUB_CALLS.labels(method, "none").inc()
            reason = type(error).__name__
            raise errors.Unavailable(f"{method} {httpx.URL(url).path}: {reason}") from None
        metrics.GITHUB_CALLS.labels(method, response.status_code).inc()
        return response

    def close(self) -> None:
        self._open.close()


class Credential(Protocol):
    def token(self) -> str | None: ...

    def reject(self, token: str | None) -> bool:
        """Told that GitHub refused `token`. Returns whether a new one can be had."""
        return False


@dataclass(frozen=True)
class FixedToken(Credential):
    secret: str | None = None

    def token(self) -> str | None:
        return self.secret


@dataclass(frozen=True)
class Page:
    items: Any
    next_url: str | None


@dataclass(frozen=True)
class Api:
    """GitHub as seen with one credential."""

    connection: Connection
    credential: Credential
    follow_moves: bool = False
    before_call: Callable[[], None] = lambda: None
    before_write: Callable[[], None] = lambda: None
    after_call: Callable[[httpx.Response], None] = lambda response: None

    def get(self, path: str, **params: str | int) -> Any:
        return self.page(path, **params).items

    def page(self, url: str, **params: str | int) -> Page:
        response = self._read(url, params or None)
        for _ in range(MAX_REDIRECTS if self.follow_moves else 0):
            if response.next_request:
                response = self._read(str(response.next_request.url))
        return Page(_content(response), response.links.get("next", {}).get("url"))

    def pages(self, path: str, **params: str | int) -> Iterator[Any]:
        page = self.page(path, per_page=PAGE_SIZE, **params)
        yield page.items
        while page.next_url:
            page = self.page(page.next_url)
            yield page.items

    def each(self, model: type[Listed], path: str, **params: str | int) -> Iterator[Listed]:
        return map(model.model_validate, chain.from_iterable(self.pages(path, **params)))

    def write(self, method: str, path: str, json: object = None) -> Any:
        self.before_write()
        return _content(self.call(method, path, json=json))

    def query(self, graphql: str, **variables: object) -> tuple[Any, list[list[Any]]]:
        """The data, and the paths in it whose null is an error."""
        body = {"query": graphql, "variables": variables}
        response = self.call("POST", self.connection.graphql_url, json=body)
        answer = _content(response)
        problems = answer.get("errors") or ()
        kinds = {problem.get("type") for problem in problems}
        if kinds & {"RATE_LIMITED", "RATE_LIMIT"}:
            raise errors.RateLimited("GraphQL rate limit", _stated_wait(response))
        paths = [problem.get("path") or [] for problem in problems]
        if answer.get("data") and all(len(path) > 1 for path in paths):
            return answer["data"], paths
        # A query that does not fit the schema has a code; one that timed out has nothing.
        if any("code" in (problem.get("extensions") or ()) for problem in problems):
            raise errors.Invalid("GraphQL does not know the query")
        refused = kinds & {"FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND"}
        failure = errors.Forbidden if refused else errors.Unavailable
        raise failure(f"GraphQL failed: {sorted(map(str, kinds))}")

    def call(
        self,
        method: str,
        url: str,
        *,
        params: Mapping[str, str | int] | None = None,
        json: object = None,
    ) -> httpx.Response:
        """One request, repeated only with a new token after the old one was refused."""
        self.before_call()
        for may_renew in (True, False):
            token = self.credential.token()
            response = self.connection.send(method, url, token=token, params=params, json=json)
            self.after_call(response)
            if not (response.status_code == 401 and may_renew and self.credential.reject(token)):
                break
        if response.is_error:
            raise _refusal(response)
        return response

    def _read(self, url: str, params: Mapping[str, str | int] | None = None) -> httpx.Response:
        """A read is safe to repeat, and one more try is cheaper than starting over."""
        try:
            return self.call("GET", url, params=params)
        except errors.Unavailable as error:
            if error.wait is not None:
                raise
        time.sleep(random.uniform(*REREAD_SECONDS))
        return self.call("GET", url, params=params)


def _content(response: httpx.Response) -> Any:
    if response.is_redirect:
        raise errors.Moved(_describe(response))
    try:
        return response.json() if response.content else None
    except ValueError:
        raise errors.Unavailable(f"{_describe(response)}, but not with JSON") from None


def _refusal(response: httpx.Response) -> errors.GitHubError:
    status, description = response.status_code, _describe(response)
    wait = _stated_wait(response)
    if status >= 500:
        return errors.Unavailable(description, wait)
    if status in (403, 429):
        reason = response.text.lower()
        if status == 429 or wait is not None or "rate limit" in reason:
            return errors.RateLimited(f"{description} (rate limit)", wait)
        if "suspended" in reason:
            return errors.Suspended(f"{description} (suspended)")
        if "archived" in reason:
            return errors.Archived(f"{description} (archived)")
    if status == 410:
        return _gone(response)
    return REFUSALS.get(status, errors.GitHubError)(description)


def _gone(response: httpx.Response) -> errors.GitHubError:
    description, reason = _describe(response), response.text.lower()
    if "version" in reason or not _CAN_BE_GONE.search(response.request.url.path):
        return errors.VersionRetired(f"{description} (API {API_VERSION} is retired: upgrade ARK)")
    if "disabled" in reason:
        return errors.Gone(f"{description} (issues are disabled)")
    return errors.Deleted(description)


def _stated_wait(response: httpx.Response) -> float | None:
    headers = response.headers
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        return max(0.0, float(headers["x-ratelimit-reset"]) - time.time())
    return None


def _describe(response: httpx.Response) -> str:
    request = response.request
    return f"{request.method} {request.url.path} answered {response.status_code}"
