"""What people have told ARK in a thread. The thread is the record; the database only saves calls.

Each comment is heard once for each database, so an empty or an old one catches up by itself.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.github import errors, markers
from bot.github.commands import parse_commands
from bot.github.models import Comment
from bot.handlers.conversation import Conversation
from bot.handlers.repositories import ConfiguredRepository
from bot.handlers.requests import Request, interpret
from bot.store.threads import Thread
from classifiers.corrections import Ruling
from classifiers.values import Diagnosis

LASTING_COMMANDS = ("diagnose", "confirm", "dismiss", "set")
MAX_ASKING_COMMENTS = 10

Requests = Mapping[int, Request]  # by their comments' ids


def unheard_requests(
    repository: ConfiguredRepository, conversation: Conversation, thread: Thread, known: Requests
) -> Requests:
    """With those that are `known`, oldest first. Their authors' permission is checked."""
    issue, requests = conversation.issue, dict(known)
    posted = {markers.marker_of(one.body) for one in conversation.of_ark(repository)}
    for comment in conversation.comments:
        if comment.id <= thread.heard_through or comment.id in known or comment.user.is_bot:
            continue
        commands = parse_commands(comment.body)
        lasting = [command for command in commands if command.name in LASTING_COMMANDS]
        # A lone verdict gets a reply only if it is turned down, and that stands.
        is_lone_verdict = len(commands) == 1 and commands[0].name != "diagnose"
        got_reply = markers.reply_to(comment.id) in posted
        if not lasting or (is_lone_verdict and got_reply) or _was_slipped_in(comment, thread):
            continue
        try:
            requests[comment.id] = interpret(
                lasting,
                "en",
                repository.config.taxonomy,
                is_reporter=comment.user.is_same(issue.user),
                may_triage=partial(repository.may_triage, comment.user.login),
                was_accepted=bool(comment.eyes) and not got_reply,
            )
        except (errors.Unavailable, errors.Forbidden) as error:
            # Going on could undo a dismissal. But one comment must not hold up a first diagnosis,
            # nor everything for good where GitHub will not tell.
            may_undo = markers.DIAGNOSIS in posted
            if isinstance(error, errors.Suspended) or (
                may_undo and isinstance(error, errors.Unavailable)
            ):
                raise
            requests[comment.id] = Request(unchecked=True)
    return dict(sorted(requests.items()))


def _was_slipped_in(comment: Comment, thread: Thread) -> bool:
    """An edit gives no command. Where ARK was not watching, it cannot tell, and trusts the text."""
    return comment.was_edited and thread.text_hash is not None and not comment.eyes


def hear(
    thread: Thread, comments: Sequence[Comment], requests: Requests, note: markers.Note | None
) -> Thread:
    """The thread with who asked, and the reporter's answer to the diagnosis with that `note`."""
    asking = {*thread.asking_comments, *(at for at, one in requests.items() if one.diagnose)}
    unchecked = [at for at, one in requests.items() if one.unchecked]
    heard = (one.id for one in comments if not unchecked or one.id < min(unchecked))
    answer = thread.answer
    for comment_id, request in requests.items():
        if request.answer and note and comment_id > (answer.comment_id if answer else 0):
            was_shown = note.answered_in >= comment_id
            patterns = note.answered if was_shown else note.about
            if patterns or was_shown:
                answer = Ruling(request.answer, patterns, comment_id)
    return replace(
        thread,
        asking_comments=tuple(sorted(asking)[-MAX_ASKING_COMMENTS:]),
        answer=answer,
        heard_through=max([thread.heard_through, *heard]),
    )


def latest_ruling(
    ruling: Ruling | None, requests: Requests, shown: Sequence[str], find: Callable[[], Diagnosis]
) -> Ruling | None:
    """A bare `confirm` or `dismiss` is about what ARK has `shown`, or else about what it finds."""
    for comment_id, request in requests.items():
        verdict, patterns = request.verdict, request.patterns
        if verdict is None or (ruling and comment_id <= ruling.comment_id):
            continue
        # A dismissal covers `possible` findings too, which taking it back must not confirm.
        if ruling and (ruling.verdict, verdict) != ("dismissed", "confirmed"):
            patterns = patterns or ruling.patterns
        elif verdict == "confirmed":
            patterns = patterns or tuple(shown) or foremost(find())
        else:
            patterns = tuple(dict.fromkeys((*shown, *(one.pattern for one in find().findings))))
        if patterns or verdict == "dismissed":
            ruling = Ruling(verdict, patterns, comment_id)
    return ruling


def foremost(diagnosis: Diagnosis) -> tuple[str, ...]:
    """The `likely` findings; else those that the reporter answered; else the strongest."""
    answered = tuple(finding.pattern for finding in diagnosis.findings if finding.answer)
    return diagnosis.patterns("likely") or answered or diagnosis.patterns("possible")[:1]
