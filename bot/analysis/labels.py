"""Which labels to add and to remove. ARK removes only its own, and never undoes a person's act."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.github.models import Issue, IssueEvent
from classifiers.values import LabelState

LabelMemory = Mapping[str, LabelState]


@dataclass(frozen=True)
class LabelChanges:
    add: tuple[str, ...]
    remove: tuple[str, ...]
    memory: LabelMemory  # as it stands once both are done


def change_labels(
    issue: Issue, wanted: Collection[str], memory: LabelMemory, *, may_add: bool
) -> LabelChanges:
    after: dict[str, LabelState] = {}
    remove = []
    for name, state in memory.items():
        if state in ("removed-by-person", "refused"):
            after[name] = state
        elif not _carries(issue, name):
            if state == "added":
                after[name] = "removed-by-person"
        elif name in wanted or issue.locked:
            after[name] = "added"
        else:
            remove.append(name)
    # A label that a person put there is theirs, and never enters the memory.
    missing = [name for name in wanted if name not in after and not _carries(issue, name)]
    add = tuple(missing if may_add and not issue.locked else ())
    return LabelChanges(add, tuple(remove), after | dict.fromkeys(add, "added"))


def in_doubt(
    issue: Issue, wanted: Iterable[str], hazard_labels: Iterable[str], memory: LabelMemory
) -> set[str]:
    """The labels whose past matters and is not remembered."""
    return {
        name
        for name in (*wanted, *(name for name in hazard_labels if _carries(issue, name)))
        if memory.get(name) not in ("removed-by-person", "refused")
        and not (name in memory and _carries(issue, name))
    }


def recall(
    issue: Issue, names: Iterable[str], events: Sequence[IssueEvent], arks: Collection[str]
) -> dict[str, LabelState]:
    """What the issue's events say of those labels. `arks` are the logins that ARK has used."""
    memory: dict[str, LabelState] = {}
    for name in names:
        for event in (one for one in events if one.label.casefold() == name.casefold()):
            if event.event == "unlabeled" and event.actor.login not in arks:
                memory[name] = "removed-by-person"
                break
            if event.actor.login in arks and _carries(issue, name):
                memory[name] = "added"
            elif event.event == "unlabeled":
                memory[name] = "changing"
            else:  # a person's own, or gone with no event, as when the label itself is deleted
                memory.pop(name, None)
    return memory


def _carries(issue: Issue, label: str) -> bool:
    """GitHub matches label names in any letter case."""
    return label.casefold() in map(str.casefold, issue.label_names)
