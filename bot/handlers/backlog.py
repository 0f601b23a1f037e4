"""Labelling the open hazards that were there before ARK, when a maintainer asks for it."""

import time
from dataclasses import replace

from bot.config.timing import HOUR
from bot.handlers.repositories import ConfiguredRepository
from bot.handlers.triage import hourly_cap
from bot.jobs import kinds
from bot.store.store import Store
from classifiers.values import Language
from templates.replies import render_reply


def label_backlog(
    store: Store, repository: ConfiguredRepository, comment_id: int, language: Language
) -> str:
    """Queues each issue, newest first and no faster than the cap allows. Returns the reply."""
    numbers = [
        case.number
        for case in reversed(store.cases.hazards(repository.id))
        if (case.kind, case.state) == ("issue", "open")
        and not repository.config.taxonomy.keys().isdisjoint(case.patterns)
        and case.verdict != "dismissed"
    ]
    threads = store.threads.get(repository.id, numbers)
    waiting = [number for number in numbers if not (number in threads and threads[number].labels)]
    per_hour = hourly_cap(repository.config, for_backlog=True)
    store.jobs.add(
        *(
            replace(
                kinds.issue(repository.place, number, "label"),
                id=f"backlog:{comment_id}:{number}",  # once, however often this is repeated
                due_at=time.time() + place // per_hour * HOUR,
            )
            for place, number in enumerate(waiting)
        )
    )
    known = store.repositories.get(repository.id)
    is_indexed = bool(known and known.synced_at)
    return render_reply(
        language, "backlog", count=len(waiting), per_hour=per_hour, is_indexed=is_indexed
    )
