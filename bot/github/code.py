"""Reading a repository's code and releases. An answer of another shape raises ValidationError."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from bot.github.connection import PAGE_SIZE
from bot.github.models import Model
from bot.github.repository import Repository

MAX_SEARCH_HITS = 10


class _Commit(Model):
    sha: str


class _Comparison(Model):
    status: str


class _File(Model):
    path: str
    type: str = "blob"


class _Tree(Model):
    tree: tuple[_File, ...]
    truncated: bool = False


class _Hits(Model):
    items: tuple[_File, ...]
    total_count: int = 0
    incomplete_results: bool = False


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
        return next((_Commit.model_validate(one).sha for one in commits or ()), None)

    def paths(self, commit: str) -> list[str]:
        """Empty if there are more than GitHub lists."""
        tree = _Tree.model_validate(self.repository.get(f"git/trees/{commit}", recursive=1))
        return [one.path for one in tree.tree if one.type == "blob" and not tree.truncated]

    def search(self, words: str) -> list[str]:
        """The default branch's files that hold them in a row, or none if there are many."""
        api = self.repository.api
        if api.credential.token() is None:
            return []
        query = f'"{words}" repo:{self.repository.full_name}'
        hits = _Hits.model_validate(api.get("/search/code", q=query, per_page=MAX_SEARCH_HITS))
        is_whole = hits.total_count <= MAX_SEARCH_HITS and not hits.incomplete_results
        return [hit.path for hit in hits.items if is_whole]

    def releases(self) -> tuple[list[PublishedRelease], bool]:
        """The newest hundred, oldest first, and whether there are no more."""
        page = self.repository.api.page(f"{self.repository.path}/releases", per_page=PAGE_SIZE)
        published = (one for one in page.items if not one.get("draft"))
        releases = map(PublishedRelease.model_validate, published)
        return sorted(releases, key=lambda release: release.published_at), page.next_url is None

    def merge(self, pull: int) -> Merge | None:
        found = self.repository.get(f"pulls/{pull}")
        return Merge.model_validate(found) if found.get("merged_at") else None

    def holds(self, tag: str, commit: str) -> bool:
        comparison = self.repository.get(f"compare/{quote(tag)}...{commit}", per_page=1)
        return _Comparison.model_validate(comparison).status in ("behind", "identical")
