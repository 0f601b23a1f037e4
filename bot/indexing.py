"""Keeping a repository's index true without a word on GitHub and without the reviewer."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from bot.config import Config
from bot.examination import Examiner, as_of, with_findings
from bot.github import errors
from bot.github.models import Issue, Resolution
from bot.github.repository import Repository
from bot.github.resolutions import resolutions
from bot.jobs.kinds import issue_lane
from bot.markers import marker_of
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from classifiers.redaction import redact, redact_report
from classifiers.values import Case, Report

# Allows for GitHub's clock, and for a change that a listing did not show yet.
SYNC_OVERLAP = timedelta(minutes=5)


@dataclass(frozen=True)
class SyncPage:
    issues: list[Issue]
    next_url: str | None
    pass_started_at: datetime


def is_indexed(issue: Issue) -> bool:
    """Not ARK's own digests and notices, and no pull request that was not merged."""
    if issue.pull_request:
        return issue.pull_request.merged_at is not None
    return not (issue.user.is_bot and marker_of(issue.body))


def text_hash(issue: Issue) -> str:
    """Of the redacted text: a hash of a short secret would give the secret away."""
    return hashlib.sha256(redact(f"{issue.title}\n{issue.body}").encode()).hexdigest()[:32]


def case_of(issue: Issue, resolution: Resolution | None) -> Case:
    closed = issue.state == "closed"
    return Case(
        issue.number,
        redact(issue.title),
        kind="pull" if issue.pull_request else "issue",
        state="closed" if closed else "open",
        state_reason=issue.state_reason if closed else None,
        created_at=issue.created_at,
        closed_at=issue.closed_at if closed else None,
        fixed_by=resolution.fixed_by if resolution else None,
        duplicate_of=resolution.duplicate_of if resolution else None,
    )


def history_lock(repository_id: int) -> str:
    return f"history-{repository_id}"


class Indexer:
    def __init__(self, store: Store, examiner: Examiner) -> None:
        self._store = store
        self._examiner = examiner

    def index(
        self, repository_id: int, github: Repository, config: Config, listed: Sequence[Issue]
    ) -> None:
        issues = [issue for issue in listed if is_indexed(issue)]
        numbers = [issue.number for issue in issues]
        closings = resolutions(github, issues)
        config = config.model_copy(update={"reviewer": False})
        cases = self._store.cases
        entries = [
            self._entry(case_of(issue, closings.get(issue.number)), issue, config)
            for issue in issues
        ]

        # Looked up only now: the examinations above take long enough for a webhook to intervene.
        triaged = cases.get(repository_id, self._store.threads.get(repository_id, numbers))
        cases.save(repository_id, [entry for entry in entries if entry[0].number not in triaged])
        for case, report in entries:
            if known := triaged.get(case.number):
                cases.update(repository_id, _keep_findings(case, known))
            elif case.patterns and case.kind == "issue":
                # Once more with its neighbours indexed, for recurrences and for verdicts.
                examination = self._examiner.examine(
                    report, config=config, history=cases.history(repository_id), number=case.number
                )
                cases.update(
                    repository_id, with_findings(case, as_of(examination, case.created_at))
                )
        lanes = {issue_lane(repository_id, number): number for number in numbers}
        for lane in self._store.jobs.lanes_with("issue-gone", lanes):
            cases.remove(repository_id, lanes[lane])

    def _entry(self, case: Case, issue: Issue, config: Config) -> tuple[Case, Report]:
        report = redact_report(Report(issue.title, issue.body))
        return with_findings(case, self._examiner.examine(report, config=config)), report

    def next_page(self, known: KnownRepository, github: Repository) -> SyncPage:
        """The next hundred issues that changed since the last complete pass."""
        started_at = known.sync_started_at or datetime.now(UTC)
        since = known.synced_at - SYNC_OVERLAP if known.synced_at else None
        try:
            page = github.issue_page(known.sync_cursor, since=since)
        except (errors.Moved, errors.NotFound, errors.Invalid):
            if known.sync_cursor is None:
                raise
            # The cursor names an old address or has expired.
            page = github.issue_page(None, since=since)
        return SyncPage(page.issues, page.next_url, started_at)

    def advance(self, repository_id: int, page: SyncPage) -> None:
        if page.next_url:
            self._store.repositories.update(
                repository_id, sync_cursor=page.next_url, sync_started_at=page.pass_started_at
            )
        else:
            self._store.repositories.update(
                repository_id,
                sync_cursor=None,
                sync_started_at=None,
                synced_at=page.pass_started_at,
            )


def _keep_findings(current: Case, triaged: Case) -> Case:
    """A full triage read comments, logs and verdicts; title and body alone cannot overrule it."""
    return replace(
        current,
        patterns=triaged.patterns,
        possible=triaged.possible,
        confidence=triaged.confidence,
        verdict=triaged.verdict,
        recurrence_of=triaged.recurrence_of,
    )
