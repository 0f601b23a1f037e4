from contextlib import closing
from datetime import UTC, datetime

import pytest

from bot.analysis.lookups import look_up
from bot.github.app import App
from bot.github.connection import Connection
from bot.github.repository import Repository
from bot.store.lookups import LookupStore
from bot.store.store import Store
from classifiers.text.document import read
from classifiers.values import Case, Diagnosis, Examination, Finding, Related, Report, Tracker

FOUND = Diagnosis((Finding("stale-lock", "likely", 0.9),), {})
LOCKS = 'def claim():\n    raise Busy(f"Spool is claimed by another worker: {pid}")\n'
FILES = {"gateway/locks.py": LOCKS, "gateway/spool.py": "", "tests/test_locks.py": LOCKS}
TRACE = """```
  File "/srv/gateway/spool.py", line 12, in drain
Error: Spool is claimed by another worker: 412
```"""


def day(number):
    return datetime(2026, 3, number, tzinfo=UTC)


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path / 'ark.db'}"


@pytest.fixture
def repo(github):
    repo = github.add_repository()
    repo.commit(FILES, at=day(1))
    repo.release("v1.4.0", at=day(2))
    return repo


@pytest.fixture
def fix(repo):
    """Merged on the 5th. A maintenance release and a preview come before the one that counts."""
    old, pull = repo.head, repo.add_pull("Free the lock", at=day(5))
    repo.commit(at=day(5), pull=pull)
    repo.release("v1.4.1", at=day(6), commit=repo.commit(onto=old, at=day(6)))
    repo.release("v1.5.0-rc.1", at=day(7), prerelease=True)
    repo.release("v1.5.0", at=day(8))
    repo.release("v1.4.2", at=day(9), commit=old)
    repo.release("v1.6.0", at=day(10))
    return Related(Case(9, "Old", state="closed", fixed_by=pull), 0.9, True, recurrence=True)


@pytest.fixture
def memory(database, repo):
    store = Store(database)
    store.repositories.remember(repo.id, repo.full_name, 1)
    return LookupStore(database, repo.id)


@pytest.fixture
def look(github, repo):
    def look(body, *related, **options):
        github.calls.clear()
        examination, document = Examination(FOUND, related), read(Report("Title", body))
        tracker = Tracker(repo.full_name, github.url)
        return look_up(examination, document, client, tracker, opened_at=day(20), **options)

    with closing(Connection(github.url)) as connection:
        api = App(connection, github.app_id, github.private_key).installation(1)
        api.credential.token()
        client = Repository(api, repo.full_name)
        yield look


def test_a_frame_and_an_error_become_permalinks_at_the_time_of_the_report(github, repo, look):
    home = f"{github.url}/acme/gateway/blob/{repo.commit(at=day(19))}/gateway"
    repo.commit({"gateway/locks.py": f"\n\n{LOCKS}"}, at=day(21))
    assert [(link.reason, link.url) for link in look(TRACE).code] == [
        ("frame", f"{home}/spool.py#L12"),
        ("error", f"{home}/locks.py#L2"),
    ]


def test_a_named_version_decides_the_commit(repo, look):
    released = repo.head
    repo.commit(at=day(19))
    assert released in look(f"Version: 1.4.0\n{TRACE}").code[0].url


def test_there_are_three_links_at_most(repo, look):
    repo.commit({f"gateway/part{n}.py": "" for n in range(5)}, at=day(3))
    names = " ".join(f"part{n}.py" for n in range(5))
    assert [link.reason for link in look(f"{names}\n{TRACE}").code] == ["frame", "file", "error"]


def test_nothing_is_linked_in_doubt(repo, look):
    repo.commit({"gateway/leases.py": LOCKS}, at=day(3))
    repo.tree_is_huge = True
    assert look(TRACE).code == ()


def test_a_report_that_points_nowhere_costs_no_call(github, look):
    assert look("It is stuck.") == Examination(FOUND)
    assert github.calls == []


def test_a_spent_quota_leaves_its_links_out_and_is_not_remembered(github, look, memory):
    github.faults.fail("GET", "/search/code", status=403, message="API rate limit exceeded")
    assert [link.reason for link in look(TRACE, memory=memory).code] == ["frame"]
    assert len(look(TRACE, memory=memory).code) == 2


def test_a_second_run_says_the_same_for_no_call(github, repo, look, fix, memory):
    first = look(TRACE, fix, memory=memory)
    repo.commit({"gateway/leases.py": LOCKS}, at=day(3))
    assert look(TRACE, fix, memory=memory) == first
    assert github.calls == []


@pytest.mark.parametrize("calls", [0, 3, 6])
def test_calls_are_rationed(github, look, fix, calls):
    assert bool(look(TRACE, fix, max_calls=calls).related[0].release) == (calls == 6)
    assert len(github.calls) == calls


@pytest.mark.parametrize(
    ("version", "standing"),
    [
        *((version, "older") for version in ("1.3.0", "1.4.1")),
        *((version, "newer") for version in ("1.5.0", "1.6.0")),
        *((version, "unknown") for version in (None, "1.4.2", "7.0.0")),
    ],
)
def test_the_first_release_with_the_fix_is_held_against_the_reports(look, fix, version, standing):
    [related] = look(f"Python version: 3.12.1\ngateway {version}", fix).related
    release = related.release
    assert (release.tag, release.reported, release.standing) == ("v1.5.0", version, standing)
    assert related.recurrence == (standing != "older")


def test_a_fix_is_looked_up_again_until_it_is_released(repo, look, memory):
    pull = repo.add_pull("Free the lock", at=day(5))
    repo.commit(at=day(5), pull=pull)
    related = Related(Case(pull, "Free the lock", "pull", "closed"), 0.9, True)
    assert look("", related, memory=memory).related == (related,)
    repo.release("v1.5.0", at=day(8))
    assert look("", related, memory=memory).related[0].release.tag == "v1.5.0"


def test_no_release_is_called_the_first_if_earlier_ones_are_out_of_sight(repo, look, fix):
    for minor in range(100):
        repo.release(f"v2.{minor}.0", at=day(11))
    assert look("", fix).related[0].release is None


@pytest.mark.parametrize("path", ["/commits", "/trees/.*", "/code", "/pulls/.*", "/compare/.*"])
def test_an_answer_of_another_shape_only_costs_its_link(github, look, fix, path):
    fault = github.faults.fail("GET", path, status=200)
    found = look(TRACE, fix)
    assert fault.reached.is_set()
    assert len(found.code) + bool(found.related[0].release) < 3


def test_a_release_need_not_say_that_it_is_no_draft(repo, look, fix):
    del repo.releases["v1.5.0"]["draft"]
    assert look("", fix).related[0].release.tag == "v1.5.0"
