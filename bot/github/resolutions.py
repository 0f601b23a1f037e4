"""Which pull request closed an issue, and which issue it duplicates. Only GraphQL says."""

from collections.abc import Iterable, Sequence
from typing import Any

from bot.github import errors
from bot.github.models import Issue, Resolution
from bot.github.repository import Repository

QUERY = """
query($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on Issue {
      number
      duplicateOf { number repository { nameWithOwner } }
      closedByPullRequestsReferences(first: 5, includeClosedPrs: true) { nodes { ...fix } }
      timelineItems(last: 1, itemTypes: [CLOSED_EVENT]) {
        nodes { ... on ClosedEvent { closer { ...fix } } }
      }
    }
  }
}
fragment fix on PullRequest { number merged repository { nameWithOwner } }
"""


def resolutions(repository: Repository, issues: Sequence[Issue]) -> dict[int, Resolution]:
    """For the closed ones among at most 100 issues. Empty where GraphQL is closed to ARK."""
    ids = [issue.node_id for issue in issues if issue.state == "closed" and not issue.pull_request]
    if not ids:
        return {}
    try:
        nodes = repository.api.query(QUERY, ids=ids)["nodes"]
    except (errors.NotFound, errors.Forbidden, errors.Unauthorized):
        return {}
    return {node["number"]: _resolution(node, repository.full_name) for node in nodes if node}


def _resolution(issue: Any, full_name: str) -> Resolution:
    closers = [event.get("closer") for event in _nodes(issue, "timelineItems")]
    pulls = [*closers, *_nodes(issue, "closedByPullRequestsReferences")]
    return Resolution(
        fixed_by=_first_within(full_name, (pull for pull in pulls if pull and pull.get("merged"))),
        duplicate_of=_first_within(full_name, [issue.get("duplicateOf")]),
    )


def _nodes(issue: Any, connection: str) -> list[Any]:
    return [node for node in (issue.get(connection) or {}).get("nodes") or () if node]


def _first_within(full_name: str, candidates: Iterable[Any]) -> int | None:
    # A number from another repository would point at a stranger in this one.
    return next(
        (
            int(candidate["number"])
            for candidate in candidates
            if candidate and candidate["repository"]["nameWithOwner"].lower() == full_name.lower()
        ),
        None,
    )
