"""What to fix next. One place in the ranking is one fix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from classifiers.digest.trends import is_hazard
from classifiers.values import Case, Group

# In open reports: what it adds that a fault is a known hazard, came back, or broke out.
AGGRAVATION = 2


@dataclass(frozen=True, slots=True)
class Fault:
    """A group with open reports, or an open hazard that only one issue reports."""

    case: Case  # whose title it goes by
    patterns: tuple[str, ...]
    group: Group | None = None

    @property
    def open(self) -> tuple[Case, ...]:
        return self.group.open if self.group else (self.case,)

    @property
    def is_fixed(self) -> bool:
        """Its open reports are all older than its fix, and may only need closing."""
        return bool(self.group and self.group.fixed and not self.group.came_back)

    @property
    def weight(self) -> int:
        group = self.group
        signs = (self.patterns, group and group.came_back, group and group.outbreak)
        return len(self.open) + AGGRAVATION * sum(map(bool, signs))


def is_telling(group: Group) -> bool:
    """Two reports alone are often only neighbours, unless both show one hazard."""
    return group.is_recurring or group.pattern is not None


def what_to_fix(cases: Iterable[Case], groups: Sequence[Group]) -> tuple[Fault, ...]:
    """The weightiest first, and of equals the one that was reported last."""
    faults = [
        Fault(group.clearest, (group.pattern,) if group.pattern else (), group)
        for group in groups
        if group.open and is_telling(group)
    ]
    grouped = {(case.repository, case.number) for fault in faults for case in fault.open}
    faults += (
        Fault(case, case.patterns)
        for case in cases
        if is_hazard(case)
        and case.state == "open"
        and (case.repository, case.number) not in grouped
    )

    def urgency(fault: Fault) -> tuple[bool, int, float, int]:
        last = fault.open[-1]
        reported = last.created_at.timestamp() if last.created_at else 0
        return not fault.is_fixed, fault.weight, reported, last.number

    return tuple(sorted(faults, key=urgency, reverse=True))
