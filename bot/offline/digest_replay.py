"""Replays an exported tracker into the digest that the App would have posted."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime, tzinfo

from bot.analysis.examination import Examiner
from bot.config.repository import Config
from bot.offline.exports import ExportedRepository
from bot.offline.replay import replay
from classifiers.digest.figures import Digest, build_digest
from classifiers.digest.week import YEARS, Week
from classifiers.related import MemoryHistory
from classifiers.values import Case


def replay_digest(
    repository: ExportedRepository,
    examiner: Examiner,
    config: Config,
    week: Week | None,
    on_issue: Callable[[], None],
) -> Digest | None:
    """With no `week`, the latest that has any news. None if no issue has a date."""
    zone = config.digest.zone
    opened = _per_week((issue.created_at for issue in repository.issues if not issue.is_pull), zone)
    if not opened:
        return None
    if week is not None:
        end = week.end(zone)
        earlier = (one for one in repository.issues if not one.created_at or one.created_at < end)
        repository = replace(repository, issues=tuple(earlier))

    cases: dict[int, Case] = {}
    history = MemoryHistory()
    for replayed in replay(repository, examiner, config, history=history):
        on_issue()
        case = replayed.case
        if case.patterns or case.possible:
            cases[case.number] = case
            for related in replayed.examination.related:
                if related.case.number == case.recurrence_of:
                    cases.setdefault(related.case.number, related.case)

    groups = history.groups()
    if week is None:
        events = [at for c in cases.values() if c.patterns for at in (c.created_at, c.closed_at)]
        events += (group.last_seen for group in groups if group.is_recurring)
        week = max(_per_week(events, zone) or opened)
    return build_digest(
        list(cases.values()), groups, week, zone, opened=opened[week], taxonomy=config.taxonomy
    )


def _per_week(moments: Iterable[datetime | None], zone: tzinfo) -> Counter[Week]:
    return Counter(Week.containing(at, zone) for at in moments if at and at.year in YEARS)
