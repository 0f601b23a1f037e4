import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.ark_process import QUICK, ArkProcess
from tests.fake_github import FakeGitHub


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """With its tables and queues. Making those costs a process two seconds."""
    folder = tmp_path_factory.mktemp("empty")
    with (
        FakeGitHub() as github,
        closing(ArkProcess(github.settings(), folder, timing=QUICK)) as ark,
    ):
        ark.start()
    with closing(sqlite3.connect(folder / "ark.db", isolation_level=None)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for (table,) in tables:
            if table not in ("alembic_version", "dbos_migrations", "queues"):
                database.execute(f"DELETE FROM {table}")
    return folder / "ark.db"


@pytest.fixture
def repo(github):
    return github.add_repository()


@pytest.fixture
def new_ark(github, tmp_path, empty_database):
    """Makes processes that are not started yet. `timing=None` is `ark serve` itself."""
    made = []

    def make(database_url=None, *, timing=QUICK, settings=None, fresh=False, **waits):
        environment = github.settings() | (settings or {})
        if database_url:
            environment["ARK_DATABASE_URL"] = database_url
        # `ark serve` itself starts from nothing.
        url = database_url or f"sqlite:///{tmp_path / 'ark.db'}"
        file = Path(url.removeprefix("sqlite:///"))
        if timing and url.startswith("sqlite") and not file.exists():
            shutil.copy(empty_database, file)
        options = {"timing": timing and timing | waits, "fresh": fresh or timing is None}
        made.append(ArkProcess(environment, tmp_path, github=github, **options))
        return made[-1]

    yield make
    for process in made:
        process.close()
        print(process.log()[-20_000:])  # shown if the test fails


@pytest.fixture
def start_ark(new_ark, repo):
    def start(*arguments, **options):
        process = new_ark(*arguments, **options).start()
        process.settle()
        return process

    return start


@pytest.fixture
def ark(start_ark):
    return start_ark()


@pytest.fixture
def ark_on_each_database(database_url, start_ark):
    return start_ark(database_url)
