"""An issue, its comments and their logs become one report."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from bot.analysis.examination import Assessment, assess
from bot.config.settings import Settings
from bot.downloads.fetching import fetch_logs
from bot.github.commands import without_commands
from bot.github.markers import marker_of
from bot.github.models import Comment, Issue
from bot.github.repository import MAX_COMMENTS, Repository
from classifiers.values import Log, LogProblem, Report, Tracker

MAX_OWN_COMMENTS = 50
MAX_CHARS_BY_OTHERS = 500_000
SHORTEST_ECHO = 30  # a shorter line that ARK wrote too, such as a fence, may be anyone's


@dataclass(frozen=True)
class Gathered:
    """Not yet redacted."""

    tracker: Tracker
    issue: Issue
    comments: Sequence[Comment]  # oldest first
    logs: Sequence[tuple[Log, Comment | None]]  # with the comment that linked each
    log_problems: tuple[LogProblem, ...]
    truncated: bool
    by_others: Collection[int]  # comments that are neither the reporter's nor a request

    def without_others(self) -> "Gathered":
        return replace(
            self,
            comments=[one for one in self.comments if one.id not in self.by_others],
            logs=[(log, at) for log, at in self.logs if not at or at.id not in self.by_others],
        )

    def assess(
        self, more_logs: Sequence[Log] = (), problems: Sequence[LogProblem] = ()
    ) -> Assessment:
        texts = tuple(comment.body for comment in self.comments)
        logs = (*(log for log, _ in self.logs), *more_logs)
        report = Report(self.issue.title, without_commands(self.issue.body), texts, logs)
        return replace(
            assess(report, (*self.log_problems, *problems), truncated=self.truncated),
            comment_urls=tuple(comment.html_url or None for comment in self.comments),
            log_urls=tuple((at and at.html_url) or None for _, at in self.logs),
        )


def gather(
    repository: Repository,
    issue: Issue,
    comments: Sequence[Comment],
    settings: Settings,
    asking: Collection[int] = (),
    *,
    whole_thread: bool = False,
) -> Gathered:
    """Other people's comments may be about another problem, or planted. So they are read only
    as far as somebody has asked: up to the last of the `asking` comments, or the `whole_thread`.
    """
    own: list[Comment] = []
    others: list[Comment] = []
    for comment in _what_people_wrote(comments):
        if comment.user.is_same(issue.user) or comment.id in asking:
            own.append(comment)
        elif whole_thread or comment.id < max(asking, default=0):
            others.append(comment)
    fitting = sum(n <= MAX_CHARS_BY_OTHERS for n in accumulate(len(one.body) for one in others))
    truncated = len(own) > MAX_OWN_COMMENTS or fitting < len(others)
    own, others = own[-MAX_OWN_COMMENTS:], others[:fitting]

    # The order in which links count towards their limit: a log that was just added comes first.
    linking = [*reversed(own), None, *others]
    texts = [(comment or issue).body for comment in linking]
    tracker = Tracker(repository.full_name, settings.github_web_url)
    logs, problems = fetch_logs(texts, tracker=tracker, settings=settings, actions=repository)
    return Gathered(
        tracker,
        issue,
        sorted(own + others, key=lambda comment: comment.id),
        [(log, linking[log.linked_from or 0]) for log in logs],
        tuple(problems),
        truncated or len(comments) >= MAX_COMMENTS,
        {comment.id for comment in others},
    )


def _what_people_wrote(comments: Sequence[Comment]) -> list[Comment]:
    """Without hidden comments, commands, and lines that repeat ARK, quoted or not."""
    arks = (one.body for one in comments if one.user.is_bot and marker_of(one.body))
    echoes = {_bare(line) for body in arks for line in body.splitlines()}
    echoes = {line for line in echoes if len(line) >= SHORTEST_ECHO}
    said = []
    for comment in comments:
        if comment.user.is_bot or comment.minimized or marker_of(comment.body):
            continue
        lines = without_commands(comment.body).split("\n")
        body = "\n".join("" if _bare(line) in echoes else line for line in lines)
        if body.strip():
            said.append(comment.model_copy(update={"body": body}))
    return said


def _bare(line: str) -> str:
    return line.lstrip("> ").rstrip()
