"""Every kind of job, with its lane, queue and arguments.

Queued jobs outlive an upgrade, so these are a stored format: a new shape gets a new kind.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from bot.store.jobs import Job


@dataclass(frozen=True)
class Queue:
    name: str
    workers: int  # in each process
    turns_by: Literal["repository_id", "installation_id", "lane"]
    at_once: int  # for each of those, on all replicas together


ISSUES = Queue("issues", workers=6, turns_by="repository_id", at_once=2)
# Somebody waits for these, so they never stand behind a backlog of issues.
COMMANDS = Queue("commands", workers=4, turns_by="repository_id", at_once=1)
HISTORY = Queue("history", workers=2, turns_by="installation_id", at_once=1)
# Purging and resuming: these alone go on during a rate limit or a suspension.
UPKEEP = Queue("upkeep", workers=3, turns_by="lane", at_once=1)
QUEUES = {queue.name: queue for queue in (ISSUES, COMMANDS, HISTORY, UPKEEP)}

# What an issue's job may do: speak up, keep true what ARK has said, label too, or only index.
Reach = Literal["speak", "refresh", "label", "index"]
AppWork = Literal["deliveries", "installations", "digests", "prune", "second-chances"]


@dataclass(frozen=True)
class Place:
    installation_id: int
    repository_id: int
    full_name: str


def issue_lane(repository_id: int, number: int) -> str:
    return f"{repository_id}:{number}"


def issue(place: Place, number: int, reach: Reach, issue_id: int | None = None) -> Job:
    """With `issue_id`, ARK notices when the repository's name has passed to another."""
    return _on_issue("issue", place, number, reach=reach, issue_id=issue_id)


def command(place: Place, number: int, comment_id: int, issue_id: int) -> Job:
    job = _on_issue("command", place, number, comment_id=comment_id, issue_id=issue_id)
    return replace(job, queue=COMMANDS.name)


def tidy(place: Place, number: int, marker: str, seen: int | None = None) -> Job:
    """Removes surplus posts, unless `seen` is the very post that ARK has on record."""
    return _on_issue("tidy", place, number, marker=marker, seen=seen)


def issue_gone(place: Place, number: int, moved_to: tuple[int, int] | None = None) -> Job:
    job = _on_issue("issue-gone", place, number, moved_to=moved_to and list(moved_to))
    return replace(job, queue=UPKEEP.name)


def config_notice(place: Place) -> Job:
    return _on_issue("config-notice", place, 0)


def digest(place: Place, week: object) -> Job:
    # In the lane of the other posts that open an issue, and named so that it exists only once.
    job = _on_issue("digest", place, 0, week=str(week))
    return replace(job, id=f"digest:{place.repository_id}:{week}")


def history(place: Place) -> Job:
    return _on_repository("history", f"history:{place.repository_id}", HISTORY, place, {})


def sweep(place: Place) -> Job:
    """This and the next two stand in for webhooks and a lasting database, in the Action."""
    return _on_repository("sweep", f"history:{place.repository_id}", HISTORY, place, {})


def thread(place: Place, number: int, issue_id: int, news_since: datetime) -> Job:
    return _on_issue("thread", place, number, issue_id=issue_id, since=news_since.timestamp())


def roll_call(place: Place) -> Job:
    return _on_repository("roll-call", f"history:{place.repository_id}", HISTORY, place, {})


def first_digest(place: Place) -> Job:
    return _on_issue("first-digest", place, 0)


def closings(place: Place, node_ids: Mapping[int, str]) -> Job:
    """Asks how these issues, by number, were closed."""
    arguments = {"issues": [list(issue) for issue in node_ids.items()]}
    return _on_repository("closings", f"closings:{place.repository_id}", HISTORY, place, arguments)


def privatized(place: Place) -> Job:
    return _on_repository("privatized", f"citations:{place.repository_id}", UPKEEP, place, {})


def citations(place: Place, *, forget: bool = True) -> Job:
    """Takes back what is no longer public. With `forget`, it is the last look."""
    lane = f"citations:{place.repository_id}"
    return _on_repository("citations", lane, ISSUES, place, {"forget": forget})


def confidential(place: Place, texts: list[str]) -> Job:
    """Takes back these texts of a private configuration."""
    lane = f"citations:{place.repository_id}"
    return _on_repository("confidential", lane, ISSUES, place, {"texts": texts})


def installation(
    installation_id: int,
    *,
    added: Mapping[int, str] | None = None,
    removed: tuple[int, ...] = (),
    resume: bool = False,
    sync_all: bool = False,
) -> Job:
    arguments = {
        "added": [[repository_id, name] for repository_id, name in (added or {}).items()],
        "removed": list(removed),
        "resume": resume,
        "sync_all": sync_all,
    }
    return _on_installation("installation", installation_id, arguments)


def uninstall(installation_id: int) -> Job:
    return _on_installation("uninstall", installation_id, {})


def app_work(kind: AppWork) -> Job:
    return Job(kind, kind, UPKEEP.name)


def missed_delivery(delivery: Mapping[str, Any]) -> Job:
    # In one lane, so that they are fetched in the order in which they happened.
    job = Job("missed-delivery", "missed", UPKEEP.name, arguments=delivery)
    return replace(job, id=f"missed:{delivery['guid']}")


def probe() -> Job:
    """Written to find out whether a delivery could be."""
    return replace(nothing(), id="probe")


def purged(repository_id: int) -> Job:
    """Remembers a purge for as long as a late delivery could undo it."""
    return replace(nothing(), id=f"purged:{repository_id}")


def nothing() -> Job:
    """Stands for a delivery that needed no work, so that catching up does not fetch it."""
    return Job("nothing", "", "", state="done")


def after(seconds: float, job: Job) -> Job:
    return replace(job, due_at=time.time() + seconds)


def place_of(job: Job) -> Place:
    return Place(job.installation_id, job.repository_id or 0, job.arguments["repository"])


def _on_issue(kind: str, place: Place, number: int, **arguments: object) -> Job:
    lane = issue_lane(place.repository_id, number)
    return _on_repository(kind, lane, ISSUES, place, {"number": number, **arguments})


def _on_repository(
    kind: str, lane: str, queue: Queue, place: Place, arguments: Mapping[str, Any]
) -> Job:
    named = {"repository": place.full_name, **arguments}
    return Job(kind, lane, queue.name, place.installation_id, place.repository_id, named)


def _on_installation(kind: str, installation_id: int, arguments: Mapping[str, Any]) -> Job:
    lane = f"installation:{installation_id}"
    return Job(kind, lane, UPKEEP.name, installation_id, arguments=arguments)
