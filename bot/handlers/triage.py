"""One issue's way forward: read and decide, which changes nothing, then save and write."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from bot import metrics
from bot.analysis.decisions import Occasion, Situation, Writes, comment_text, decide, may_review
from bot.analysis.examination import Examiner, assess, with_findings
from bot.analysis.gathering import gather
from bot.config.settings import Settings
from bot.github import errors, markers
from bot.github.models import Comment, Issue
from bot.handlers.posting import Conversation, Poster
from bot.handlers.repositories import ConfiguredRepository
from bot.index.indexing import Indexer, case_of, text_hash
from bot.jobs import kinds
from bot.store.store import Store
from bot.store.threads import Thread
from classifiers.text.document import Document
from classifiers.values import Case, Examination, LabelState, Tracker

MAX_ASKING_COMMENTS = 10
PASSING_PROBLEMS = ("unreachable", "timed-out")


@dataclass(frozen=True)
class Plan:
    situation: Situation
    thread: Thread
    tracker: Tracker
    document: Document
    examination: Examination
    case: Case
    existing: Comment | None

    @property
    def writes(self) -> Writes:
        return decide(self.situation, self.examination)


class Triage:
    def __init__(
        self, settings: Settings, store: Store, examiner: Examiner, indexer: Indexer, poster: Poster
    ) -> None:
        self._settings = settings
        self._store = store
        self._examiner = examiner
        self._indexer = indexer
        self._poster = poster

    def note_asking(self, repository: ConfiguredRepository, issue: Issue, comment_id: int) -> None:
        """From now on that comment's logs are read too, and `possible` findings are shown."""
        thread = self._store.threads.get(repository.id, [issue.number]).get(issue.number, Thread())
        asking = sorted({*thread.asking_comments, comment_id})[-MAX_ASKING_COMMENTS:]
        thread = replace(thread, asking_comments=tuple(asking))
        self._store.threads.save(repository.id, issue.number, thread)

    def plan(
        self,
        repository: ConfiguredRepository,
        issue: Issue,
        conversation: Conversation,
        occasion: Occasion,
        *,
        with_ruling: bool = True,
    ) -> Plan:
        store, number = self._store, issue.number
        thread = store.threads.get(repository.id, [number]).get(number, Thread())
        ruling = store.verdicts.get(repository.id, number) if with_ruling else None
        existing = self._poster.find_comment(repository, conversation, markers.DIAGNOSIS)
        asking = thread.asking_comments
        situation = Situation(
            issue, repository.config, occasion, ruling, bool(asking), bool(existing), thread.labels
        )
        gathered = gather(repository.github, issue, conversation.comments, self._settings, asking)
        closing = self._indexer.closings(repository.id, repository.github, [issue]).get(number)
        case = case_of(issue, closing)
        assessment = assess(gathered.report, gathered.log_problems, truncated=gathered.truncated)
        examination = self._examiner.examine(
            assessment,
            config=repository.config,
            history=store.cases.history(repository.id),
            case=case,
            asked=situation.was_asked,
            review=may_review(situation),
            ruling=ruling,
            repository_id=repository.id,
        )
        case = with_findings(case, examination, ruling)
        return Plan(
            situation, thread, gathered.tracker, assessment.document, examination, case, existing
        )

    def carry_out(self, repository: ConfiguredRepository, plan: Plan) -> Comment | None:
        """Brings the index, the comment and the labels up to date, and returns the comment."""
        issue, comment, writes = plan.situation.issue, plan.existing, plan.writes
        if self._lost_with_a_log(repository, plan):
            return comment
        for finding in plan.examination.diagnosis.findings:
            metrics.FINDINGS.labels(finding.pattern, finding.level).inc()
        self._store.threads.save(repository.id, issue.number, plan.thread)
        self._store.cases.save(repository.id, [(plan.case, plan.document)])
        is_capped = not comment and plan.situation.occasion == "speak"
        if writes.comment and (not is_capped or self._within_cap(repository, issue)):
            body = comment_text(writes.comment, plan.examination, plan.tracker)
            comment = self._poster.write_comment(
                repository, issue.number, markers.DIAGNOSIS, body, comment
            )
        self._label(repository, plan, writes)
        # Last, so that a sync takes the issue up again if this run never got here.
        done = replace(plan.thread, labels=writes.labels, text_hash=text_hash(issue))
        self._store.threads.save(repository.id, issue.number, done)
        return comment

    def _lost_with_a_log(self, repository: ConfiguredRepository, plan: Plan) -> bool:
        """A finding is not withdrawn because its log has expired or is out of reach today."""
        issue = plan.situation.issue
        reasons = {problem.reason for problem in plan.examination.log_problems}
        expired = "not-found" in reasons and plan.thread.text_hash == text_hash(issue)
        is_missing = expired or reasons.intersection(PASSING_PROBLEMS)
        if not is_missing or not plan.existing or plan.situation.ruling:
            return False
        before = self._store.cases.get(repository.id, [issue.number]).get(issue.number)
        return bool(before and set(before.patterns) - set(plan.case.patterns))

    def _within_cap(self, repository: ConfiguredRepository, issue: Issue) -> bool:
        """Past the hourly cap nothing is dropped: the issue is taken up again later."""
        cap = repository.config.max_comments_per_hour
        free_at = self._store.threads.reserve_unasked_comment(repository.id, issue.number, cap)
        if free_at:
            again = kinds.issue(repository.place, issue.number, "speak", issue.id)
            self._store.jobs.add(replace(again, due_at=free_at.timestamp() + 1))
        return free_at is None

    def _label(self, repository: ConfiguredRepository, plan: Plan, writes: Writes) -> None:
        number = plan.case.number
        if names := writes.add_labels + writes.remove_labels:
            # Until the calls are through, a label that is missing was not removed by a person.
            changing: Mapping[str, LabelState] = dict.fromkeys(names, "changing")
            thread = replace(plan.thread, labels={**writes.labels, **changing})
            self._store.threads.save(repository.id, number, thread)
        if writes.add_labels:
            repository.github.add_labels(number, writes.add_labels)
        for name in writes.remove_labels:
            with suppress(errors.NotFound):
                repository.github.remove_label(number, name)
