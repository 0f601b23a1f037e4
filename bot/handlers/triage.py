"""Carries out a plan: the verdict, the index, the comment and the labels. Safe to repeat."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import structlog

from bot import metrics
from bot.analysis.decisions import CommentKind, comment_text
from bot.analysis.labels import LabelChanges
from bot.analysis.lookups import MAX_CALLS, look_up
from bot.config.repository import Config
from bot.github import errors, markers
from bot.github.models import Comment
from bot.handlers.hearing import foremost
from bot.handlers.planning import Plan
from bot.handlers.posting import Poster
from bot.handlers.repositories import ConfiguredRepository
from bot.index.indexing import text_hash
from bot.jobs import kinds
from bot.store.lookups import LookupStore
from bot.store.store import Store
from classifiers.values import Examination, LabelState

PASSING_PROBLEMS = ("unreachable", "timed-out")

log = structlog.get_logger()


def hourly_cap(config: Config, *, for_backlog: bool = False) -> int:
    """A cap of no comments leaves labels the default. The backlog leaves new issues a quarter."""
    cap = config.max_comments_per_hour or Config().max_comments_per_hour
    return cap - cap // 4 if for_backlog else cap


class Triage:
    def __init__(self, store: Store, poster: Poster) -> None:
        self._store = store
        self._poster = poster
        self._max_lookups = MAX_CALLS

    def looked_up(self, repository: ConfiguredRepository, plan: Plan) -> Examination:
        """With where to look and the releases of fixes. They cost calls, so only to be shown."""
        if not repository.config.read_code:
            return plan.examination
        examination = look_up(
            plan.examination,
            plan.read.document,
            repository.github,
            plan.tracker,
            opened_at=plan.situation.issue.created_at,
            memory=LookupStore(self._store.database, repository.id),
            max_calls=self._max_lookups,
        )
        if plan.case.recurrence_of and not any(one.recurrence for one in examination.related):
            # Its version is older than the fix, so the digest must not say that it came back.
            plan.history.add(replace(plan.case, recurrence_of=None), plan.reported.clues)
        return examination

    def carry_out(self, repository: ConfiguredRepository, plan: Plan) -> Comment | None:
        """Returns the diagnosis, if there is one."""
        issue, comment = plan.situation.issue, plan.existing
        self._save_what_was_heard(repository, plan)
        if (comment and plan.may_lack_a_verdict) or self._lost_with_a_log(repository, plan):
            return comment
        for finding in plan.examination.diagnosis.findings:
            metrics.FINDINGS.labels(finding.pattern, finding.level).inc()
        plan.history.add(plan.case, plan.reported.clues)

        if plan.writes.volunteered and not self._within_cap(repository, plan):
            plan = replace(plan, situation=replace(plan.situation, occasion="refresh"))
        writes, labels = plan.writes, plan.thread.labels
        with suppress(errors.Archived):  # read-only for good, so it is only indexed
            self._poster.remove_surplus(repository, plan.conversation, markers.DIAGNOSIS, comment)
            if writes.comment:
                comment = self._comment(repository, plan, writes.comment)
            labels = self._label(repository, plan, writes.labels)
        # Last, so that a sync takes the issue up again if this run never got here.
        done = replace(plan.thread, labels=labels, text_hash=text_hash(issue))
        self._store.threads.save(repository.id, issue.number, done)
        return comment

    def _save_what_was_heard(self, repository: ConfiguredRepository, plan: Plan) -> None:
        number, ruling = plan.case.number, plan.situation.ruling
        for comment in plan.conversation.comments:
            if ruling and comment.id == ruling.comment_id:
                document, given_at = plan.read.document, comment.created_at
                self._store.verdicts.record(repository.id, number, ruling, document, given_at)
        self._store.threads.save(repository.id, number, plan.thread)

    def _lost_with_a_log(self, repository: ConfiguredRepository, plan: Plan) -> bool:
        """A finding is not withdrawn because its log has expired or is out of reach today."""
        issue, answer = plan.situation.issue, plan.thread.answer
        reasons = {problem.reason for problem in plan.examination.log_problems}
        expired = "not-found" in reasons and plan.thread.text_hash == text_hash(issue)
        is_missing = expired or reasons.intersection(PASSING_PROBLEMS)
        if not is_missing or not plan.existing or plan.situation.ruling:
            return False
        before = self._store.cases.get(repository.id, [issue.number]).get(issue.number)
        note = markers.note_of(plan.existing.body)
        found = {finding.pattern for finding in plan.examination.diagnosis.findings}
        gone = set(note.about if note else ()) - found
        lowered = set(before.patterns if before else ()) - set(plan.case.patterns)
        lowered -= set(answer.patterns if answer else ())
        return any(pattern in repository.config.taxonomy for pattern in gone | lowered)

    def _within_cap(self, repository: ConfiguredRepository, plan: Plan) -> bool:
        """Past the hourly cap nothing is dropped: the issue is taken up again later."""
        issue, for_backlog = plan.situation.issue, plan.situation.occasion == "label"
        cap = hourly_cap(repository.config, for_backlog=for_backlog)
        free_at = self._store.threads.reserve_unasked_write(repository.id, issue.number, cap)
        if free_at:
            reach: kinds.Reach = "label" if for_backlog else "speak"
            again = kinds.issue(repository.place, issue.number, reach, issue.id)
            self._store.jobs.add(replace(again, due_at=free_at.timestamp() + 1))
        return free_at is None

    def _comment(self, repository: ConfiguredRepository, plan: Plan, kind: CommentKind) -> Comment:
        issue, answer = plan.situation.issue, plan.thread.answer
        about = foremost(plan.examination.diagnosis) if kind in ("unasked", "answer") else ()
        note = markers.Note(issue.id, about)
        if answer:  # also where its finding has gone, or it would be taken for the next one's
            answered = tuple(one for one in answer.patterns if one in repository.config.taxonomy)
            note = replace(note, answered=answered, answered_in=answer.comment_id)
        withdraws = kind in ("retraction", "dismissal")
        body = comment_text(
            kind, plan.examination if withdraws else self.looked_up(repository, plan), plan.tracker
        )
        return self._poster.write_comment(
            repository, issue.number, markers.DIAGNOSIS, body, note, plan.existing
        )

    def _label(
        self, repository: ConfiguredRepository, plan: Plan, changes: LabelChanges
    ) -> Mapping[str, LabelState]:
        number, memory = plan.case.number, dict(changes.memory)
        if names := changes.add + changes.remove:
            # Until the calls are through, a label that is missing was not removed by a person.
            changing = replace(plan.thread, labels=memory | dict.fromkeys(names, "changing"))
            self._store.threads.save(repository.id, number, changing)
        for name in changes.add:
            try:
                repository.github.add_labels(number, [name])
            except errors.Invalid as refusal:
                log.warning("label refused", label=name, error=str(refusal))
                memory[name] = "refused"
        for name in changes.remove:
            with suppress(errors.NotFound):
                repository.github.remove_label(number, name)
        return memory
