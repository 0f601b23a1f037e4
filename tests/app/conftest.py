import pytest

from tests.ark_process import QUICK, ArkProcess


@pytest.fixture
def repo(github):
    return github.add_repository()


@pytest.fixture
def new_ark(github, tmp_path):
    """Makes processes that are not started yet. `timing=None` is `ark serve` itself."""
    made = []

    def make(database_url=None, *, timing=QUICK, settings=None, fresh=False, **waits):
        environment = github.settings() | (settings or {})
        if database_url:
            environment["ARK_DATABASE_URL"] = database_url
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
