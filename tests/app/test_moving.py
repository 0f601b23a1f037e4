"""A database belongs to one App."""

import re

import httpx
import pytest
from sqlalchemy import text

from tests.app.reports import STALE_LOCK


def become_another_app(github, repo):
    github.app_id, github.slug, github.login = 77, "ark-next", "ark-next[bot]"
    github.installations.clear()
    github.deliveries.clear()
    repo.installation_id = github.add_repository("acme/other", 9).installation_id


@pytest.mark.parametrize("recorded", [True, False], ids=["known", "from-an-older-ark"])
def test_another_app_is_refused_until_the_database_is_moved(github, repo, ark, new_ark, recorded):
    number = github.open_issue(repo, *STALE_LOCK)
    judged = github.open_issue(repo, *STALE_LOCK)
    github.comment(repo, judged, "/ark confirm", author="maintainer")
    ark.settle()
    ark.kill()
    if not recorded:
        with ark.database.engine.begin() as connection:
            connection.execute(text("DELETE FROM owner"))
    for comment in repo.comments[number] + repo.comments[judged]:
        # As an older ARK posted them, with only their author to show whose they are.
        marker, _, rest = comment["body"].partition("\n")
        comment["body"] = f"{marker}\n{re.sub('<!--.*?-->', '', rest)}"
    become_another_app(github, repo)

    successor = new_ark()
    refusal = successor.command("serve")
    assert refusal.returncode == 2
    assert "`ark move" in refusal.stderr
    if not recorded:
        assert "--from" in successor.command("move").stderr
    assert successor.command("move", *([] if recorded else ["--from", "ark-test"])).returncode == 0

    successor.start().settle()
    github.comment(repo, number, "Any news?")
    github.comment(repo, judged, "/ark diagnose")
    fresh = github.open_issue(repo, *STALE_LOCK)
    successor.settle()
    assert [len(github.ark_comments(repo, n)) for n in (number, judged, fresh)] == [0, 0, 1]
    assert '"confirmed"' in successor.command("export").stdout


def test_an_older_database_is_left_alone_until_github_says_whose_it_is(github, repo, ark, new_ark):
    ark.kill()
    with ark.database.engine.begin() as connection:
        connection.execute(text("DELETE FROM owner"))
    github.faults.fail("GET", "/app/installations", status=503, times=float("inf"))
    restarted = new_ark(app_check=0.2).start()
    number = github.open_issue(repo, *STALE_LOCK)
    assert httpx.get(f"{restarted.url}/readyz").status_code == 503
    assert restarted.logged("job ended") == []
    github.faults.clear()
    restarted.settle()
    assert len(github.ark_comments(repo, number)) == 1


def test_a_mistyped_id_does_not_claim_a_new_database(github, repo, new_ark):
    mistyped = new_ark(settings={"ARK_APP_ID": "1"}).start()
    assert "GitHub refuses" in httpx.get(f"{mistyped.url}/readyz").text
    assert "Nothing was moved" in mistyped.command("move", "--from", "x").stderr
    mistyped.kill()
    assert httpx.get(f"{new_ark().start().url}/readyz").status_code == 200
