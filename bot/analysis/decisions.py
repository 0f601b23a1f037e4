"""What to write on an issue. A pure function: nothing here calls GitHub or the store."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from bot.config.repository import Config
from bot.github.models import Issue
from bot.store.threads import LabelState
from classifiers.corrections import Ruling
from classifiers.values import Diagnosis

# Why ARK is looking: a report changed, it is only keeping its words true, or a person spoke to it.
Occasion = Literal["speak", "refresh", "asked", "verdict"]
Wording = Literal["unasked", "answer", "retraction", "dismissal"]


@dataclass(frozen=True)
class Situation:
    issue: Issue
    config: Config
    occasion: Occasion
    diagnosis: Diagnosis
    ruling: Ruling | None = None
    was_asked: bool = False
    has_comment: bool = False


@dataclass(frozen=True)
class LabelPlan:
    add: tuple[str, ...]
    remove: tuple[str, ...]
    memory: Mapping[str, LabelState]  # as it stands once both are done


def comment_for(situation: Situation) -> Wording | None:
    """What ARK's one comment should be, or None for no comment."""
    if situation.issue.locked or not (situation.has_comment or _may_start_comment(situation)):
        return None
    if situation.ruling and situation.ruling.verdict == "dismissed":
        return "dismissal"
    if situation.was_asked:
        return "answer"
    return "unasked" if situation.diagnosis.patterns("likely") else "retraction"


def labels_for(situation: Situation, memory: Mapping[str, LabelState]) -> LabelPlan:
    patterns = situation.diagnosis.patterns("likely")
    wanted = dict.fromkeys(situation.config.label_for(pattern) for pattern in patterns)
    present = situation.issue.label_names
    after: dict[str, LabelState] = {}
    remove = []
    for name, state in memory.items():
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
    return LabelPlan(tuple(add), tuple(remove), after)


def _may_start_comment(situation: Situation) -> bool:
    if situation.occasion == "asked":
        return True
    if not situation.diagnosis.patterns("likely"):
        return False
    if situation.occasion == "verdict":
        return situation.config.mode != "label"
    return situation.config.comments_unasked and _volunteers(situation)


def _volunteers(situation: Situation) -> bool:
    issue, config = situation.issue, situation.config
    return (
        situation.occasion == "speak"
        and config.acts_unasked
        and issue.state == "open"
        and not issue.user.is_bot
        and not config.skips(issue.user.login, issue.label_names)
    )


def _among(label: str, labels: Collection[str]) -> bool:
    """GitHub matches label names in any letter case."""
    return label.casefold() in map(str.casefold, labels)
