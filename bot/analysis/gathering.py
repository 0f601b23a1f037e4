"""An issue, its reporter's comments and their logs become one report."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.config.settings import Settings
from bot.downloads.fetching import fetch_logs
from bot.github.commands import without_commands
from bot.github.models import Comment, Issue
from bot.github.repository import MAX_COMMENTS, Repository
from classifiers.values import LogProblem, Report, Tracker

MAX_COMMENTS_READ = 50


@dataclass(frozen=True)
class Gathered:
    tracker: Tracker
    report: Report  # not yet redacted
    log_problems: tuple[LogProblem, ...]
    truncated: bool


def gather(
    repository: Repository,
    issue: Issue,
    comments: Sequence[Comment],
    settings: Settings,
    asking_comments: Collection[int] = (),
) -> Gathered:
    """Bystanders' comments are left out: theirs may be another problem, or a planted one."""
    theirs = (
        without_commands(comment.body)
        for comment in comments
        if comment.id in asking_comments
        or (comment.user.login == issue.user.login and not comment.user.is_bot)
    )
    texts = [text for text in theirs if text.strip()]
    newest = tuple(texts[-MAX_COMMENTS_READ:])
    tracker = Tracker(repository.full_name, settings.github_web_url)
    # Newest comment first: past the limit on links, a log that was just added still counts.
    logs, problems = fetch_logs(
        [*reversed(newest), issue.body],
        tracker=tracker,
        settings=settings,
        actions=repository,
    )
    return Gathered(
        tracker,
        Report(issue.title, issue.body, newest, tuple(logs)),
        tuple(problems),
        truncated=len(texts) > len(newest) or len(comments) >= MAX_COMMENTS,
    )
