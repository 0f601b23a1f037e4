"""The repository and the issue that a job is about, under their current names."""

from dataclasses import dataclass, field

from bot.config.repository import Config
from bot.github import errors
from bot.github.app import granted_repositories
from bot.github.models import Issue
from bot.github.repository import Repository
from bot.handlers.configuration import refresh_config
from bot.jobs import kinds
from bot.jobs.access import Access
from bot.jobs.interruptions import Superseded
from bot.jobs.kinds import Place
from bot.store.jobs import Job
from bot.store.repositories import KnownRepository
from bot.store.store import Store
from classifiers.values import Language

# A new issue can be missing from GitHub's API for a moment after its webhook.
TRIES_FOR_A_MISSING_ISSUE = 3


@dataclass(frozen=True)
class ConfiguredRepository:
    place: Place
    github: Repository
    config: Config
    login: str  # ARK's own
    former_logins: frozenset[str]  # of the Apps that this database belonged to before
    _triagers: dict[str, bool] = field(default_factory=dict)

    @property
    def id(self) -> int:
        return self.place.repository_id

    @property
    def language(self) -> Language:
        """For posts that answer no report."""
        return "en" if self.config.language == "auto" else self.config.language

    @property
    def logins(self) -> frozenset[str]:
        return self.former_logins | {self.login}

    def may_triage(self, login: str) -> bool:
        if login not in self._triagers:
            self._triagers[login] = self.github.may_triage(login)
        return self._triagers[login]


class Repositories:
    def __init__(self, store: Store, access: Access) -> None:
        self._store = store
        self._access = access

    def of(self, job: Job, *, check_name: bool = True) -> ConfiguredRepository:
        asked = kinds.place_of(job)
        known = self._store.repositories.get(asked.repository_id)
        github = Repository(self._access.api(job), asked.full_name)
        if known is None:
            self._refuse_if_purged(github, asked.repository_id)
        if check_name or (known and known.full_name != asked.full_name):
            try:
                github = Repository(github.api, github.current_name(asked.repository_id))
            except errors.NameReused:
                self._store.jobs.add(kinds.installation(job.installation_id))
                raise
        place = Place(asked.installation_id, asked.repository_id, github.full_name)
        config = refresh_config(self._store, place, self._remember(place, known), github)
        return ConfiguredRepository(
            place, github, config, self._access.login, self._access.former_logins
        )

    def issue_of(self, job: Job) -> tuple[ConfiguredRepository, Issue] | None:
        """None if the issue is no longer there, in which case it is being forgotten."""
        number = job.arguments["number"]
        try:
            repository = self.of(job, check_name=False)
            issue = repository.github.issue(number)
            if job.arguments["issue_id"] in (issue.id, None):
                return repository, issue
        except (errors.Moved, errors.NotFound):
            pass
        # The repository was renamed, its old name was reused, or the issue has left.
        repository = self.of(job)
        try:
            return repository, repository.github.issue(number)
        except errors.Moved:
            self._store.jobs.add(
                kinds.issue_gone(repository.place, number, self._home(repository, number))
            )
        except errors.Deleted:
            self._store.jobs.add(kinds.issue_gone(repository.place, number))
        except errors.NotFound:
            if job.tries < TRIES_FOR_A_MISSING_ISSUE:
                raise
            # Hidden, not known to be deleted: no longer cited, but its verdict is kept.
            self._store.cases.remove(repository.id, number)
            self._store.threads.mark_unexamined(repository.id, number)
            self._store.jobs.add(kinds.installation(job.installation_id))
        return None

    def _refuse_if_purged(self, github: Repository, repository_id: int) -> None:
        """A token can still read a public repository that was taken away from it."""
        if self._store.jobs.known([kinds.purged(repository_id).id]) and all(
            granted.id != repository_id for granted in granted_repositories(github.api)
        ):
            self._store.jobs.cancel_for_repository(repository_id)
            raise Superseded

    def _home(self, repository: ConfiguredRepository, number: int) -> tuple[int, int] | None:
        try:
            full_name, new_number = repository.github.new_home(number)
        except errors.NotFound:
            return None
        known = self._store.repositories.named(full_name)
        return (known.id, new_number) if known else None

    def _remember(self, place: Place, known: KnownRepository | None) -> KnownRepository:
        if known and Place(known.installation_id or 0, known.id, known.full_name) == place:
            return known
        self._store.jobs.add(kinds.history(place))
        return self._store.repositories.remember(
            place.repository_id, place.full_name, place.installation_id
        )
