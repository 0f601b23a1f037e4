"""What the App's database would know, and a run has to learn from GitHub first.

Only a sweep's database is saved, so every run knows nothing of the events since the last sweep.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

from bot.action.connection import WorkflowConnection
from bot.action.workflow import Workflow
from bot.analysis.decisions import Occasion
from bot.analysis.examination import Examiner
from bot.config.settings import Settings
from bot.github import errors, markers
from bot.github.commands import parse_commands
from bot.github.connection import PAGE_SIZE
from bot.github.models import Comment, Issue
from bot.handlers.commands import Commands
from bot.handlers.conversation import WORKFLOWS, Conversation
from bot.handlers.hearing import Requests
from bot.handlers.planning import Plan, Planner
from bot.handlers.posting import Poster
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.triage import Triage, hourly_cap
from bot.index.indexing import Indexer
from bot.index.syncing import OVERLAP
from bot.store.jobs import Job
from bot.store.store import Store
from classifiers.values import Examination

HOUR = timedelta(hours=1)
CALLS_FOR_A_NEW_ISSUE = 15
# The issue, its comments before and after, recent issues, the comment, a label, and one to spare.
CALLS_BESIDE_LOOKUPS = 7
MAX_TOPPED_UP = 30
MAX_RECENT = 1000

_ISSUE_NUMBER = re.compile(r"/issues/(\d+)#")


class Recent:
    """The issues that changed last, newest first. A page is listed once, when it is needed."""

    def __init__(self) -> None:
        self._listed: list[Issue] = []
        self._cursor: str | None = None

    def since(self, repository: ConfiguredRepository, moment: datetime | None) -> Iterator[Issue]:
        def is_recent(issue: Issue) -> bool:
            return not (moment and issue.updated_at and issue.updated_at < moment)

        return takewhile(is_recent, self._all(repository))

    def _all(self, repository: ConfiguredRepository) -> Iterator[Issue]:
        yield from list(self._listed)
        while (self._cursor or not self._listed) and len(self._listed) < MAX_RECENT:
            try:
                page = repository.github.last_changed(self._cursor)
            except (errors.NotFound, errors.Invalid):
                return
            self._listed += page.issues
            self._cursor = page.next_url
            if not page.issues:
                return
            yield from page.issues


class NamedRepositories(Repositories):
    def of(self, job: Job, *, check_name: bool = True) -> ConfiguredRepository:
        """The runner has just said what the repository is called."""
        return super().of(job, check_name=False)


class RecallingPlanner(Planner):
    """Indexes the newest issues first, so that this morning's reports are related too."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        examiner: Examiner,
        indexer: Indexer,
        poster: Poster,
        workflow: Workflow,
        recent: Recent,
    ) -> None:
        super().__init__(settings, store, examiner, indexer, poster)
        self._recent = recent
        self._is_current = workflow.is_sweep

    def plan(
        self,
        repository: ConfiguredRepository,
        conversation: Conversation,
        occasion: Occasion,
        known: Requests | None = None,
    ) -> Plan:
        if not self._is_current:
            self._top_up(repository, conversation.issue, is_asked=bool(known))
            self._is_current = True
        return super().plan(repository, conversation, occasion, known)

    def _top_up(self, repository: ConfiguredRepository, issue: Issue, *, is_asked: bool) -> None:
        known = self._store.repositories.get(repository.id)
        swept = known.synced_at - OVERLAP if known and known.synced_at else None
        changed = islice(self._recent.since(repository, swept), PAGE_SIZE)
        # How an issue was closed costs another call.
        others = [
            one for one in changed if one.id != issue.id and (is_asked or one.state == "open")
        ]
        newest = sorted(others[:MAX_TOPPED_UP], key=lambda one: one.number)
        self._indexer.index(repository.id, repository.github, repository.config, newest)


class RecallingTriage(Triage):
    """Counts the last hour's unasked writes on GitHub, and leaves a note for the summary."""

    def __init__(
        self,
        store: Store,
        poster: Poster,
        workflow: Workflow,
        connection: WorkflowConnection,
        recent: Recent,
    ) -> None:
        super().__init__(store, poster)
        self._connection = connection
        self._recent = recent
        self._is_new_issue = (workflow.event, workflow.payload.get("action")) == (
            "issues",
            "opened",
        )
        self._has_counted = False
        self.likely: dict[int, tuple[str, ...]] = {}

    def looked_up(self, repository: ConfiguredRepository, plan: Plan) -> Examination:
        if self._is_new_issue:
            spent = self._connection.configuration_calls + CALLS_BESIDE_LOOKUPS
            self._max_lookups = CALLS_FOR_A_NEW_ISSUE - spent
        return super().looked_up(repository, plan)

    def carry_out(self, repository: ConfiguredRepository, plan: Plan) -> Comment | None:
        self.likely[plan.case.number] = plan.examination.diagnosis.patterns("likely")
        if not plan.existing and any(map(_may_be_an_apps, plan.conversation.comments)):
            # As after a deletion: no second diagnosis unless somebody asks.
            plan = replace(plan, situation=replace(plan.situation, comment="deleted"))
        if plan.writes.volunteered and not self._has_counted:
            for number, at in self._unasked_writes(repository, plan).items():
                self._store.threads.note_unasked_write(repository.id, number, at)
            self._has_counted = True
        return super().carry_out(repository, plan)

    def _unasked_writes(self, repository: ConfiguredRepository, plan: Plan) -> dict[int, datetime]:
        """GitHub lists no label's age, so one counts as new if nothing else explains the change."""
        config, now = repository.config, datetime.now(UTC)
        # Diagnoses are counted in one listing. Only labels alone are worth more pages of issues.
        labels_alone = not config.comments_unasked or plan.situation.occasion == "label"
        recent = self._recent.since(repository, now - HOUR)
        changed = list(islice(recent, None if labels_alone else PAGE_SIZE))
        labelled = [one for one in changed if config.has_hazard_label(one.label_names)]
        writes = {one.number: one.updated_at or now for one in labelled}
        # With fewer, even the backlog's share is out of reach. That is the usual case.
        if len(changed) >= min(hourly_cap(config, for_backlog=True), PAGE_SIZE):
            old = {one.number for one in labelled if (one.created_at or now) < now - HOUR}
            discussed, diagnosed = _comments_since(repository, now - HOUR)
            writes = {n: at for n, at in writes.items() if n not in old & discussed} | diagnosed
        return writes


class RecallingCommands(Commands):
    """Counts a person's earlier commands in the thread."""

    def carry_out(
        self, repository: ConfiguredRepository, conversation: Conversation, comment: Comment
    ) -> None:
        issue, given_at = conversation.issue, comment.created_at or datetime.now(UTC)
        # A verdict is never counted. From the reporter, the same words are an answer.
        free = set() if comment.user.is_same(issue.user) else {"confirm", "dismiss", "set"}
        for one in conversation.comments:
            is_earlier = one.id < comment.id and (one.created_at or given_at) > given_at - HOUR
            is_theirs = is_earlier and one.user == comment.user
            if is_theirs and {command.name for command in parse_commands(one.body)} - free:
                self._store.threads.count_command(repository.id, issue.number, one.user.id, one.id)
        super().carry_out(repository, conversation, comment)


def _may_be_an_apps(comment: Comment) -> bool:
    """An App's diagnosis from before they carried notes. Being unproved, it is not edited."""
    by_an_app = comment.user.is_bot and comment.user.login != WORKFLOWS
    is_marked = markers.marker_of(comment.body) == markers.DIAGNOSIS
    return by_an_app and is_marked and markers.note_of(comment.body) is None


def _comments_since(
    repository: ConfiguredRepository, moment: datetime
) -> tuple[set[int], dict[int, datetime]]:
    """The issues that were commented on, and when those were diagnosed that ARK came to anew."""
    discussed, diagnosed = set(), {}
    with suppress(errors.NotFound, errors.Invalid):
        for comment in islice(repository.github.comments_since(moment), MAX_RECENT):
            if found := _ISSUE_NUMBER.search(comment.html_url):
                discussed.add(number := int(found[1]))
                is_arks = (
                    comment.user.is_bot and markers.marker_of(comment.body) == markers.DIAGNOSIS
                )
                if is_arks and comment.created_at and comment.created_at > moment:
                    diagnosed[number] = comment.created_at
    return discussed, diagnosed
