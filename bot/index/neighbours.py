"""The other repositories that a repository's cases and groups come from."""

from collections.abc import Iterable
from contextlib import suppress

from bot.config.repository import Config
from bot.github import errors
from bot.github.connection import Api
from bot.github.repository import Repository
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from classifiers.related import History


def history_of(store: Store, repository_id: int, github: Repository, config: Config) -> History:
    """For what is about to be published. GitHub is asked now whether each neighbour is public."""
    cited = {
        other.id: name
        for other in (_siblings(store, repository_id) if config.related_repositories else ())
        if _lists(config.related_repositories, other)
        and (name := public_name(github.api, other.id, other.full_name))
    }
    if cited and (own := store.repositories.get(repository_id)):
        # Noted before anything is written, so that it can be taken back.
        ever = (own.cited or {}) | {name: key for key, name in cited.items()}
        if ever != own.cited:
            store.repositories.update(repository_id, cited=ever)
    return store.cases.history(repository_id, cited, neighbours(store, repository_id, config))


def public_name(api: Api, repository_id: int, last_name: str) -> str | None:
    """A repository's name today, or None if it is private or out of ARK's sight."""
    with suppress(errors.NotFound, errors.Forbidden, errors.NameReused):
        found = Repository(api, last_name).find(repository_id)
        return found.full_name if found and not found.private else None
    return None


def neighbours(store: Store, repository_id: int, config: Config) -> set[int]:
    """Those that it lists and those that list it: of two reports, the later one makes the tie."""
    own = store.repositories.get(repository_id)
    return {
        other.id
        for other in _siblings(store, repository_id)
        if _lists(config.related_repositories, other)
        or (own and _lists((other.config or {}).get("related_repositories", ()), own))
    }


def _siblings(store: Store, repository_id: int) -> list[KnownRepository]:
    own = store.repositories.get(repository_id)
    if own is None or own.installation_id is None:
        return []
    family = store.repositories.of_installation(own.installation_id)
    return [other for other in family if other.id != own.id]


def _lists(names: Iterable[str], repository: KnownRepository) -> bool:
    """An installation has one owner, so a name needs none."""
    full_name = repository.full_name.lower()
    return any(name.lower() in (full_name, full_name.partition("/")[2]) for name in names)
