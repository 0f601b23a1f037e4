"""Which repositories ARK is installed on, and purging those where it no longer is."""

from collections.abc import Mapping

from bot.github import errors
from bot.github.app import App, granted_repositories
from bot.jobs import kinds
from bot.jobs.access import Access
from bot.jobs.kinds import Place
from bot.store.jobs import Job
from bot.store.repositories import KnownRepository
from bot.store.store import Store


class Installations:
    def __init__(self, store: Store, app: App, access: Access) -> None:
        self._store = store
        self._app = app
        self._access = access

    def on_sweep(self, _job: Job) -> None:
        """Finds installations and removals whose webhooks never came, and syncs every index."""
        ids = {known.installation_id for known in self._store.repositories.all()}
        ids.update(one.id for one in self._app.installations())
        # One that is known but not listed is purged once GitHub refuses it a token.
        self._store.jobs.add(*(kinds.installation(one, sync_all=True) for one in ids if one))

    def on_change(self, job: Job) -> None:
        installation_id, repositories = job.installation_id, self._store.repositories
        # First, since a purge needs no answer from GitHub.
        for known in repositories.of_installation(installation_id):
            if known.id in job.arguments["removed"]:
                self._purge(known)
        if job.arguments["resume"]:
            self._store.installations.resume(installation_id)
            self._app.forget_token(installation_id)

        added: dict[int, str] = dict(job.arguments["added"])
        watched = {known.id: known for known in repositories.of_installation(installation_id)}
        try:
            granted = {one.id: one.full_name for one in granted_repositories(self._access.api(job))}
        except errors.NotFound:
            granted = {known.id: known.full_name for known in watched.values()} | added
        for repository_id, full_name in granted.items():
            if job.arguments["sync_all"] or repository_id in added or repository_id not in watched:
                self._store.jobs.add(
                    kinds.history(Place(installation_id, repository_id, full_name))
                )
            repositories.remember(repository_id, full_name, installation_id)
        for known in watched.values():
            if known.id not in granted and self._is_withdrawn(known, granted):
                self._purge(known)

    def on_uninstall(self, job: Job) -> None:
        self._app.forget_token(job.installation_id)
        self._store.purge_installation(job.installation_id)

    def _purge(self, known: KnownRepository) -> None:
        self._store.jobs.add(kinds.purged(known.id))
        self._store.purge_repository(known.id)

    def _is_withdrawn(self, known: KnownRepository, granted: Mapping[int, str]) -> bool:
        """A listing can skip an entry while it changes, and a purge cannot be undone."""
        if known.full_name.lower() in map(str.lower, granted.values()):
            return True  # another repository has taken its name
        try:
            return self._app.installation_of(known.full_name).id != known.installation_id
        except errors.NotFound:
            return True
