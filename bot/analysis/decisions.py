"""What to write on an issue. Pure, so the App, the command line and a dry run share it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from bot.analysis.labels import LabelChanges, LabelMemory, change_labels
from bot.config.repository import Config
from bot.github.models import Issue
from classifiers.corrections import Ruling
from classifiers.values import Examination, Tracker
from templates.comment import render_comment, render_new_member, render_retraction

# Why ARK is looking: a report changed, it is only keeping its words true, a maintainer wants the
# backlog labelled, or a person spoke to it.
Occasion = Literal["speak", "refresh", "label", "asked", "verdict"]
CommentKind = Literal["unasked", "answer", "new-member", "retraction", "dismissal"]


@dataclass(frozen=True)
class Situation:
    """All but the examination. The defaults are those of an issue that was just opened."""

    issue: Issue
    config: Config
    occasion: Occasion = "speak"
    ruling: Ruling | None = None
    was_asked: bool = False
    asked_in_description: bool = False
    comment: Literal["none", "posted", "deleted"] = "none"
    labels: LabelMemory = field(default_factory=dict)


@dataclass(frozen=True)
class Writes:
    comment: CommentKind | None  # what ARK's one comment should be, if there is to be one
    labels: LabelChanges
    volunteered: bool  # a new comment or label that nobody asked for, which the hourly cap counts


def decide(
    situation: Situation, examination: Examination, likely: Sequence[str] | None = None
) -> Writes:
    """`likely` are the patterns to label, if not all that the examination finds likely."""
    issue, config, occasion = situation.issue, situation.config, situation.occasion
    patterns = examination.diagnosis.patterns("likely") if likely is None else likely
    requested = occasion in ("asked", "verdict") or _asks_in_description(situation)
    in_backlog = occasion == "label" and issue.state == "open" and not is_skipped(issue, config)
    labels = change_labels(
        issue,
        dict.fromkeys(map(config.label_for, patterns)),
        # Whatever made GitHub refuse a label may have been mended since.
        {k: v for k, v in situation.labels.items() if v != "refused" or not requested},
        may_add=requested or in_backlog or _volunteers(situation),
    )
    kind = _kind(situation, examination)
    starts = situation.comment != "posted" and _may_start(situation, examination)
    writes_comment = not issue.locked and (starts or situation.comment == "posted")
    is_new = bool(labels.add) or (starts and writes_comment)
    return Writes(kind if writes_comment else None, labels, is_new and not requested)


def comment_text(kind: CommentKind, examination: Examination, tracker: Tracker | None) -> str:
    if kind in ("retraction", "dismissal"):
        return render_retraction(examination.language, dismissed=kind == "dismissal")
    if kind == "new-member":
        return render_new_member(examination, tracker=tracker)
    return render_comment(examination, tracker=tracker, asked=kind == "answer")


def is_skipped(issue: Issue, config: Config) -> bool:
    return issue.user.is_bot or config.skips(issue.user.login, issue.label_names)


def may_review(situation: Situation) -> bool:
    """An issue that ARK is to leave alone is not sent to a reviewer either."""
    config = situation.config
    return situation.was_asked or (config.acts_unasked and not is_skipped(situation.issue, config))


def _kind(situation: Situation, examination: Examination) -> CommentKind:
    diagnosis = examination.diagnosis
    if situation.ruling and situation.ruling.verdict == "dismissed":
        return "dismissal"
    if situation.was_asked or any(finding.answer for finding in diagnosis.findings):
        return "answer"
    if diagnosis.patterns("likely"):
        return "unasked"
    return "new-member" if _joins_a_group(situation, examination) else "retraction"


def _may_start(situation: Situation, examination: Examination) -> bool:
    if situation.occasion == "asked":
        return True
    if situation.comment == "deleted":
        return False
    is_likely = bool(examination.diagnosis.patterns("likely"))
    if situation.occasion == "verdict":
        return is_likely and situation.config.mode != "label"
    is_news = is_likely or _kind(situation, examination) == "new-member"
    volunteers = situation.config.comments_unasked and _volunteers(situation)
    return _asks_in_description(situation) or (is_news and volunteers)


def _joins_a_group(situation: Situation, examination: Examination) -> bool:
    """Its first two reports did not join a recurring fault: they became one later."""
    group = examination.group
    if not (situation.config.comment_on_recurring and group and group.is_recurring):
        return False
    return (None, situation.issue.number) not in [(c.repository, c.number) for c in group.cases[:2]]


def _asks_in_description(situation: Situation) -> bool:
    return situation.asked_in_description and situation.occasion == "speak"


def _volunteers(situation: Situation) -> bool:
    issue, config = situation.issue, situation.config
    is_news = situation.occasion == "speak" and issue.state == "open"
    return is_news and config.acts_unasked and not is_skipped(issue, config)
