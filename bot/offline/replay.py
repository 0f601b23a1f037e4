"""Goes through a tracker in order, and examines each issue with only what was known then."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count
from typing import Literal

from bot.analysis.decisions import Situation, Writes, comment_text, decide, is_skipped, may_review
from bot.analysis.examination import Examiner, assess_all, with_findings
from bot.config.repository import Config
from bot.github.models import Issue, Label, User
from bot.offline.cores import map_on_cores
from bot.offline.exported_issue import ExportedIssue
from bot.offline.exports import ExportedRepository
from classifiers.related import Clues, MemoryHistory
from classifiers.related.groups import still_open
from classifiers.related.index import Entry
from classifiers.values import Case, Examination

Action = Literal["comment", "label", "none"]
_UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Replayed:
    repository: ExportedRepository
    case: Case  # with its findings, in the state that it had when it was exported
    examination: Examination  # as of when it was opened
    skipped: bool  # a bot opened it, or the configuration skips its author or a label
    writes: Writes  # what ARK would have done unasked

    @property
    def action(self) -> Action:
        return "comment" if self.writes.comment else "label" if self.writes.labels.add else "none"

    @property
    def comment(self) -> str | None:
        kind = self.writes.comment
        return kind and comment_text(kind, self.examination, self.repository.tracker)


def replay(
    repository: ExportedRepository,
    examiner: Examiner,
    config: Config,
    related: int = 3,
    history: MemoryHistory | None = None,
) -> Iterator[Replayed]:
    """Merged pull requests join the history, but are not yielded.

    At the end, `history` holds every case as it was exported.
    """
    return replay_together([repository], [history or MemoryHistory()], examiner, config, related)


def replay_together(
    repositories: Sequence[ExportedRepository],
    histories: Sequence[MemoryHistory],
    examiner: Examiner,
    config: Config,
    related: int = 3,
) -> Iterator[Replayed]:
    """Each repository by number, and among them whichever issue is oldest."""
    queues = [
        [(exported, repository, history) for exported in repository.issues]
        for repository, history in zip(repositories, histories, strict=True)
    ]
    order = list(heapq.merge(*queues, key=lambda turn: turn[0].created_at or _UNDATED))
    assessments = map_on_cores(assess_all, [exported.report() for exported, _, _ in order])
    past = _Past()
    for (exported, repository, history), assessment in zip(order, assessments, strict=True):
        case = exported.case(assessment.document.title)
        if case.kind == "pull":
            # As in the App's index: a fix's own words can show which hazard it mended.
            examination = examiner.examine(assessment, config=config, review=False)
            past.add(history, with_findings(case, examination), assessment.clues)
            continue
        past.advance_to(case.created_at)
        situation = Situation(_as_opened(exported), config)
        examination = examiner.examine(
            assessment,
            config=config,
            history=history,
            case=case,
            review=may_review(situation),
            related=related,
        )
        case = with_findings(case, examination)
        past.add(history, case, assessment.clues)
        skipped = is_skipped(situation.issue, config)
        yield Replayed(repository, case, examination, skipped, decide(situation, examination))
    past.advance_to(datetime.max.replace(tzinfo=UTC))


def _as_opened(exported: ExportedIssue) -> Issue:
    author = User(login=exported.author or "", type="Bot" if exported.is_by_bot else "User")
    labels = tuple(Label(name=name) for name in exported.labels)
    return Issue(number=exported.number, title=exported.title, user=author, labels=labels)


class _Past:
    """Tells a history of each closing and each merge only once its time has come."""

    def __init__(self) -> None:
        self._closings: list[tuple[datetime, int, MemoryHistory, Entry]] = []
        self._order = count()

    def add(self, history: MemoryHistory, case: Case, clues: Clues) -> None:
        entry = history.entry(case, clues)
        if case.closed_at is None or case.created_at is None:
            history.keep([entry])
            return
        heapq.heappush(self._closings, (case.closed_at, next(self._order), history, entry))
        if case.kind == "issue":
            history.keep([replace(entry, case=still_open(case))])

    def advance_to(self, now: datetime | None) -> None:
        while now and self._closings and self._closings[0][0] <= now:
            _, _, history, entry = heapq.heappop(self._closings)
            history.keep([entry])
