"""Keeping a repository's index true without a word on GitHub and without the reviewer."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.analysis.examination import Assessment, Examiner, assess, with_findings
from bot.config.repository import Config
from bot.github.markers import marker_of
from bot.github.models import Issue, Resolution
from bot.github.repository import Repository
from bot.github.resolutions import resolutions
from bot.index.neighbours import neighbours
from bot.jobs import kinds
from bot.store.store import Store
from classifiers.related import History
from classifiers.related.fingerprint import VERSION
from classifiers.related.groups import author_key
from classifiers.related.index import Entry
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
        author=author_key(issue.user.login),
    )


class Indexer:
    def __init__(self, store: Store, examiner: Examiner) -> None:
        self._store = store
        self._examiner = examiner

    def index(
        self,
        repository_id: int,
        github: Repository,
        config: Config,
        listed: Sequence[Issue],
        new_patterns: Collection[str] = (),
    ) -> None:
        """`new_patterns` are those that an earlier triage of these issues did not know."""
        issues = [issue for issue in listed if is_indexed(issue)]
        closings = self.closings(repository_id, github, issues)
        assessments = [assess(Report(issue.title, issue.body)) for issue in issues]
        cases = [
            self._examined(case_of(issue, closings.get(issue.number)), assessment, config)
            for issue, assessment in zip(issues, assessments, strict=True)
        ]
        pairs = list(zip(cases, assessments, strict=True))
        untied = [Entry(case, assessment.clues.fingerprint) for case, assessment in pairs]
        self._save(repository_id, untied, new_patterns, keep_ties=True)

        # Once more, now that the issues can find one another.
        tied = neighbours(self._store, repository_id, config)
        history = self._store.cases.history(repository_id, tied=tied)
        entries = []
        for case, assessment in pairs:
            is_hazard = case.patterns and case.kind == "issue"
            again = self._examined(case, assessment, config, history) if is_hazard else case
            entries.append(history.entry(again, assessment.clues))
        self._save(repository_id, entries, new_patterns, keep_ties=False)

        lanes = {kinds.issue_lane(repository_id, case.number): case.number for case in cases}
        for lane in self._store.jobs.lanes_with("issue-gone", lanes):
            self._store.cases.remove(repository_id, lanes[lane])

    def closings(
        self, repository_id: int, github: Repository, issues: Sequence[Issue]
    ) -> dict[int, Resolution]:
        """How the closed ones were closed. Where GitHub does not say, what is stored stands."""
        told = resolutions(github, issues)
        untold = {
            issue.number: issue.node_id
            for issue in issues
            if issue.state == "closed" and not issue.pull_request and issue.number not in told
        }
        known = self._store.repositories.get(repository_id) if untold else None
        if known and known.installation_id:
            place = kinds.Place(known.installation_id, known.id, known.full_name)
            self._store.jobs.add(kinds.closings(place, untold))
        return told | {
            case.number: Resolution(fixed_by=case.fixed_by, duplicate_of=case.duplicate_of)
            for case in self._store.cases.get(repository_id, untold).values()
        }

    def _examined(
        self, case: Case, assessment: Assessment, config: Config, history: History | None = None
    ) -> Case:
        examination = self._examiner.examine(
            assessment, config=config, history=history, case=case, review=False
        )
        return with_findings(case, examination)

    def _save(
        self,
        repository_id: int,
        entries: Sequence[Entry],
        new_patterns: Collection[str],
        *,
        keep_ties: bool,
    ) -> None:
        # Looked up only now: examining takes long enough for a webhook to intervene.
        numbers = [entry.case.number for entry in entries]
        triaged = self._store.threads.get(repository_id, numbers)
        stored = self._store.cases.entries(repository_id, numbers)
        changed = []
        for entry in entries:
            merged, known = entry, stored.get(entry.case.number)
            if known and entry.case.number in triaged:
                merged = _with_triage(entry, known, new_patterns)
            elif known and keep_ties:
                merged = replace(entry, ties=known.ties)
            if merged != known:
                changed.append(merged)
        self._store.cases.save(repository_id, changed)


def _with_triage(fresh: Entry, triaged: Entry, new_patterns: Collection[str]) -> Entry:
    """A full triage read comments, logs and verdicts; title and body alone cannot overrule it."""
    old, fingerprint = triaged.case, triaged.fingerprint
    unknown = set() if old.verdict else set(new_patterns) - {*old.patterns, *old.possible}
    likely = tuple(pattern for pattern in fresh.case.patterns if pattern in unknown)
    possible = tuple(pattern for pattern in fresh.case.possible if pattern in unknown)
    case = replace(
        fresh.case,
        patterns=old.patterns + likely,
        possible=old.possible + possible,
        confidence=max(old.confidence, fresh.case.confidence if likely or possible else 0),
        verdict=old.verdict,
        recurrence_of=old.recurrence_of,
    )
    if fingerprint.version != VERSION:
        fingerprint = fresh.fingerprint.with_errors_of(fingerprint)
    ties = {tie[:2]: tie for tie in (*fresh.ties, *triaged.ties)}
    return Entry(case, fingerprint, tuple(sorted(ties.values())))
