"""One issue's way forward: fetch, diagnose, relate, decide, render, write."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from bot import metrics
from bot.analysis.decisions import Occasion, Situation, Wording, comment_for, labels_for
from bot.analysis.examination import Examiner, as_of, with_findings
from bot.analysis.gathering import Gathered, gather
from bot.config.settings import Settings
from bot.config.timing import Timing
from bot.github import errors, markers
from bot.github.commands import may_hold_command
from bot.github.events import CommentEvent, IssueEvent
from bot.github.models import Comment, Issue
from bot.handlers.posting import Conversation, Poster, read_conversation
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.routing import Router, place_of
from bot.index.indexing import Indexer, case_of, is_indexed, text_hash
from bot.jobs import kinds
from bot.jobs.interruptions import Postponed
from bot.store.jobs import Job
from bot.store.store import Store
from bot.store.threads import LabelState, Thread
from classifiers.corrections import Ruling
from classifiers.values import Examination, Tracker
from templates.comment import render_comment, render_retraction

MAX_ASKING_COMMENTS = 10
MAX_ROUNDS_FOR_A_LOG = 3
PASSING_PROBLEMS = ("unreachable", "timed-out")

router = Router()


@router.event("issues", "opened", "edited", "reopened", "closed")
def on_issue(event: IssueEvent, timing: Timing) -> Job | None:
    if event.issue.bot_marker or event.issue.pull_request is not None:
        return None
    if event.action == "closed" or event.sender.is_bot:
        return _job(event, "index")
    # A transferred issue waits too, for its verdict to follow it.
    waits = event.action == "edited" or event.old_number
    return kinds.after(timing.edit_pause if waits else 0, _job(event, "speak"))


@router.event("issue_comment", "created", "edited", "deleted")
def on_comment(event: CommentEvent, timing: Timing) -> Job | None:
    created, has_command = event.action == "created", may_hold_command(event.comment.body)
    if not event.is_by_a_person_on_an_issue or (created and has_command):
        return None
    by_reporter = event.comment.user.login == event.issue.user.login
    if by_reporter or has_command:  # ARK has read that comment, or should
        reach: kinds.Reach = "speak" if by_reporter and event.action != "deleted" else "refresh"
        return kinds.after(0 if created else timing.edit_pause, _job(event, reach))
    return None


def _job(event: IssueEvent, reach: kinds.Reach) -> Job:
    return kinds.issue(place_of(event), event.issue.number, reach, event.issue.id)


class Triage:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        examiner: Examiner,
        repositories: Repositories,
        poster: Poster,
        timing: Timing,
    ) -> None:
        self._settings = settings
        self._store = store
        self._examiner = examiner
        self._repositories = repositories
        self._poster = poster
        self._timing = timing
        self._indexer = Indexer(store, examiner)

    def on_issue(self, job: Job) -> None:
        if (arrived := self._repositories.issue_of(job)) is None:
            return
        repository, issue = arrived
        if repository.config.mode == "off" or not is_indexed(issue):
            return
        reach: kinds.Reach = job.arguments["reach"]
        if reach == "index" or issue.pull_request:
            self._indexer.index(repository.id, repository.github, repository.config, [issue])
            return
        conversation = read_conversation(repository, issue.number)
        gathered = self.read(repository, issue, conversation)
        self.run(repository, issue, conversation, reach, gathered)
        passing = any(problem.reason in PASSING_PROBLEMS for problem in gathered.log_problems)
        if passing and job.round < MAX_ROUNDS_FOR_A_LOG:
            wait = self._timing.log_retry * 4**job.round
            raise Postponed(time.time() + wait, "a log may be readable later")

    def read(
        self, repository: ConfiguredRepository, issue: Issue, conversation: Conversation
    ) -> Gathered:
        asking = self._thread(repository, issue).asking_comments
        return gather(repository.github, issue, conversation.comments, self._settings, asking)

    def note_asking(self, repository: ConfiguredRepository, issue: Issue, comment_id: int) -> None:
        """From now on that comment's logs are read too, and `possible` findings are shown."""
        thread = self._thread(repository, issue)
        asking = sorted({*thread.asking_comments, comment_id})[-MAX_ASKING_COMMENTS:]
        self._save(repository, issue, replace(thread, asking_comments=tuple(asking)))

    def examine(
        self,
        repository: ConfiguredRepository,
        issue: Issue,
        gathered: Gathered,
        ruling: Ruling | None,
        asked: bool,
    ) -> Examination:
        config = repository.config
        left_alone = config.mode == "on-command" or config.skips(
            issue.user.login, issue.label_names
        )
        if left_alone and not asked:
            config = config.model_copy(update={"reviewer": False})
        examination = self._examiner.examine(
            gathered.report,
            config=config,
            history=self._store.cases.history(repository.id),
            number=issue.number,
            asked=asked,
            ruling=ruling,
            repository_id=repository.id,
        )
        return as_of(gathered.annotate(examination), issue.created_at)

    def run(
        self,
        repository: ConfiguredRepository,
        issue: Issue,
        conversation: Conversation,
        occasion: Occasion,
        gathered: Gathered | None = None,
    ) -> Comment | None:
        """Brings the index, the comment and the labels up to date, and returns the comment."""
        existing = self._poster.find_comment(repository, conversation, markers.DIAGNOSIS)
        gathered = gathered or self.read(repository, issue, conversation)
        ruling = self._store.verdicts.get(repository.id, issue.number)
        thread = self._thread(repository, issue)
        was_asked = bool(thread.asking_comments)
        examination = self.examine(repository, issue, gathered, ruling, was_asked)
        if (
            existing
            and not ruling
            and self._lost_with_a_log(repository, issue, thread, examination)
        ):
            return existing
        for finding in examination.diagnosis.findings:
            metrics.FINDINGS.labels(finding.pattern, finding.level).inc()

        closing = self._indexer.closings(repository.id, repository.github, [issue]).get(
            issue.number
        )
        case = with_findings(case_of(issue, closing), examination, ruling)
        self._save(repository, issue, thread)
        self._store.cases.save(repository.id, [(case, gathered.report)])

        situation = Situation(
            issue,
            repository.config,
            occasion,
            examination.diagnosis,
            ruling,
            was_asked,
            bool(existing),
        )
        wording = comment_for(situation)
        if wording and (existing or occasion != "speak" or self._within_cap(repository, issue)):
            body = _render(wording, examination, gathered.tracker)
            existing = self._poster.write_comment(
                repository, issue.number, markers.DIAGNOSIS, body, existing
            )
        labels = self._label(repository, situation, thread)
        # Last, so that a sync takes the issue up again if this run never got here.
        self._save(repository, issue, replace(thread, labels=labels, text_hash=text_hash(issue)))
        return existing

    def _lost_with_a_log(
        self,
        repository: ConfiguredRepository,
        issue: Issue,
        thread: Thread,
        examination: Examination,
    ) -> bool:
        """A finding is not withdrawn because its log has expired or is out of reach today."""
        reasons = {problem.reason for problem in examination.log_problems}
        expired = "not-found" in reasons and thread.text_hash == text_hash(issue)
        if not (expired or reasons.intersection(PASSING_PROBLEMS)):
            return False
        before = self._store.cases.get(repository.id, [issue.number]).get(issue.number)
        return bool(before and set(before.patterns) - set(examination.diagnosis.patterns("likely")))

    def _within_cap(self, repository: ConfiguredRepository, issue: Issue) -> bool:
        """Past the hourly cap the comment is not dropped: the issue gets another turn later."""
        cap = repository.config.max_comments_per_hour
        free_at = self._store.threads.reserve_unasked_comment(repository.id, issue.number, cap)
        if free_at:
            again = kinds.issue(repository.place, issue.number, "speak", issue.id)
            self._store.jobs.add(replace(again, due_at=free_at.timestamp() + 1))
        return free_at is None

    def _label(
        self, repository: ConfiguredRepository, situation: Situation, thread: Thread
    ) -> Mapping[str, LabelState]:
        issue, plan = situation.issue, labels_for(situation, thread.labels)
        if plan.add or plan.remove:
            # Until the calls are through, a label that is missing was not removed by a person.
            changing: Mapping[str, LabelState] = dict.fromkeys(plan.add + plan.remove, "changing")
            self._save(repository, issue, replace(thread, labels={**plan.memory, **changing}))
        if plan.add:
            repository.github.add_labels(issue.number, plan.add)
        for name in plan.remove:
            with suppress(errors.NotFound):
                repository.github.remove_label(issue.number, name)
        return plan.memory

    def _thread(self, repository: ConfiguredRepository, issue: Issue) -> Thread:
        return self._store.threads.get(repository.id, [issue.number]).get(issue.number, Thread())

    def _save(self, repository: ConfiguredRepository, issue: Issue, thread: Thread) -> None:
        self._store.threads.save(repository.id, issue.number, thread)


@router.job("issue")
def triage_issue(job: Job, triage: Triage) -> None:
    triage.on_issue(job)


def _render(wording: Wording, examination: Examination, tracker: Tracker) -> str:
    if wording in ("retraction", "dismissal"):
        return render_retraction(examination.language, dismissed=wording == "dismissal")
    return render_comment(examination, tracker=tracker, asked=wording == "answer")
