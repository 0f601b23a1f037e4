"""Goes through a tracker in order, and examines each issue with only what was known then."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from bot.analysis.examination import Examiner, as_of, with_findings
from bot.config.repository import Config
from bot.offline.exports import ExportedRepository
from classifiers.related import MemoryHistory
from classifiers.text.redaction import redact_report
from classifiers.values import Case, Examination, Report, Tracker

Action = Literal["comment", "label", "none"]


@dataclass(frozen=True, slots=True)
class Replayed:
    tracker: Tracker | None
    case: Case  # with its findings, in the state that it had when it was exported
    examination: Examination  # as of when it was opened
    skipped: bool  # a bot opened it, or the configuration skips its author or a label
    action: Action  # what ARK would have done unasked


def replay(
    repository: ExportedRepository, examiner: Examiner, config: Config, related: int = 3
) -> Iterator[Replayed]:
    """Merged pull requests join the history, but are not yielded."""
    past = _Past()
    without_reviewer = config.model_copy(update={"reviewer": False})
    for issue in repository.issues:
        report = redact_report(issue.report())
        case = issue.case(report.title)
        if case.kind == "pull":
            # As in the App's index: a fix's own words can show which hazard it mended.
            past.add(with_findings(case, examiner.examine(report, config=without_reviewer)), report)
            continue
        past.advance_to(case.created_at)
        skipped = issue.is_by_bot or config.skips(issue.author or "", issue.labels)
        volunteers = not skipped and config.acts_unasked
        examination = examiner.examine(
            report,
            config=config if volunteers else without_reviewer,
            history=past.history,
            number=case.number,
            related=related,
        )
        examination = as_of(examination, case.created_at)
        case = with_findings(case, examination)
        past.add(case, report)
        action: Action = "none"
        if volunteers and case.patterns:
            action = "comment" if config.comments_unasked else "label"
        yield Replayed(repository.tracker, case, examination, skipped, action)


class _Past:
    """A history that learns of each closing and each merge only once its time has come."""

    def __init__(self) -> None:
        self.history = MemoryHistory()
        self._closings: list[tuple[datetime, int, Case, Report]] = []

    def add(self, case: Case, report: Report) -> None:
        if case.closed_at is None or case.created_at is None:
            self.history.add(case, report)
            return
        heapq.heappush(self._closings, (case.closed_at, case.number, case, report))
        if case.kind == "issue":
            still_open = replace(
                case,
                state="open",
                state_reason=None,
                closed_at=None,
                fixed_by=None,
                duplicate_of=None,
            )
            self.history.add(still_open, report)

    def advance_to(self, now: datetime | None) -> None:
        while now and self._closings and self._closings[0][0] <= now:
            _, _, case, report = heapq.heappop(self._closings)
            self.history.add(case, report)
