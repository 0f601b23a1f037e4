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
SMALLEST_BATCH = 10


def resolutions(repository: Repository, issues: Sequence[Issue]) -> dict[int, Resolution]:
    """For the closed ones among at most 100 issues. One that is left out is unknown."""
    ids = [issue.node_id for issue in issues if issue.state == "closed" and not issue.pull_request]
    told: dict[int, Resolution] = {}
    size = len(ids)
    while ids and repository.api.credential.token():
        try:
            told |= _ask(repository, ids[:size])
            del ids[:size]
        except errors.Unavailable as error:
            # GitHub ends a query after ten seconds.
            if size <= SMALLEST_BATCH or error.wait is not None:
                break
            size = (size + 1) // 2
        except (errors.Invalid, errors.NotFound, errors.Forbidden, errors.Unauthorized):
            break
    return told


def _ask(repository: Repository, ids: Sequence[str]) -> dict[int, Resolution]:
    try:
        data, failures = repository.api.query(QUERY, ids=ids)
    except errors.Invalid:  # older Enterprise Servers lack that field
        data, failures = repository.api.query(QUERY.replace(DUPLICATE_OF, ""), ids=ids)
    failed = {path[1] for path in failures}
    return {
        node["number"]: _resolution(node, repository.full_name)
        for position, node in enumerate(data["nodes"])
        if node and position not in failed
    }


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
