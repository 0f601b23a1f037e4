"""The calls that ARK makes within one repository."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any, Literal
from urllib.parse import quote

from bot.github import errors
from bot.github.connection import PAGE_SIZE, Api
from bot.github.models import Comment, Issue, IssueEvent, RepositoryDetails

MAX_COMMENTS = 3000  # GitHub itself stops a thread at 2,500

Reaction = Literal["eyes", "+1", "confused"]


@dataclass(frozen=True)
class IssuePage:
    issues: list[Issue]
    next_url: str | None


@dataclass(frozen=True)
class Repository:
    api: Api
    full_name: str

    @property
    def path(self) -> str:
        return f"/repos/{self.full_name}"

    def get(self, resource: str, **params: str | int) -> Any:
        return self.api.get(f"{self.path}/{resource}", **params)

    def identity(self) -> RepositoryDetails:
        return RepositoryDetails.model_validate(self.api.get(self.path))

    def current_name(self, repository_id: int) -> str:
        found = self.find(repository_id)
        return found.full_name if found else self.full_name

    def find(self, repository_id: int) -> RepositoryDetails | None:
        """Names change and are reused; the id stays. None if GitHub knows neither."""
        api, taken = replace(self.api, follow_moves=True), False
        for path in (self.path, f"/repositories/{repository_id}"):
            with suppress(errors.NotFound):
                found = RepositoryDetails.model_validate(api.get(path))
                if found.id == repository_id:
                    return found
                taken = True
        if taken:
            raise errors.NameReused(f"Repository {repository_id} has lost its name")
        return None

    def new_home(self, number: int) -> tuple[str, int]:
        """The repository and number of an issue that was transferred."""
        moved = replace(self, api=replace(self.api, follow_moves=True)).issue(number)
        return "/".join(moved.html_url.split("/")[-4:-2]), moved.number

    def owners_defaults(self) -> "Repository":
        """The owner's `.github` repository, which may not exist."""
        return replace(self, full_name=f"{self.full_name.partition('/')[0]}/.github")

    def file(self, path: str, **at: str) -> bytes | None:
        """None where there is no file. One too large for GitHub to send comes as blanks."""
        try:
            file = self.get(f"contents/{quote(path)}", **at)
        except errors.NotFound:
            return None
        if not isinstance(file, dict) or "content" not in file:
            return None
        if file.get("encoding") == "none":
            return b" " * min(file["size"], 2**20)
        return base64.b64decode(file["content"])

    def issue(self, number: int) -> Issue:
        try:
            return Issue.model_validate(self.get(f"issues/{number}"))
        except errors.Deleted:
            self.identity()  # a 410 means deletion only while the repository itself answers
            raise

    def events(self, number: int) -> list[IssueEvent]:
        """Oldest first."""
        return list(self.api.each(IssueEvent, f"{self.path}/issues/{number}/events"))

    def issue_page(self, cursor: str | None, *, since: datetime | None) -> IssuePage:
        """Oldest first, so that issues opened meanwhile shift no page."""
        if cursor:
            page = self.api.page(cursor)
        else:
            which = {"state": "all", "sort": "created", "direction": "asc"}
            which |= {"since": f"{since:%Y-%m-%dT%H:%M:%SZ}"} if since else {}
            page = self.api.page(f"{self.path}/issues", per_page=PAGE_SIZE, **which)
        return IssuePage([Issue.model_validate(issue) for issue in page.items], page.next_url)

    def last_changed(self, cursor: str | None) -> IssuePage:
        which = {} if cursor else {"state": "all", "sort": "updated", "per_page": str(PAGE_SIZE)}
        page = self.api.page(cursor or f"{self.path}/issues", **which)
        issues = [Issue.model_validate(issue) for issue in page.items]
        # Callers stop at the first old one, so they must be able to rely on the order.
        issues.sort(key=lambda issue: (str(issue.updated_at), issue.number), reverse=True)
        return IssuePage(issues, page.next_url)

    def issues_by(self, login: str, state: str = "all") -> Iterator[Issue]:
        """Newest first."""
        issues = self.api.each(Issue, f"{self.path}/issues", state=state, creator=login)
        return (issue for issue in issues if issue.user.login == login)

    def comments(self, number: int) -> list[Comment]:
        comments = self.api.each(Comment, f"{self.path}/issues/{number}/comments")
        return list(islice(comments, MAX_COMMENTS))

    def comments_since(self, moment: datetime) -> Iterator[Comment]:
        """Those that were written or edited since then, on any issue."""
        since = f"{moment:%Y-%m-%dT%H:%M:%SZ}"
        return self.api.each(Comment, f"{self.path}/issues/comments", since=since)

    def comment(self, comment_id: int) -> Comment:
        return Comment.model_validate(self.get(f"issues/comments/{comment_id}"))

    def may_triage(self, login: str) -> bool:
        try:
            access = self.get(f"collaborators/{quote(login)}/permission")
        except errors.NotFound:
            return False
        # `permission` folds triage into read, and a custom role has a name of its own.
        return (
            access.get("permission") in ("admin", "maintain", "write", "triage")
            or access.get("role_name") in ("admin", "maintain", "write", "triage")
            or bool((access.get("user") or {}).get("permissions", {}).get("triage"))
        )

    def job_log_url(self, job_id: int) -> str | None:
        """A signed address that needs no token, or None if GitHub gives none."""
        try:
            response = self.api.call("GET", f"{self.path}/actions/jobs/{job_id}/logs")
        except (errors.NotFound, errors.Forbidden, errors.Unauthorized, errors.Unavailable):
            return None
        return str(response.next_request.url) if response.next_request else None

    def telling_jobs(self, run_id: int, attempt: int | None) -> list[int] | None:
        """A workflow run's failed jobs, or all that ran if none failed."""
        run = f"{self.path}/actions/runs/{run_id}" + (f"/attempts/{attempt}" if attempt else "")
        try:
            jobs = self.api.get(f"{run}/jobs", per_page=PAGE_SIZE)["jobs"]
        except (errors.NotFound, errors.Forbidden, errors.Unauthorized, errors.Unavailable):
            return None
        failed = [job for job in jobs if job["conclusion"] in ("failure", "timed_out")]
        return [job["id"] for job in failed or jobs if job["conclusion"] != "skipped"]

    def create_comment(self, number: int, body: str) -> Comment:
        path = f"{self.path}/issues/{number}/comments"
        return Comment.model_validate(self.api.write("POST", path, {"body": body}))

    def edit_comment(self, comment_id: int, body: str) -> None:
        self.api.write("PATCH", f"{self.path}/issues/comments/{comment_id}", {"body": body})

    def delete_comment(self, comment_id: int) -> None:
        self.api.write("DELETE", f"{self.path}/issues/comments/{comment_id}")

    def react(self, comment_id: int, reaction: Reaction) -> None:
        path = f"{self.path}/issues/comments/{comment_id}/reactions"
        self.api.write("POST", path, {"content": reaction})

    def add_labels(self, number: int, names: Sequence[str]) -> None:
        self.api.write("POST", f"{self.path}/issues/{number}/labels", {"labels": list(names)})

    def remove_label(self, number: int, name: str) -> None:
        self.api.write("DELETE", f"{self.path}/issues/{number}/labels/{quote(name, safe='')}")

    def create_issue(self, title: str, body: str) -> Issue:
        created = self.api.write("POST", f"{self.path}/issues", {"title": title, "body": body})
        return Issue.model_validate(created)

    def edit_issue(self, number: int, **fields: str) -> None:
        self.api.write("PATCH", f"{self.path}/issues/{number}", fields)
