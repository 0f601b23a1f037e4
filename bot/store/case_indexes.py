"""The in-memory indexes of the repositories in use, kept in step with the database."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from sqlalchemy import Connection, select

from bot.store.case_tables import case_revisions, cases
from bot.store.database import Database
from classifiers.related.fingerprint import VERSION, Fingerprint
from classifiers.related.history import index_entry
from classifiers.related.index import BATCH, Index


class _Copy:
    """One repository's index, and how far it has followed the database."""

    def __init__(self, repository_id: int) -> None:
        self.lock = Lock()
        self.nbytes = 0
        self._repository_id = repository_id
        self._start_over(None)

    def _start_over(self, epoch: str | None) -> None:
        self.index = Index()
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
            for number in self.index.numbers().difference(connection.scalars(kept)):
                self.index.remove(number)
        if revision != self._revision:
            self._read_changes(connection)
        self._revision, self._removals = revision, removals
        self.nbytes = self.index.nbytes

    def _read_changes(self, connection: Connection) -> None:
        changes = select(
            *cases.c["number", "kind", "terms", "errors", "patterns", "possible", "verdict"]
        ).where(
            cases.c.repository_id == self._repository_id,
            cases.c.revision > self._revision,
            cases.c.terms_version == VERSION,
        )
        for rows in connection.execute(changes.execution_options(yield_per=BATCH)).partitions():
            self.index.add(
                index_entry(
                    number,
                    kind,
                    Fingerprint(terms, errors),
                    f"{patterns} {possible}".split(),
                    verdict,
                )
                for number, kind, terms, errors, patterns, possible, verdict in rows
            )


class CaseIndexes:
    def __init__(self, database: Database, max_bytes: int) -> None:
        self._database = database
        self._max_bytes = max_bytes
        self._copies: OrderedDict[int, _Copy] = OrderedDict()  # least recently used first
        self._lock = Lock()

    @contextmanager
    def current(self, repository_id: int) -> Iterator[Index]:
        """The repository's index, up to date and for this thread alone."""
        with self._lock:
            copy = self._copies.pop(repository_id, None) or _Copy(repository_id)
            self._copies[repository_id] = copy
        with copy.lock:
            with self._database.engine.connect() as connection:
                copy.catch_up(connection)
            self._evict(keep=copy)
            yield copy.index

    def forget(self, repository_id: int) -> None:
        with self._lock:
            self._copies.pop(repository_id, None)

    def _evict(self, keep: _Copy) -> None:
        with self._lock:
            # The largest is not counted: or each small repository would push out the one that
            # takes seconds to read again.
            largest = max(self._copies.values(), key=lambda copy: copy.nbytes, default=None)
            counted = {key: copy for key, copy in self._copies.items() if copy is not largest}
            excess = sum(copy.nbytes for copy in counted.values()) - self._max_bytes
            for key, copy in counted.items():
                if excess > 0 and copy is not keep:
                    excess -= copy.nbytes
                    del self._copies[key]
