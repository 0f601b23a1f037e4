"""All that a triage reads and decides. It writes nothing to GitHub, so it is a dry run too."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, partial

from bot.analysis import labels
from bot.analysis.decisions import Occasion, Situation, Writes, decide, may_review
from bot.analysis.examination import Assessment, Examiner, with_findings
from bot.analysis.gathering import gather
from bot.config.settings import Settings
from bot.github import markers
from bot.github.commands import parse_commands
from bot.github.models import Comment, Issue, IssueEvent
from bot.handlers.conversation import Conversation, read_events
from bot.handlers.hearing import Requests, hear, latest_ruling, unheard_requests
from bot.handlers.posting import Poster
from bot.handlers.repositories import ConfiguredRepository
from bot.index.indexing import Indexer, case_of
from bot.index.neighbours import history_of
from bot.store.posts import PostKey
from bot.store.store import Store
from bot.store.threads import Thread
from classifiers.related import History
from classifiers.values import Case, Examination, Tracker


@dataclass(frozen=True)
class Plan:
    conversation: Conversation
    existing: Comment | None  # the diagnosis
    thread: Thread
    situation: Situation
    tracker: Tracker
    history: History
    read: Assessment  # the whole thread, if somebody asked
    examination: Examination  # of that, for the comment
    reported: Assessment  # without the bystanders
    case: Case  # of that, for the index
    labelled: tuple[str, ...]  # the patterns that are likely in both
    may_lack_a_verdict: bool  # GitHub did not say whether a command's author may give one

    @property
    def writes(self) -> Writes:
        return decide(self.situation, self.examination, self.labelled)


class Planner:
    def __init__(
        self, settings: Settings, store: Store, examiner: Examiner, indexer: Indexer, poster: Poster
    ) -> None:
        self._settings = settings
        self._store = store
        self._examiner = examiner
        self._indexer = indexer
        self._poster = poster

    def plan(
        self,
        repository: ConfiguredRepository,
        conversation: Conversation,
        occasion: Occasion,
        known: Requests | None = None,
    ) -> Plan:
        """`known` is a request that was read already: the one that is being answered."""
        store, github, issue = self._store, repository.github, conversation.issue
        existing = self._poster.find_comment(repository, conversation, markers.DIAGNOSIS)
        note = markers.note_of(existing.body) if existing else None
        stored = store.threads.get(repository.id, [issue.number]).get(issue.number, Thread())
        requests = unheard_requests(repository, conversation, stored, known or {})
        said = note or self._said_without_a_note(repository, issue, existing)
        thread = hear(stored, conversation.comments, requests, said)
        in_description = _asks_in_description(issue)
        situation = Situation(
            issue,
            repository.config,
            occasion,
            was_asked=bool(thread.asking_comments) or in_description,
            asked_in_description=in_description,
        )

        gathered = gather(
            github, issue, conversation.comments, self._settings, thread.asking_comments
        )
        read = gathered.assess()
        reported = gathered.without_others().assess() if gathered.by_others else read
        closing = self._indexer.closings(repository.id, github, [issue]).get(issue.number)
        case = case_of(issue, closing)
        history = history_of(store, repository.id, github, repository.config)
        examine = partial(
            self._examiner.examine,
            config=repository.config,
            history=history,
            case=case,
            asked=situation.was_asked,
            review=may_review(situation),
            answer=thread.answer,
            repository_id=repository.id,
        )
        ruling = latest_ruling(
            store.verdicts.get(repository.id, issue.number),
            requests,
            said.about if said else (),
            cache(lambda: examine(read).diagnosis),
        )
        examination = examine(read, ruling=ruling)
        own = examination if reported is read else examine(reported, ruling=ruling)
        case = with_findings(case, own, ruling)
        shown = examination.diagnosis.patterns("likely")
        labelled = tuple(one for one in own.diagnosis.patterns("likely") if one in shown)

        thread = self._recall(repository, conversation, labelled, thread, existing, requests)
        situation = replace(
            situation,
            ruling=ruling,
            comment="posted" if existing else "deleted" if thread.diagnosis_deleted else "none",
            labels=thread.labels,
        )
        return Plan(
            conversation,
            existing,
            thread,
            situation,
            gathered.tracker,
            history,
            read,
            examination,
            reported,
            case,
            labelled,
            any(one.unchecked for one in requests.values()) and occasion in ("speak", "refresh"),
        )

    def _said_without_a_note(
        self, repository: ConfiguredRepository, issue: Issue, existing: Comment | None
    ) -> markers.Note | None:
        """A diagnosis from before they carried notes showed what the index holds."""
        case = existing and self._store.cases.get(repository.id, [issue.number]).get(issue.number)
        if not case or case.verdict:
            return None
        return markers.Note(on=issue.id, about=case.patterns or case.possible[:1])

    def _recall(
        self,
        repository: ConfiguredRepository,
        conversation: Conversation,
        labelled: Collection[str],
        thread: Thread,
        existing: Comment | None,
        requests: Requests,
    ) -> Thread:
        """Adds what people undid while the database was not there: labels, and the diagnosis."""
        issue, config = conversation.issue, repository.config
        wanted, hazard_labels = map(config.label_for, labelled), config.hazard_labels
        is_untouched = issue.created_at and issue.updated_at == issue.created_at
        has_a_past = conversation.comments or not is_untouched
        doubts = labels.in_doubt(issue, wanted, hazard_labels, thread.labels) if has_a_past else ()
        events = read_events(repository, issue) if doubts else []
        logins = {*repository.logins, *([existing.user.login] if existing else [])}
        sent = self._store.posts.get(PostKey(repository.id, issue.number, markers.DIAGNOSIS))
        # A diagnosis comes before its label, and in answer to a request. Where it is missing
        # beside either, it was deleted or never wanted.
        was_posted = (
            thread.diagnosis_deleted
            or bool(sent and sent.result)
            or any(request.diagnose for request in requests.values())
            or _has_labelled(events, logins, hazard_labels - thread.labels.keys())
        )
        return replace(
            thread,
            labels={**thread.labels, **labels.recall(issue, doubts, events, logins)},
            diagnosis_deleted=was_posted and not existing,
        )


def _asks_in_description(issue: Issue) -> bool:
    commands = () if issue.user.is_bot else parse_commands(issue.body)
    return any(command.name == "diagnose" for command in commands)


def _has_labelled(events: list[IssueEvent], logins: Collection[str], names: set[str]) -> bool:
    theirs = {one.label.casefold() for one in events if one.actor.login in logins}
    return any(name.casefold() in theirs for name in names)
