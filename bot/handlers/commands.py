"""Carries out the `/ark` commands of one comment. Every step is safe to repeat."""

from contextlib import suppress
from datetime import UTC, datetime

from bot.analysis.decisions import Occasion
from bot.config.timing import Timing
from bot.github import errors, markers
from bot.github.commands import may_hold_command, parse_commands
from bot.github.events import CommentEvent
from bot.github.models import Comment, Issue
from bot.handlers.digests import Digests
from bot.handlers.posting import Conversation, Poster, read_conversation
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.requests import Request, interpret, needs_permission_check
from bot.handlers.routing import Router, place_of
from bot.handlers.triage import Plan, Triage
from bot.index.indexing import is_indexed
from bot.jobs import kinds
from bot.store.jobs import Job
from bot.store.store import Store
from classifiers.corrections import Ruling
from classifiers.digest.week import Week
from classifiers.text.document import read
from classifiers.values import Language, Report, Verdict
from templates import replies

COMMANDS_PER_HOUR = 5  # for one person on one issue; a maintainer's verdict is never refused
NEARBY_COMMENTS = 3  # with more than this between answer and question, ARK points the way

router = Router()


@router.event("issue_comment", "created")
def on_comment(event: CommentEvent, _timing: Timing) -> Job | None:
    if event.is_by_a_person_on_an_issue and may_hold_command(event.comment.body):
        return kinds.command(place_of(event), event.issue.number, event.comment.id, event.issue.id)
    return None


class Answers:
    def __init__(
        self,
        store: Store,
        repositories: Repositories,
        triage: Triage,
        digests: Digests,
        poster: Poster,
    ) -> None:
        self._store = store
        self._repositories = repositories
        self._triage = triage
        self._digests = digests
        self._poster = poster

    def on_command(self, job: Job) -> None:
        if (arrived := self._repositories.issue_of(job)) is None:
            return
        repository, issue = arrived
        if repository.config.mode == "off" or issue.pull_request or issue.locked:
            return
        conversation = read_conversation(repository, issue.number)
        comment = _find(repository, conversation, job.arguments["comment_id"])
        if comment is None or comment.user.is_bot:
            return
        is_reporter = comment.user.login == issue.user.login
        request = self._admit(repository, issue, comment, is_reporter)
        if request.understood or request.hint:
            self._answer(repository, issue, conversation, comment, request)
        if is_reporter and is_indexed(issue) and not (request.diagnose or request.verdict):
            plan = self._triage.plan(repository, issue, conversation, "speak")
            self._triage.carry_out(repository, plan)

    def _admit(
        self, repository: ConfiguredRepository, issue: Issue, comment: Comment, is_reporter: bool
    ) -> Request:
        if not (commands := parse_commands(comment.body)):
            return Request()
        language = _language(repository, issue)
        may_triage = needs_permission_check(
            commands, is_reporter=is_reporter
        ) and repository.github.may_triage(comment.user.login)
        request = interpret(commands, language, is_reporter=is_reporter, may_triage=may_triage)
        if not is_indexed(issue) and (request.diagnose or request.verdict):
            request = Request(help=True)  # ARK's own digest is no report
        if request.verdict:
            return request
        nth = self._store.threads.count_command(
            repository.id, issue.number, comment.user.id, comment.id
        )
        if nth == COMMANDS_PER_HOUR + 1:
            return Request(hint=replies.render_rate_limited(language))
        return request if nth <= COMMANDS_PER_HOUR else Request()

    def _answer(
        self,
        repository: ConfiguredRepository,
        issue: Issue,
        conversation: Conversation,
        comment: Comment,
        request: Request,
    ) -> None:
        language = _language(repository, issue)
        # The reaction comes first, but the answer and a verdict do not depend on it.
        failed_reaction = None
        try:
            with suppress(errors.NotFound, errors.Invalid):
                repository.github.react(comment.id, "eyes" if request.understood else "confused")
        except errors.Unavailable as error:
            if error.wait is not None:
                raise
            failed_reaction = error
        parts = [request.hint, replies.render_help(language) if request.help else None]
        if request.diagnose or request.verdict:
            parts.append(self._diagnose(repository, issue, conversation, comment, request))
        if request.digest:
            week = request.week or Week.containing(datetime.now(UTC), repository.config.digest.zone)
            title, body = self._digests.render(
                repository, self._digests.build(repository, week), language
            )
            parts.append(f"## {title}\n\n{body}")
        if reply := "\n\n".join(filter(None, parts)):
            self._poster.reply(repository, conversation, markers.reply_to(comment.id), reply)
        if failed_reaction:
            raise failed_reaction

    def _diagnose(
        self,
        repository: ConfiguredRepository,
        issue: Issue,
        conversation: Conversation,
        comment: Comment,
        request: Request,
    ) -> str | None:
        """Returns what there is to say besides the diagnosis itself."""
        language = _language(repository, issue)
        if request.diagnose:
            self._triage.note_asking(repository, issue, comment.id)
        note = None
        if request.verdict:
            plan = self._triage.plan(repository, issue, conversation, "verdict", with_ruling=False)
            patterns = request.patterns or self._found(repository, issue, plan, request.verdict)
            if patterns or request.verdict == "dismissed":
                ruling = Ruling(request.verdict, patterns)
                self._store.verdicts.record(
                    repository.id, issue.number, ruling, comment.id, plan.document
                )
            else:
                note = replies.render_nothing_to_confirm(language)
        occasion: Occasion = "asked" if request.diagnose else "verdict"
        plan = self._triage.plan(repository, issue, conversation, occasion)
        answer = self._triage.carry_out(repository, plan)
        if request.diagnose and answer and _far_apart(conversation, answer, comment):
            return note or replies.render_pointer(language, answer.html_url)
        return note

    def _found(
        self, repository: ConfiguredRepository, issue: Issue, plan: Plan, verdict: Verdict
    ) -> tuple[str, ...]:
        """What a bare `confirm` or `dismiss` is about: what ARK last said, if anything."""
        earlier = self._store.verdicts.get(repository.id, issue.number)
        # A dismissal covers `possible` findings too, which taking it back must not confirm.
        if earlier and (earlier.verdict, verdict) != ("dismissed", "confirmed"):
            return earlier.patterns
        case = self._store.cases.get(repository.id, [issue.number]).get(issue.number)
        if case and not earlier:
            likely, possible = case.patterns, case.possible
        else:
            likely, possible = plan.case.patterns, plan.case.possible
        return likely + possible if verdict == "dismissed" else likely or possible[:1]


@router.job("command")
def answer_commands(job: Job, answers: Answers) -> None:
    answers.on_command(job)


def _find(
    repository: ConfiguredRepository, conversation: Conversation, comment_id: int
) -> Comment | None:
    for comment in conversation.comments:
        if comment.id == comment_id:
            return comment
    with suppress(errors.NotFound):
        # Deleted comments are simply gone. This one exists, so the listing was behind.
        repository.github.comment(comment_id)
        raise errors.GitHubError(f"Comment {comment_id} is not in its issue's listing yet")
    return None


def _language(repository: ConfiguredRepository, issue: Issue) -> Language:
    chosen = repository.config.language
    return read(Report(issue.title, issue.body)).language if chosen == "auto" else chosen


def _far_apart(conversation: Conversation, answer: Comment, question: Comment) -> bool:
    between = [one for one in conversation.comments if answer.id < one.id < question.id]
    return len(between) > NEARBY_COMMENTS
