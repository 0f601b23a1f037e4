"""Keeping a repository's index true without a word on GitHub and without the reviewer."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from bot.analysis.examination import Assessment, Examiner, assess, with_findings
from bot.config.repository import Config
from bot.github.markers import marker_of
from bot.github.models import Issue, Resolution
from bot.github.repository import Repository
from bot.github.resolutions import resolutions
from bot.jobs.kinds import issue_lane
from bot.store.store import Store
from classifiers.text.redaction import redact
from classifiers.values import Case, Report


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


class Indexer:
    def __init__(self, store: Store, examiner: Examiner) -> None:
        self._store = store
        self._examiner = examiner

    def index(
        self, repository_id: int, github: Repository, config: Config, listed: Sequence[Issue]
    ) -> None:
        issues = [issue for issue in listed if is_indexed(issue)]
        numbers = [issue.number for issue in issues]
        closings = self.closings(repository_id, github, issues)
        cases = self._store.cases
        entries = [
            self._entry(case_of(issue, closings.get(issue.number)), issue, config)
            for issue in issues
        ]

        # Looked up only now: the examinations above take long enough for a webhook to intervene.
        triaged = cases.get(repository_id, self._store.threads.get(repository_id, numbers))
        fresh = [(case, one.document) for case, one in entries if case.number not in triaged]
        cases.save(repository_id, fresh)
        for case, assessment in entries:
            if known := triaged.get(case.number):
                cases.update(repository_id, _keep_findings(case, known))
            elif case.patterns and case.kind == "issue":
                # Once more with its neighbours indexed, for recurrences and for verdicts.
                examination = self._examiner.examine(
                    assessment,
                    config=config,
                    history=cases.history(repository_id),
                    case=case,
                    review=False,
                )
                cases.update(repository_id, with_findings(case, examination))
        lanes = {issue_lane(repository_id, number): number for number in numbers}
        for lane in self._store.jobs.lanes_with("issue-gone", lanes):
            cases.remove(repository_id, lanes[lane])

    def closings(
        self, repository_id: int, github: Repository, issues: Sequence[Issue]
    ) -> dict[int, Resolution]:
        """How the closed ones were closed. Where GitHub does not say, what is stored stands."""
        told = resolutions(github, issues)
        untold = {issue.number for issue in issues if issue.state == "closed"} - told.keys()
        return told | {
            case.number: Resolution(fixed_by=case.fixed_by, duplicate_of=case.duplicate_of)
            for case in self._store.cases.get(repository_id, untold).values()
        }

    def _entry(self, case: Case, issue: Issue, config: Config) -> tuple[Case, Assessment]:
        assessment = assess(Report(issue.title, issue.body))
        examination = self._examiner.examine(assessment, config=config, review=False)
        return with_findings(case, examination), assessment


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
