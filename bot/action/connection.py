"""GitHub with a workflow's token. Every call passes here, so a dry run cannot write."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from bot.action.workflow import Workflow
from bot.github.connection import Api, Connection, FixedToken
from bot.handlers.conversation import WORKFLOWS

NEVER_POSTED = 2**62  # the id and number of what a dry run creates: later than any real one

_PERMISSIONS = {
    "issues": "issues: write",
    "pulls": "pull-requests: read",
    "actions": "actions: read",
    **dict.fromkeys(("contents", "commits", "compare", "git", "releases"), "contents: read"),
}
_OTHER_REFUSALS = re.compile("rate limit|archived|locked", re.IGNORECASE)
_STEADY = re.compile(r"/repos/[^/]+/[^/]+(?:/contents/.+|/collaborators/.+)?")
_ISSUE = re.compile(r"/repos/[^/]+/[^/]+/issues/\d+")


@dataclass(frozen=True)
class Write:
    method: str
    path: str  # within the repository
    fields: Any


class WorkflowConnection(Connection):
    """Also the `Account` of a run. Reads once what does not change within it."""

    login = WORKFLOWS

    def __init__(self, workflow: Workflow) -> None:
        super().__init__(workflow.settings.github_api_url)
        self._workflow = workflow
        self._home = f"/repos/{workflow.full_name}/"
        self._answers: dict[str, tuple[int, bytes]] = {}
        self.calls = 0
        self.writes: list[Write] = []
        self.missing_permissions: set[str] = set()

    def installation(self, installation_id: int = 0) -> Api:
        return Api(self, FixedToken(self._workflow.token))

    @property
    def configuration_calls(self) -> int:
        return sum(bool(_STEADY.fullmatch(url)) for url in self._answers if ".github" in url)

    def forget_issues(self) -> None:
        self._answers = {k: v for k, v in self._answers.items() if not _ISSUE.fullmatch(k)}

    def send(
        self,
        method: str,
        url: str,
        *,
        token: str | None,
        params: Mapping[str, str | int] | None = None,
        json: object = None,
    ) -> httpx.Response:
        is_write = method != "GET" and url != self.graphql_url
        is_plain_read = method == "GET" and not params
        if is_write and self._workflow.dry_run:
            made = {"id": NEVER_POSTED, "number": NEVER_POSTED, "title": ""}
            response = httpx.Response(201, json=made, request=httpx.Request(method, url))
        elif is_plain_read and url in self._answers:
            status, content = self._answers[url]
            return httpx.Response(status, content=content, request=httpx.Request(method, url))
        else:
            self.calls += 1
            response = super().send(method, url, token=token, params=params, json=json)
        if is_write and response.is_success:
            self.writes.append(Write(method, url.removeprefix(self._home), json))
        elif response.status_code == 403 and not _OTHER_REFUSALS.search(response.text):
            self._note_refusal(url)
        elif is_plain_read and _lasts(url, response.status_code):
            self._answers[url] = (response.status_code, response.content)
        return response

    def _note_refusal(self, url: str) -> None:
        resource = "pulls" if url == self.graphql_url else url.removeprefix(self._home)
        if permission := _PERMISSIONS.get(resource.partition("/")[0]):
            self.missing_permissions.add(permission)


def _lasts(url: str, status: int) -> bool:
    """An issue only until `forget_issues`, and not if it is missing: a new one may be late."""
    if _ISSUE.fullmatch(url):
        return status == 200
    return status in (200, 404) and _STEADY.fullmatch(url) is not None
