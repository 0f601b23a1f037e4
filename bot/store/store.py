"""All the stores of one database, and the purges that span them."""

from dataclasses import replace

from sqlalchemy import ColumnElement, Table, and_, delete, func, select, update

from bot.store import tables
from bot.store.absences import AbsenceStore
from bot.store.cases import CaseStore
from bot.store.checkpoints import CheckpointStore
from bot.store.database import Database
from bot.store.installations import InstallationStore
from bot.store.jobs import JobStore
from bot.store.owner import OwnerStore
from bot.store.posts import PostStore
from bot.store.repositories import RepositoryStore
from bot.store.reviews import ReviewStore
from bot.store.threads import ThreadStore
from bot.store.verdicts import VerdictStore
from classifiers.values import LabelState

FOLLOWS_THE_ISSUE = (tables.threads, tables.verdicts, tables.posts)


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.absences = AbsenceStore(database)
        self.cases = CaseStore(database)
        self.checkpoints = CheckpointStore(database)
        self.installations = InstallationStore(database)
        self.jobs = JobStore(database)
        self.owner = OwnerStore(database)
        self.posts = PostStore(database)
        self.repositories = RepositoryStore(database)
        self.reviews = ReviewStore(database)
        self.threads = ThreadStore(database)
        self.verdicts = VerdictStore(database)

    def move_issue(self, old: tuple[int, int], new: tuple[int, int]) -> None:
        """Hands what ARK remembers over to a transferred issue. Each is (repository id, number)."""
        with self.database.engine.begin() as connection:
            for table in FOLLOWS_THE_ISSUE:
                if connection.execute(table.select().where(_about(table, *old))).first():
                    connection.execute(delete(table).where(_about(table, *new)))
                    moved = update(table).values(repository_id=new[0], number=new[1])
                    connection.execute(moved.where(_about(table, *old)))
        if thread := self.threads.get(new[0], [new[1]]).get(new[1]):
            # GitHub drops the labels that the new repository lacks. No person removed those.
            labels: dict[str, LabelState] = {
                name: "changing" if state == "added" else state
                for name, state in thread.labels.items()
            }
            self.threads.save(*new, replace(thread, labels=labels))

    def purge_issue(self, repository_id: int, number: int) -> None:
        self.cases.remove(repository_id, number)
        with self.database.engine.begin() as connection:
            for table in (*FOLLOWS_THE_ISSUE, tables.commands, tables.reviews):
                connection.execute(delete(table).where(_about(table, repository_id, number)))
        self.database.erase_deleted()

    def purge_repository(self, repository_id: int) -> int:
        """Returns the number of verdicts that went with it."""
        theirs = tables.verdicts.c.repository_id == repository_id
        with self.database.engine.connect() as connection:
            verdicts: int = connection.execute(select(func.count()).where(theirs)).scalar_one()
        # Jobs first, or one of them would bring the repository back.
        self.jobs.cancel_for_repository(repository_id)
        self.repositories.delete(repository_id)
        self.cases.forget(repository_id)
        self.database.erase_deleted()
        return verdicts


def _about(table: Table, repository_id: int, number: int) -> ColumnElement[bool]:
    return and_(table.c.repository_id == repository_id, table.c.number == number)
