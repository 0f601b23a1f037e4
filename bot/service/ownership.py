"""A database serves one App. Under another, all that it knows would seem to be uninstalled."""

import re
from contextlib import closing, suppress
from dataclasses import replace

import structlog

from bot.config.credentials import Credentials
from bot.config.settings import Settings
from bot.errors import UserError
from bot.github import errors
from bot.github.app import App
from bot.github.connection import Connection
from bot.store.owner import Owner
from bot.store.store import Store

log = structlog.get_logger()


class Ownership:
    """What is known of the App in ARK's settings: GitHub's word on it, and the database's."""

    def __init__(self, store: Store, app: App, app_id: int) -> None:
        self._store = store
        self._app = app
        self._app_id = app_id
        self.refused_by_github = False
        self.owns_database = False

    def check(self) -> None:
        """Raises UserError if the database is another App's. Claims one that is nobody's."""
        owner = self._store.owner.get()
        self.owns_database = owner.app_id == self._app_id if owner else not _installed(self._store)
        refuse_other_app(self._store, self._app_id)
        # Only an App that GitHub knows may claim it, or a mistyped id would.
        if not (slug := self._slug()):
            return
        if not self.owns_database:
            with suppress(errors.GitHubError):
                self._recognise_installations(slug)
        claim = replace(owner, slug=slug) if owner else Owner(self._app_id, slug, [])
        if self.owns_database and claim != owner:
            self._store.owner.set(claim)

    def github_works(self) -> bool:
        return self._slug() is not None

    def _slug(self) -> str | None:
        try:
            slug = self._app.registration().slug
        except (errors.Unauthorized, errors.NotFound) as error:
            log.error("GitHub refuses ARK_APP_ID or the private key", error=str(error))
            self.refused_by_github = True
            return None
        except errors.GitHubError:
            return None
        self.refused_by_github = False
        return slug

    def _recognise_installations(self, slug: str) -> None:
        """For a database that was written before they recorded their App."""
        if _installed(self._store).isdisjoint(one.id for one in self._app.installations()):
            raise UserError(
                f"None of this database's installations belongs to the App {slug}, so it seems to "
                "be another App's. Check ARK_APP_ID and ARK_DATABASE_URL. To move it on purpose, "
                f"run `ark move --from OLD-APP`; if it is this App's, `ark move --from {slug}`."
            )
        self.owns_database = True


def refuse_other_app(store: Store, app_id: int | None) -> None:
    """`app_id` is None for an App that is yet to be registered."""
    if (owner := store.owner.get()) and owner.app_id != app_id:
        way = (
            f"Check ARK_APP_ID ({app_id}) and ARK_DATABASE_URL. To move it to this App on purpose,"
            if app_id
            else "Restore that App's settings, or set ARK_DATABASE_URL to an empty database. To "
            "move this one on purpose, register the new App with an empty one, switch back and"
        )
        raise UserError(
            f"This database belongs to the App {owner.slug} (id {owner.app_id}). "
            f"{way} run `ark move`."
        )


def move(store: Store, settings: Settings, credentials: Credentials, former: str | None) -> Owner:
    """Hands the database to the App of `credentials`, and keeps all that it holds."""
    with closing(Connection(settings.github_api_url)) as connection:
        app = App(connection, credentials.app_id, credentials.private_key)
        try:
            slug, installations = app.registration().slug, {one.id for one in app.installations()}
        except errors.GitHubError as error:
            raise UserError(f"Nothing was moved. Run `ark doctor`: {error}") from None
    old = store.owner.get()
    slugs = {old.slug, *old.former_slugs} if old else set()
    if former is not None:
        slugs.add(former := former.lower().removesuffix("[bot]"))
    if not slugs or not all(re.fullmatch(r"[\w-]+", one) for one in slugs):
        raise UserError("Name the old App with --from, as it signs its comments: NAME[bot].")
    for gone in _installed(store) - installations:
        store.jobs.cancel_for_installation(gone)  # the new App could never finish them
    store.owner.set(new := Owner(credentials.app_id, slug, sorted(slugs - {slug})))
    return new


def _installed(store: Store) -> set[int]:
    return {known.installation_id for known in store.repositories.all() if known.installation_id}
