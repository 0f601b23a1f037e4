"""Reading a repository's code and releases."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from bot.github.connection import PAGE_SIZE
from bot.github.models import Model
from bot.github.repository import Repository

MAX_SEARCH_HITS = 10


class PublishedRelease(Model):
    tag_name: str
    html_url: str
    prerelease: bool = False
    published_at: datetime


class Merge(Model):
    merge_commit_sha: str
    merged_at: datetime


@dataclass(frozen=True)
class Code:
    repository: Repository

    def commit(self, *, tag: str | None, until: datetime | None) -> str | None:
        """The tag's, or the default branch's newest at that time."""
        which = {"sha": tag} if tag else {"until": f"{until:%Y-%m-%dT%H:%M:%SZ}"} if until else {}
        commits = self.repository.get("commits", per_page=1, **which)
        return str(commits[0]["sha"]) if commits else None

    def paths(self, commit: str) -> list[str]:
        """Empty if there are more than GitHub lists."""
        tree = self.repository.get(f"git/trees/{commit}", recursive=1)
        files = [entry["path"] for entry in tree["tree"] if entry["type"] == "blob"]
        return [] if tree["truncated"] else files

    def search(self, words: str) -> list[str]:
        """The default branch's files that hold them in a row, or none if there are many."""
        api = self.repository.api
        if api.credential.token() is None:
            return []
        query = f'"{words}" repo:{self.repository.full_name}'
        hits = api.get("/search/code", q=query, per_page=MAX_SEARCH_HITS)
        is_whole = hits["total_count"] <= MAX_SEARCH_HITS and not hits["incomplete_results"]
        return [hit["path"] for hit in hits["items"] if is_whole]

    def releases(self) -> tuple[list[PublishedRelease], bool]:
        """The newest hundred, oldest first, and whether there are no more."""
        page = self.repository.api.page(f"{self.repository.path}/releases", per_page=PAGE_SIZE)
        releases = (PublishedRelease.model_validate(one) for one in page.items if not one["draft"])
        return sorted(releases, key=lambda release: release.published_at), page.next_url is None

    def merge(self, pull: int) -> Merge | None:
        found = self.repository.get(f"pulls/{pull}")
        return Merge.model_validate(found) if found["merged_at"] else None

    def holds(self, tag: str, commit: str) -> bool:
        comparison = self.repository.get(f"compare/{quote(tag)}...{commit}", per_page=1)
        return comparison["status"] in ("behind", "identical")
