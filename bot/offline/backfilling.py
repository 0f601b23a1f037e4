"""Indexing a repository by hand, with the same steps and checkpoint as the App's own sync."""

import math
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.analysis.examination import Examiner
from bot.config.credentials import Credentials
from bot.config.parsing import ConfigError, combine
from bot.config.settings import Settings
from bot.config.timing import MINUTE
from bot.errors import UserError
from bot.github import errors
from bot.github.app import App
from bot.github.repository import Repository
from bot.handlers.configuration import fetch_files, stored_config
from bot.index.indexing import Indexer
from bot.index.syncing import Sync, sync_lock
from bot.offline.from_github import open_repository
from bot.store.database import open_database
from bot.store.locks import try_lock
from bot.store.store import Store

MAX_WAITS = 5

Result = TypeVar("Result")


def backfill_repository(
    full_name: str, settings: Settings, *, again: bool, report: Callable[[str], None]
) -> int:
    """Returns how many issues and pull requests were read."""
    with (
        open_repository(full_name, settings) as public,
        closing(open_database(settings.database_url.get_secret_value())) as database,
    ):
        github, installation_id = _as_app_if_installed(public, settings)
        identity = github.identity()
        github = replace(github, full_name=identity.full_name)
        store = Store(database)
        sync = Sync(store, Indexer(store, Examiner.from_settings(settings, database)))
        with try_lock(database, sync_lock(identity.id)) as free:
            if not free:
                raise UserError(f"{full_name} is being indexed already. Try again later.")
            known = store.repositories.remember(identity.id, identity.full_name, installation_id)
            config = stored_config(known)
            with suppress(ConfigError, errors.Forbidden):
                config = combine(*fetch_files(github))
            if again:
                store.repositories.update(
                    known.id, synced_at=None, sync_cursor=None, sync_started_at=None
                )
            seen: set[int] = set()
            while current := store.repositories.get(known.id):
                page = _patiently(partial(sync.step, current, github, config), report)
                seen.update(issue.number for issue in page.issues)
                report(f"Read {len(seen):,}")
                if page.next_url is None:
                    break
            if again:
                # No listing shows a deletion. Each is asked about, since a purge is final.
                for number in store.cases.numbers(known.id) - seen:
                    if _patiently(partial(_has_left, github, number), report):
                        store.purge_issue(known.id, number)
            return len(seen)


def _patiently(call: Callable[[], Result], report: Callable[[str], None]) -> Result:
    for waits in range(MAX_WAITS):
        try:
            return call()
        except (errors.RateLimited, errors.Unavailable) as error:
            unstated = MINUTE if isinstance(error, errors.RateLimited) else 1
            wait = unstated * 2**waits if error.wait is None else error.wait
            report(f"Waiting {math.ceil(wait)} s: {error}")
            time.sleep(wait)
    return call()


def _has_left(github: Repository, number: int) -> bool:
    try:
        replace(github, api=replace(github.api, follow_moves=False)).issue(number)
    except (errors.Deleted, errors.Moved):
        return True
    except errors.NotFound:
        pass
    return False


def _as_app_if_installed(public: Repository, settings: Settings) -> tuple[Repository, int | None]:
    if credentials := Credentials.from_settings(settings):
        app = App(public.api.connection, credentials.app_id, credentials.private_key)
        with suppress(errors.NotFound):
            installation_id = app.installation_of(public.full_name).id
            api = replace(app.installation(installation_id), follow_moves=True)
            return Repository(api, public.full_name), installation_id
    return public, None
