"""Replays trackers into the figures of their health report."""

from collections.abc import Callable
from dataclasses import replace

from bot.analysis.examination import Examiner
from bot.config.repository import Config
from bot.offline.exports import Export
from bot.offline.replay import replay_together
from classifiers.digest.health import Diagnosed, Health, calendar_of
from classifiers.digest.week import YEARS
from classifiers.related import MemoryHistory

MAX_RELATED = 10  # repositories: each costs every issue of the others one more search


def survey(
    export: Export, examiner: Examiner, config: Config, on_issue: Callable[[], None] = lambda: None
) -> Health:
    """The largest repositories see each other's issues, so that a group may span them."""
    histories = [MemoryHistory(repository.name) for repository in export.repositories]
    sizes = [len(repository.issues) for repository in export.repositories]
    ranked = [histories[place] for place in sorted(range(len(sizes)), key=lambda p: -sizes[p])]
    circles = [ranked[:MAX_RELATED], *([one] for one in ranked[MAX_RELATED:])]
    wholes = [MemoryHistory.relate(circle) for circle in circles]
    found = []
    for replayed in replay_together(export.repositories, histories, examiner, config):
        on_issue()
        if replayed.examination.diagnosis.findings and not replayed.skipped:
            case = replace(replayed.case, repository=replayed.repository.name or None)
            found.append((case, replayed.examination))
    groups = sorted((one for whole in wholes for one in whole.groups()), key=lambda g: -g.count)
    group_of = {case: group for group in groups for case in group.cases}
    issues = [issue for one in export.repositories for issue in one.issues if not issue.is_pull]
    opened = (issue.created_at for issue in issues)
    return Health(
        {one.name: one.tracker for one in export.repositories},
        config.taxonomy,
        len(issues),
        calendar_of([moment.date() for moment in opened if moment and moment.year in YEARS]),
        tuple(Diagnosed(case, replace(one, group=group_of.get(case))) for case, one in found),
        tuple(groups),
        has_states=any(issue.state or issue.closed_at for issue in issues),
        unread=len(export.bad_records),
    )
