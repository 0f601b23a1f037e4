"""The in-memory indexes of the repositories in use, kept in step with the database."""

from collections import OrderedDict
from collections.abc import Container, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from sqlalchemy import Connection, select

from bot.store.case_tables import ENTRY, case_revisions, cases, entry_from
from bot.store.database import Database
from classifiers.related.index import BATCH, Index


class _Copy:
    """One repository's index, and how far it has followed the database."""

    def __init__(self, repository_id: int) -> None:
        self.lock = Lock()
        self.nbytes = 0
        self._repository_id = repository_id
        self._start_over(None)

    def _start_over(self, epoch: str | None) -> None:
        self.index = Index(self._repository_id)
        self._epoch = epoch
        self._revision = self._removals = 0

    def catch_up(self, connection: Connection) -> None:
        head = select(*case_revisions.c["epoch", "revision", "removals"]).where(
            case_revisions.c.repository_id == self._repository_id
        )
        epoch, revision, removals = connection.execute(head).first() or (None, 0, 0)
        if epoch != self._epoch or revision < self._revision:  # purged, or put back from a backup
            self._start_over(epoch)
        if self._revision and removals != self._removals:
            kept = select(cases.c.number).where(cases.c.repository_id == self._repository_id)
            for number in self.index.entries.keys() - connection.scalars(kept).all():
                self.index.remove(number)
        if revision != self._revision:
            self._read_changes(connection)
        self._revision, self._removals = revision, removals
        self.nbytes = self.index.nbytes

    def _read_changes(self, connection: Connection) -> None:
        changes = select(*ENTRY).where(
            cases.c.repository_id == self._repository_id, cases.c.revision > self._revision
        )
        for rows in connection.execute(changes.execution_options(yield_per=BATCH)).partitions():
            self.index.add(map(entry_from, rows))


class CaseIndexes:
    def __init__(self, database: Database, max_bytes: int) -> None:
        self._database = database
        self._max_bytes = max_bytes
        self._copies: OrderedDict[int, _Copy] = OrderedDict()  # least recently used first
        self._lock = Lock()

    @contextmanager
    def current(self, repository_ids: Iterable[int]) -> Iterator[dict[int, Index]]:
        """The repositories' indexes, up to date and for this thread alone."""
        copies = {}
        with self._lock:
            for key in sorted(repository_ids):  # one order of locking, against deadlock
                copies[key] = self._copies[key] = self._copies.get(key) or _Copy(key)
                self._copies.move_to_end(key)
        with ExitStack() as locks:
            for copy in copies.values():
                locks.enter_context(copy.lock)
                with self._database.engine.connect() as connection:
                    copy.catch_up(connection)
            self._evict(keep=copies)
            yield {key: copy.index for key, copy in copies.items()}

    def forget(self, repository_id: int) -> None:
        with self._lock:
            self._copies.pop(repository_id, None)

    def _evict(self, keep: Container[int]) -> None:
        with self._lock:
            # The largest is not counted: or each small repository would push out the one that
            # takes seconds to read again.
            largest = max(self._copies.values(), key=lambda copy: copy.nbytes, default=None)
            counted = {key: copy for key, copy in self._copies.items() if copy is not largest}
            excess = sum(copy.nbytes for copy in counted.values()) - self._max_bytes
            for key, copy in counted.items():
                if excess > 0 and key not in keep:
                    excess -= copy.nbytes
                    del self._copies[key]
