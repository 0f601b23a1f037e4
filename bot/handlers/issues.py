"""An issue was opened or changed, or its reporter wrote."""

import time

from bot.config.timing import Timing
from bot.github.commands import may_hold_command
from bot.github.events import CommentEvent, IssueEvent
from bot.handlers.conversation import read_conversation
from bot.handlers.planning import Planner
from bot.handlers.repositories import Repositories
from bot.handlers.routing import Router, place_of
from bot.handlers.triage import PASSING_PROBLEMS, Triage
from bot.index.indexing import Indexer, is_indexed
from bot.jobs import kinds
from bot.jobs.interruptions import Postponed
from bot.store.jobs import Job

MAX_ROUNDS_FOR_A_LOG = 3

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
    by_reporter = event.comment.user.is_same(event.issue.user)
    if by_reporter or has_command:  # ARK has read that comment, or should
        reach: kinds.Reach = "speak" if by_reporter and event.action != "deleted" else "refresh"
        return kinds.after(0 if created else timing.edit_pause, _job(event, reach))
    return None


def _job(event: IssueEvent, reach: kinds.Reach) -> Job:
    return kinds.issue(place_of(event), event.issue.number, reach, event.issue.id)


@router.job("issue")
def triage_issue(
    job: Job,
    repositories: Repositories,
    planner: Planner,
    triage: Triage,
    indexer: Indexer,
    timing: Timing,
) -> None:
    if (found := repositories.issue_of(job)) is None:
        return
    repository, issue = found
    if repository.config.mode == "off" or not is_indexed(issue):
        return
    reach: kinds.Reach = job.arguments["reach"]
    if reach == "index" or issue.pull_request:
        indexer.index(repository.id, repository.github, repository.config, [issue])
        return
    plan = planner.plan(repository, read_conversation(repository, issue), reach)
    triage.carry_out(repository, plan)
    passing = [one for one in plan.examination.log_problems if one.reason in PASSING_PROBLEMS]
    if passing and job.round < MAX_ROUNDS_FOR_A_LOG:
        backoff = time.time() + timing.log_retry * 4**job.round
        until = max(backoff, *(one.retry_at or 0 for one in passing))
        raise Postponed(until, "a log may be readable later")
