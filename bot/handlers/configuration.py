"""Which configuration holds in a repository: its owner's file and its own, or the last good one."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime

from bot.config.parsing import ConfigError, ConfigFile, combine
from bot.config.repository import CONFIG_PATH, Config, DigestConfig
from bot.github import errors
from bot.github.repository import Repository
from bot.jobs import kinds
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from classifiers.text.redaction import redact

PATHS = (CONFIG_PATH, ".github/ark.yaml")


def fetch_files(github: Repository) -> list[ConfigFile]:
    """Those that exist, in the order in which `combine` takes them."""
    own = _file(github)
    return [file for file in (_owners_file(github), own) if file]


def stored_config(known: KnownRepository) -> Config:
    config = Config.model_validate(known.config or {})
    if not is_cautious(known) or config.mode == "off":
        return config
    quiet = {"mode": "on-command", "reviewer": False, "digest": DigestConfig(enabled=False)}
    return config.model_copy(update=quiet)


def is_cautious(known: KnownRepository) -> bool:
    """A file is broken, and never was good. Whoever wrote it most often wanted less of ARK."""
    if not known.config_problems:
        return False
    is_new = known.config_files is not None and faulty_file(known) not in known.config_files
    return is_new or not known.config


def faulty_file(known: KnownRepository) -> str:
    """A stored problem is a line, a message and, for all but the usual file, that file's name."""
    named = (problem[2] for problem in known.config_problems or () if problem[2:])
    return str(next(named, CONFIG_PATH))


def refresh_config(
    store: Store, place: kinds.Place, known: KnownRepository, github: Repository
) -> Config:
    """Remembers what it finds, and has the maintainers told when the problems change."""
    try:
        files = fetch_files(github)
    except errors.Suspended:
        raise
    except errors.Forbidden:
        return stored_config(known)  # the owner has not granted `contents`; `ark doctor` says so
    current = _configured(known, files)
    before, config = stored_config(known), stored_config(current)
    if current.config_problems != known.config_problems:
        store.jobs.add(kinds.config_notice(place))
    if before.mode == "off" != config.mode:
        # What was opened meanwhile is old history, not news that ARK missed.
        store.repositories.update(known.id, watched_since=datetime.now(UTC))
    if withdrawn := before.patterns.keys() - config.patterns.keys():
        _unsay(store, place, withdrawn)
    if texts := [
        text
        for key, one in before.patterns.items()
        if key in withdrawn and _is_confidential(key, files)
        for text in filter(None, (key, one.name, one.check, one.fix, one.link))
    ]:
        store.jobs.add(kinds.confidential(place, texts))
    if current != known:
        store.repositories.update(
            known.id,
            config=current.config,
            config_files=current.config_files,
            config_problems=current.config_problems,
        )
    return config


def _configured(known: KnownRepository, files: list[ConfigFile]) -> KnownRepository:
    try:
        chosen = combine(*files).model_dump(mode="json", exclude_unset=True)
    except ConfigError as error:
        named = [] if error.source == CONFIG_PATH else [error.source]
        problems = [[line, redact(message), *named] for line, message in error.problems]
        kept = known.config
        if kept and "patterns" in kept:  # they may date from when this repository was private
            public = (key for key in kept["patterns"] if not _is_confidential(key, files))
            kept = kept | {"patterns": {key: kept["patterns"][key] for key in public}}
        return replace(known, config=kept, config_problems=problems)
    names = [file.name for file in files]
    return replace(known, config=chosen, config_files=names, config_problems=None)


def _is_confidential(pattern_id: str, files: list[ConfigFile]) -> bool:
    """By a plain search, which works in a file that is broken too."""
    return any(file.confidential and pattern_id.encode() in file.data for file in files)


def _unsay(store: Store, place: kinds.Place, patterns: Collection[str]) -> None:
    """Diagnoses stop showing a team's pattern that is no longer defined."""
    cases = store.cases.hazards(place.repository_id)
    numbers = [one.number for one in cases if set(patterns) & {*one.patterns, *one.possible}]
    spoken_on = store.threads.get(place.repository_id, numbers)
    store.jobs.add(*(kinds.issue(place, number, "refresh") for number in spoken_on))


def _file(github: Repository, folder: str = "") -> ConfigFile | None:
    files = ((path, github.file(path)) for path in PATHS)
    return next((ConfigFile(folder + path, data) for path, data in files if data is not None), None)


def _owners_file(github: Repository) -> ConfigFile | None:
    owners = github.owners_defaults()
    if owners.full_name.casefold() == github.full_name.casefold():
        return None
    try:
        is_private = owners.identity().private
        file = _file(owners, f"{owners.full_name}/")
    except errors.Suspended:
        raise
    except (errors.NotFound, errors.Forbidden, errors.Moved):
        return None
    return file and replace(file, confidential=is_private and not github.identity().private)
