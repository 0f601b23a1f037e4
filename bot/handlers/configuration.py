"""Which configuration holds in a repository: its file, or else the last good one."""

from dataclasses import replace
from datetime import UTC, datetime

from bot.config.parsing import ConfigError, parse_config
from bot.config.repository import CONFIG_PATH, Config, DigestConfig
from bot.github import errors
from bot.github.repository import Repository
from bot.jobs import kinds
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from classifiers.text.redaction import redact

PATHS = (CONFIG_PATH, ".github/ark.yaml")
# Whoever wrote a broken file wanted something other than the defaults, and most often less.
CAUTIOUS = Config(mode="on-command", reviewer=False, digest=DigestConfig(enabled=False))


def fetch_config(github: Repository) -> Config:
    """The defaults where there is no file. Raises ConfigError."""
    for path in PATHS:
        if (file := github.file(path)) is not None:
            try:
                return parse_config(file)
            except ConfigError as error:
                raise ConfigError(error.problems, path) from None
    return Config()


def stored_config(known: KnownRepository) -> Config:
    return CAUTIOUS if is_cautious(known) else Config.model_validate(known.config or {})


def is_cautious(known: KnownRepository) -> bool:
    """The file is broken, and no good one has ever made a choice."""
    return bool(known.config_problems) and not known.config


def refresh_config(
    store: Store, place: kinds.Place, known: KnownRepository, github: Repository
) -> Config:
    """Remembers what it finds, and has the maintainers told when the file's problems change."""
    problems = None
    try:
        chosen = fetch_config(github).model_dump(mode="json", exclude_unset=True)
    except errors.Suspended:
        raise
    except errors.Forbidden:
        return stored_config(known)  # the owner has not granted `contents`; `ark doctor` says so
    except ConfigError as error:
        chosen = known.config or {}
        file = [] if error.source == CONFIG_PATH else [error.source]
        problems = [[line, redact(message), *file] for line, message in error.problems]
    before, current = stored_config(known), replace(known, config=chosen, config_problems=problems)
    config = stored_config(current)
    if problems != known.config_problems:
        store.jobs.add(kinds.config_notice(place))
    if before.mode == "off" != config.mode:
        # What was opened meanwhile is old history, not news that ARK missed.
        store.repositories.update(known.id, watched_since=datetime.now(UTC))
    if current != known:
        store.repositories.update(known.id, config=chosen, config_problems=problems)
    return config
