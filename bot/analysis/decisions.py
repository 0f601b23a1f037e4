"""What to write on an issue. Pure, so the App, the command line and a dry run share it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from bot.config.repository import Config
from bot.github.models import Issue
from classifiers.corrections import Ruling
from classifiers.values import Examination, LabelState, Tracker
from templates.comment import render_comment, render_retraction

# Why ARK is looking: a report changed, it is only keeping its words true, or a person spoke to it.
Occasion = Literal["speak", "refresh", "asked", "verdict"]
CommentKind = Literal["unasked", "answer", "retraction", "dismissal"]


@dataclass(frozen=True)
class Situation:
    """All but the examination. The defaults are those of an issue that was just opened."""

    issue: Issue
    config: Config
    occasion: Occasion = "speak"
    ruling: Ruling | None = None
    was_asked: bool = False
    has_comment: bool = False
    labels: Mapping[str, LabelState] = field(default_factory=dict)


@dataclass(frozen=True)
class Writes:
    comment: CommentKind | None  # what ARK's one comment should be, if there is to be one
    add_labels: tuple[str, ...]
    remove_labels: tuple[str, ...]
    labels: Mapping[str, LabelState]  # to remember, once both are done


def decide(situation: Situation, examination: Examination) -> Writes:
    likely = examination.diagnosis.patterns("likely")
    return Writes(_comment(situation, bool(likely)), *_labels(situation, likely))


def comment_text(kind: CommentKind, examination: Examination, tracker: Tracker | None) -> str:
    if kind in ("retraction", "dismissal"):
        return render_retraction(examination.language, dismissed=kind == "dismissal")
    return render_comment(examination, tracker=tracker, asked=kind == "answer")


def is_skipped(issue: Issue, config: Config) -> bool:
    return issue.user.is_bot or config.skips(issue.user.login, issue.label_names)


def may_review(situation: Situation) -> bool:
    """An issue that ARK is to leave alone is not sent to a reviewer either."""
    config = situation.config
    return situation.was_asked or (config.acts_unasked and not is_skipped(situation.issue, config))


def _comment(situation: Situation, is_likely: bool) -> CommentKind | None:
    if situation.issue.locked or not (situation.has_comment or _may_start(situation, is_likely)):
        return None
    if situation.ruling and situation.ruling.verdict == "dismissed":
        return "dismissal"
    if situation.was_asked:
        return "answer"
    return "unasked" if is_likely else "retraction"


def _labels(
    situation: Situation, patterns: Collection[str]
) -> tuple[tuple[str, ...], tuple[str, ...], dict[str, LabelState]]:
    wanted = dict.fromkeys(situation.config.label_for(pattern) for pattern in patterns)
    present = situation.issue.label_names
    after: dict[str, LabelState] = {}
    remove = []
    for name, state in situation.labels.items():
        if state == "removed-by-person":
            after[name] = state
        elif not _among(name, present):
            if state == "added":
                after[name] = "removed-by-person"
        elif name in wanted or situation.issue.locked:
            after[name] = "added"
        else:
            remove.append(name)
    may_add = not situation.issue.locked and (
        situation.occasion in ("asked", "verdict") or _volunteers(situation)
    )
    # A label that a person put there is theirs, and never enters the memory.
    add = [name for name in wanted if may_add and name not in after and not _among(name, present)]
    after.update(dict.fromkeys(add, "added"))
    return tuple(add), tuple(remove), after


def _may_start(situation: Situation, is_likely: bool) -> bool:
    if situation.occasion == "asked":
        return True
    if situation.occasion == "verdict":
        return is_likely and situation.config.mode != "label"
    return is_likely and situation.config.comments_unasked and _volunteers(situation)


def _volunteers(situation: Situation) -> bool:
    issue, config = situation.issue, situation.config
    is_news = situation.occasion == "speak" and issue.state == "open"
    return is_news and config.acts_unasked and not is_skipped(issue, config)


def _among(label: str, labels: Collection[str]) -> bool:
    """GitHub matches label names in any letter case."""
    return label.casefold() in map(str.casefold, labels)
