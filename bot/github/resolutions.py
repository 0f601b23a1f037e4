"""Which pull request closed an issue, and which issue it duplicates. Only GraphQL says."""

from collections.abc import Iterable, Sequence
from typing import Any

from bot.github import errors
from bot.github.models import Issue, Resolution
from bot.github.repository import Repository

DUPLICATE_OF = "duplicateOf { ...original }"
QUERY = """
query($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on Issue {
      number
      duplicateOf { ...original }
      marks: timelineItems(
        last: 1, itemTypes: [MARKED_AS_DUPLICATE_EVENT, UNMARKED_AS_DUPLICATE_EVENT]
      ) {
        nodes { ... on MarkedAsDuplicateEvent { canonical { ...original } } }
      }
      closedByPullRequestsReferences(first: 5, includeClosedPrs: true) { nodes { ...fix } }
      timelineItems(last: 1, itemTypes: [CLOSED_EVENT]) {
        nodes { ... on ClosedEvent { closer { ...fix } } }
      }
    }
  }
}
fragment original on Issue { number repository { nameWithOwner } }
fragment fix on PullRequest { number merged repository { nameWithOwner } }
"""
# Older Enterprise Servers lack that field.
QUERIES = (QUERY, QUERY.replace(DUPLICATE_OF, ""))


def resolutions(repository: Repository, issues: Sequence[Issue]) -> dict[int, Resolution]:
    """For the closed ones among at most 100 issues. Empty where GraphQL is closed to ARK."""
    ids = [issue.node_id for issue in issues if issue.state == "closed" and not issue.pull_request]
    if not ids or repository.api.credential.token() is None:
        return {}
    for query in QUERIES:
        try:
            nodes = repository.api.query(query, ids=ids)["nodes"]
        except errors.Invalid:
            continue
        except (errors.NotFound, errors.Forbidden, errors.Unauthorized):
            break
        return {node["number"]: _resolution(node, repository.full_name) for node in nodes if node}
    return {}


def _resolution(issue: Any, full_name: str) -> Resolution:
    closers = [event.get("closer") for event in _nodes(issue, "timelineItems")]
    marked = [event.get("canonical") for event in _nodes(issue, "marks")]
    pulls = [*closers, *_nodes(issue, "closedByPullRequestsReferences")]
    return Resolution(
        fixed_by=_first_within(full_name, (pull for pull in pulls if pull and pull.get("merged"))),
        duplicate_of=_first_within(full_name, [issue.get("duplicateOf"), *marked]),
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
