"""Taking back what ARK's posts say of a related repository that is no longer public."""

import re
from collections.abc import Collection
from contextlib import suppress

from bot.config.timing import MINUTE, Timing
from bot.github import errors, markers
from bot.github.events import RepositoryEvent
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.routing import Router, place_of
from bot.index.neighbours import public_name
from bot.jobs import kinds
from bot.store.jobs import Job
from bot.store.posts import PostKey
from bot.store.store import Store

SECOND_LOOK = 10 * MINUTE  # for a post that was on its way while the repository went private

router = Router()


@router.event("repository", "privatized")
def on_privatized(event: RepositoryEvent, _timing: Timing) -> Job:
    return kinds.privatized(place_of(event))


@router.job("privatized")
def tell_citing_repositories(job: Job, store: Store) -> None:
    for known in store.repositories.of_installation(job.installation_id):
        if job.repository_id in (known.cited or {}).values():
            place = kinds.Place(job.installation_id, known.id, known.full_name)
            later = kinds.after(SECOND_LOOK, kinds.citations(place))
            store.jobs.add(kinds.citations(place, forget=False), later)


@router.job("citations")
def take_back_citations(job: Job, store: Store, repositories: Repositories) -> None:
    repository = repositories.of(job)
    known = store.repositories.get(repository.id)
    cited, api = (known and known.cited) or {}, repository.github.api
    hidden = {name for name, key in cited.items() if public_name(api, key, name) is None}
    if not hidden:
        return
    for key, handle in store.posts.newest_first(repository.id):
        with suppress(errors.NotFound, errors.Moved):
            if _take_back(repository, key, handle, hidden) and key.marker == markers.DIAGNOSIS:
                store.jobs.add(kinds.issue(repository.place, key.number, "refresh"))
    if job.arguments["forget"] and (known := store.repositories.get(repository.id)):
        rest = {name: key for name, key in (known.cited or {}).items() if name not in hidden}
        store.repositories.update(repository.id, cited=rest)


def _take_back(
    repository: ConfiguredRepository, key: PostKey, handle: int, names: Collection[str]
) -> bool:
    """Drops each line that cites one of them. A case's title stands on the line of its link."""
    github = repository.github
    lines = (github.comment(handle) if key.number else github.issue(handle)).body.split("\n")
    cites = re.compile(rf"`(?:{'|'.join(map(re.escape, names))})[`#]")
    kept = [line for line in lines if not cites.search(line)]
    if kept == lines:
        return False
    if key.number:
        github.edit_comment(handle, "\n".join(kept))
    else:
        github.edit_issue(handle, body="\n".join(kept))
    return True
