"""Carries out the `/ark` commands of one comment. Every step is safe to repeat."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from bot.analysis.decisions import Occasion
from bot.config.timing import Timing
from bot.github import errors, markers
from bot.github.commands import may_hold_command, parse_commands
from bot.github.events import CommentEvent
from bot.github.models import Comment, Issue
from bot.handlers.backlog import label_backlog
from bot.handlers.conversation import Conversation, read_conversation
from bot.handlers.digests import Digests
from bot.handlers.planning import Plan, Planner
from bot.handlers.posting import Poster
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.requests import Request, interpret
from bot.handlers.routing import Router, place_of
from bot.handlers.triage import Triage
from bot.index.indexing import is_indexed
from bot.jobs import kinds
from bot.store.jobs import Job
from bot.store.store import Store
from classifiers.digest.week import Week
from classifiers.text.document import read
from classifiers.values import Language, Report
from templates.comment import render_related
from templates.replies import render_help, render_pointer, render_reply

COMMANDS_PER_HOUR = 5  # for one person on one issue; a maintainer's verdict is never refused
NEARBY_COMMENTS = 3  # with more than this between answer and question, ARK points the way

router = Router()


@router.event("issue_comment", "created")
def on_comment(event: CommentEvent, _timing: Timing) -> Job | None:
    if event.is_by_a_person_on_an_issue and may_hold_command(event.comment.body):
        return kinds.command(place_of(event), event.issue.number, event.comment.id, event.issue.id)
    return None


class Commands:
    def __init__(
        self, store: Store, planner: Planner, triage: Triage, digests: Digests, poster: Poster
    ) -> None:
        self._store = store
        self._planner = planner
        self._triage = triage
        self._digests = digests
        self._poster = poster

    def carry_out(
        self, repository: ConfiguredRepository, conversation: Conversation, comment: Comment
    ) -> None:
        issue, language = conversation.issue, _language(repository, conversation.issue)
        request = self._admit(repository, issue, comment, language)
        # The reaction comes first, but the answer and a verdict do not depend on it.
        failed_reaction = _react(repository, comment, request)
        parts = [request.hint]
        if request.help:
            parts.append(render_help(language, repository.config.taxonomy))
        is_reporter = comment.user.is_same(issue.user)
        if is_indexed(issue) and (request.is_about_the_issue or is_reporter):
            occasion = _occasion(request, is_reporter)
            plan = self._planner.plan(repository, conversation, occasion, {comment.id: request})
            diagnosis = self._triage.carry_out(repository, plan)
            parts.append(_remark(plan, diagnosis, comment, request))
            if request.related:
                parts.append(
                    render_related(self._triage.looked_up(repository, plan), tracker=plan.tracker)
                )
        if request.backlog:
            parts.append(label_backlog(self._store, repository, comment.id, language))
        if request.digest:
            parts.append(self._digest(repository, request.week, language))
        if reply := "\n\n".join(filter(None, parts)):
            self._poster.reply(repository, conversation, markers.reply_to(comment.id), reply)
        if failed_reaction:
            raise failed_reaction

    def _admit(
        self, repository: ConfiguredRepository, issue: Issue, comment: Comment, language: Language
    ) -> Request:
        if not (commands := parse_commands(comment.body)):
            return Request()
        request = interpret(
            commands,
            language,
            repository.config.taxonomy,
            is_reporter=comment.user.is_same(issue.user),
            may_triage=partial(repository.may_triage, comment.user.login),
        )
        if not is_indexed(issue) and request.is_about_the_issue:
            request = Request(help=True)  # ARK's own digest is no report
        if request.verdict:
            return request
        nth = self._store.threads.count_command(
            repository.id, issue.number, comment.user.id, comment.id
        )
        if nth == COMMANDS_PER_HOUR + 1:
            return Request(hint=render_reply(language, "rate-limited"))
        return request if nth <= COMMANDS_PER_HOUR else Request()

    def _digest(
        self, repository: ConfiguredRepository, week: Week | None, language: Language
    ) -> str:
        week = week or Week.containing(datetime.now(UTC), repository.config.digest.zone)
        title, body = self._digests.render(
            repository, self._digests.build(repository, week), language
        )
        return f"## {title}\n\n{body}"


@router.job("command")
def answer_commands(job: Job, repositories: Repositories, commands: Commands) -> None:
    if (found := repositories.issue_of(job)) is None:
        return
    repository, issue = found
    if repository.config.mode == "off" or issue.pull_request or issue.locked:
        return
    conversation = read_conversation(repository, issue)
    comment = _find(repository, conversation, job.arguments["comment_id"])
    if comment and not comment.user.is_bot:
        commands.carry_out(repository, conversation, comment)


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


def _react(
    repository: ConfiguredRepository, comment: Comment, request: Request
) -> errors.Unavailable | None:
    """Returns a failure that is worth another try later."""
    try:
        if request.understood or request.hint:
            # Whoever has blocked the App cannot be reacted to.
            with suppress(errors.NotFound, errors.Invalid, errors.Forbidden):
                repository.github.react(comment.id, "eyes" if request.understood else "confused")
    except errors.Unavailable as error:
        if error.wait is not None:
            raise
        return error
    return None


def _occasion(request: Request, is_reporter: bool) -> Occasion:
    if request.diagnose:
        return "asked"
    if request.verdict:
        return "verdict"
    return "speak" if is_reporter else "refresh"


def _remark(
    plan: Plan, diagnosis: Comment | None, comment: Comment, request: Request
) -> str | None:
    """What there is to say besides the diagnosis itself."""
    language, ruling, answer = plan.examination.language, plan.situation.ruling, plan.thread.answer
    if request.verdict and not (ruling and ruling.comment_id >= comment.id):
        return render_reply(language, "nothing-to-confirm")
    if request.answer and (ruling or not (answer and answer.comment_id >= comment.id)):
        return render_reply(language, "overruled" if ruling else "no-check")
    if request.diagnose and diagnosis:
        between = sum(diagnosis.id < one.id < comment.id for one in plan.conversation.comments)
        if between > NEARBY_COMMENTS:
            return render_pointer(language, diagnosis.html_url)
    return None


def _language(repository: ConfiguredRepository, issue: Issue) -> Language:
    chosen = repository.config.language
    return read(Report(issue.title, issue.body)).language if chosen == "auto" else chosen
