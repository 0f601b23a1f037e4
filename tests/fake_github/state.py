"""What the fake GitHub holds, in the shapes that the real one sends."""

import itertools
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime

next_id = itertools.count(5_000_000_001).__next__  # past 32 bits, as real ids are


def timestamp(moment=None):
    return (moment or datetime.now(UTC)).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def user(login):
    kind = "Bot" if login.endswith("[bot]") else "User"
    return {"login": login, "id": zlib.crc32(login.encode()), "type": kind}


@dataclass
class Installation:
    id: int
    suspended: bool = False
    quota: int = 5000
    quota_reset: float = 0


@dataclass
class Commit:
    parent: str | None
    at: str
    files: dict


@dataclass
class Repo:
    full_name: str
    installation_id: int | None
    web_url: str
    id: int = field(default_factory=next_id)
    config: str | None = None  # .github/ark.yml
    files: dict = field(default_factory=dict)  # every other path, to text or bytes
    private: bool = False
    archived: bool = False
    refused_labels: set = field(default_factory=set)  # archived ones
    events: dict = field(default_factory=dict)  # by issue number
    roles: dict = field(default_factory=lambda: {"maintainer": "maintain", "triager": "triage"})
    issues: dict = field(default_factory=dict)
    comments: dict = field(default_factory=dict)  # by issue number
    reactions: dict = field(default_factory=dict)  # by comment id
    job_logs: dict = field(default_factory=dict)  # job id to a URL
    runs: dict = field(default_factory=dict)  # run id to its jobs' conclusions, by job id
    commits: dict = field(default_factory=dict)  # by sha
    head: str | None = None
    tree_is_huge: bool = False
    merges: dict = field(default_factory=dict)  # a pull request's number to its commit
    releases: dict = field(default_factory=dict)  # by tag
    closers: dict = field(default_factory=dict)
    originals: dict = field(default_factory=dict)
    deleted: set = field(default_factory=set)
    transferred: dict = field(default_factory=dict)
    former_names: set = field(default_factory=set)

    def json(self):
        return {
            "id": self.id,
            "full_name": self.full_name,
            "private": self.private,
            "visibility": "private" if self.private else "public",
            "archived": self.archived,
            "default_branch": "main",
        }

    def add_issue(self, title, body="", *, author="reporter", at=None, labels=(), **fields):
        number = len(self.comments) + 1
        issue_id = next_id()
        self.comments[number] = []
        self.issues[number] = {
            "id": issue_id,
            "node_id": f"I_{issue_id}",
            "number": number,
            "title": title,
            "body": body,
            "user": user(author),
            "state": "open",
            "state_reason": None,
            "locked": False,
            "labels": [{"name": name} for name in labels],
            "comments": 0,
            "created_at": timestamp(at),
            "updated_at": timestamp(at),
            "closed_at": None,
            "html_url": f"{self.web_url}/{self.full_name}/issues/{number}",
        } | fields
        return number

    def add_pull(self, title, body="", *, merged=True, at=None):
        link = {"merged_at": timestamp(at) if merged else None}
        closed = {"state": "closed", "closed_at": timestamp(at)}
        return self.add_issue(title, body, author="maintainer", at=at, pull_request=link, **closed)

    def commit(self, files=None, *, at=None, onto=None, pull=None):
        """On the default branch, or `onto` another commit. It may be the merge of a `pull`."""
        sha, files = f"{next_id():040x}", self.files | (files or {})
        self.commits[sha] = Commit(onto or self.head, timestamp(at), files)
        self.merges[pull] = sha
        if not onto:
            self.head, self.files = sha, files
        return sha

    def release(self, tag, *, at=None, commit=None, **fields):
        self.releases[tag] = {
            "tag_name": tag,
            "target_commitish": commit or self.head,
            "html_url": f"{self.web_url}/{self.full_name}/releases/tag/{tag}",
            "published_at": timestamp(at),
            "draft": False,
            "prerelease": False,
        } | fields

    def history(self, ref=None):
        """Newest first, from a tag, a commit or the default branch."""
        shas = [
            self.releases[ref]["target_commitish"] if ref in self.releases else ref or self.head
        ]
        while parent := self.commits[shas[-1]].parent:
            shas.append(parent)
        return shas

    def update(self, number, at=None, **fields):
        self.issues[number].update(fields, updated_at=timestamp(at))

    def close(self, number, *, fixed_by=None, duplicate_of=None, at=None):
        self.closers[number], self.originals[number] = fixed_by, duplicate_of
        reason = "duplicate" if duplicate_of else "completed"
        self.update(number, at, state="closed", state_reason=reason, closed_at=timestamp(at))

    def add_comment(self, number, body, *, author="reporter", at=None):
        comment_id = next_id()
        comment = {
            "id": comment_id,
            "body": body,
            "user": user(author),
            "created_at": timestamp(at),
            "updated_at": timestamp(at),
            "minimized": None,
            "html_url": f"{self.issues[number]['html_url']}#issuecomment-{comment_id}",
            "reactions": {"+1": 0, "-1": 0},
        }
        self.comments[number].append(comment)
        self.update(number, comments=len(self.comments[number]))
        return comment

    def find_comment(self, comment_id):
        for number, thread in list(self.comments.items()):
            for comment in thread:
                if comment["id"] == comment_id:
                    return number, comment
        return None, None

    def edit_comment(self, comment_id, body, at=None):
        self.find_comment(comment_id)[1].update(body=body, updated_at=timestamp(at))

    def hide_comment(self, comment_id, reason="outdated"):
        self.find_comment(comment_id)[1]["minimized"] = {"reason": reason}

    def delete_comment(self, comment_id):
        number, comment = self.find_comment(comment_id)
        self.comments[number].remove(comment)
        self.update(number, comments=len(self.comments[number]))

    def labels(self, number):
        return [label["name"] for label in self.issues[number]["labels"]]

    def set_labels(self, number, names, *, by="maintainer"):
        before = self.labels(number)
        changes = [("unlabeled", name) for name in before if name not in names]
        changes += [("labeled", name) for name in dict.fromkeys(names) if name not in before]
        self.events.setdefault(number, []).extend(
            {"event": event, "label": {"name": name}, "actor": user(by), "created_at": timestamp()}
            for event, name in changes
        )
        self.update(number, labels=[{"name": name} for name in dict.fromkeys(names)])
