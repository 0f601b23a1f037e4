"""Fetch and redact: an issue, its reporter's comments and their logs become one report."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bot.config.settings import Settings
from bot.downloads import fetch_logs
from bot.github.commands import without_commands
from bot.github.models import Comment, Issue
from bot.github.repository import MAX_COMMENTS, Repository
from classifiers.text.redaction import redact_report
from classifiers.values import Examination, LogProblem, Report, Tracker

MAX_COMMENTS_READ = 50


@dataclass(frozen=True)
class Gathered:
    number: int
    tracker: Tracker
    report: Report  # redacted
    log_problems: tuple[LogProblem, ...]
    truncated: bool

    def annotate(self, examination: Examination) -> Examination:
        """Adds what could not be read."""
        truncated = self.truncated or examination.truncated
        return replace(examination, log_problems=self.log_problems, truncated=truncated)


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
        job_log_url=repository.job_log_url,
    )
    return Gathered(
        issue.number,
        tracker,
        redact_report(Report(issue.title, issue.body, newest, tuple(logs))),
        tuple(problems),
        truncated=len(texts) > len(newest) or len(comments) >= MAX_COMMENTS,
    )
