"""Taking back what ARK's posts may no longer say: of a related repository that has become private,
and of a private configuration once their own repository is public.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse

from bot.config.timing import MINUTE, Timing
from bot.github import errors, markers
from bot.github.events import RepositoryEvent
from bot.handlers.repositories import ConfiguredRepository, Repositories
from bot.handlers.routing import Router, place_of
from bot.index.neighbours import public_name
from bot.jobs import kinds
from bot.store.jobs import Job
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
    # A case's title stands on the line of its link.
    cites = re.compile(rf"`(?:{'|'.join(map(re.escape, hidden))})[`#]")
    _take_back(store, repository, cites.search)
    if job.arguments["forget"] and (known := store.repositories.get(repository.id)):
        rest = {name: key for name, key in (known.cited or {}).items() if name not in hidden}
        store.repositories.update(repository.id, cited=rest)


@router.job("confidential")
def take_back_patterns(job: Job, store: Store, repositories: Repositories) -> None:
    texts = [_words(text) for text in job.arguments["texts"] if _words(text).strip()]
    _take_back(store, repositories.of(job), lambda line: any(t in _words(line) for t in texts))


def _words(text: str) -> str:
    """To find one text in another, however it was marked up."""
    return " ".join(["", *re.findall(r"[^\W_]+", text), ""])


def _take_back(
    store: Store, repository: ConfiguredRepository, is_private: Callable[[str], object]
) -> None:
    """Drops those lines from every post, and has the diagnoses among them written anew."""
    github = repository.github
    for key, handle in store.posts.newest_first(repository.id):
        with suppress(errors.NotFound, errors.Moved):
            post = github.comment(handle) if key.number else github.issue(handle)
            marker, *lines = post.body.split("\n")
            body = "\n".join([marker, *filterfalse(is_private, lines)])
            if body == post.body:
                continue
            if key.number:
                github.edit_comment(handle, body)
            else:
                github.edit_issue(handle, body=body)
            if key.marker == markers.DIAGNOSIS:
                store.jobs.add(kinds.issue(repository.place, key.number, "refresh"))
