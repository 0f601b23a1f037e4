import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.digest import digest
from bot.errors import UserError
from classifiers.digest.week import Week
from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE


def run(*arguments, **environment):
    app = typer.Typer()
    app.command()(digest)
    return CliRunner().invoke(app, arguments, env=environment, catch_exceptions=False)


def export(*records):
    Path("issues.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return "issues.jsonl"


def lock(number, created_at="2026-07-21T12:00:00Z", **fields):
    report = {"number": number, "title": LOCK_TITLE, "body": LOCK_BODY}
    return report | {"created_at": created_at} | fields


def typo(number, created_at):
    return {"number": number, "title": "Typo in the manual", "created_at": created_at}


def test_the_default_is_the_latest_week_with_a_hazard():
    result = run(export(lock(1), typo(2, "2026-07-22T00:00:00Z"), typo(3, "2026-09-01T00:00:00Z")))

    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith(
        "# ARK weekly digest: 2026-W30\n\n**1 new hazard** among the 2 issues opened"
    )


def test_an_earlier_week_knows_nothing_of_what_came_later():
    closed = {"state": "closed", "closed_at": "2026-08-04T00:00:00Z", "fixed_by": 2}
    source = export(lock(1, **closed), lock(3, "2026-08-11T00:00:00Z"))

    then, now = run(source, "--week", "2026-W30").stdout, run(source).stdout

    assert "1 hazard open in all" in then
    assert "`#2`" not in then
    assert "`#3`" not in then
    assert "after pull request `#2` fixed issue `#1`" in now


def test_an_empty_week_is_printed_with_a_note():
    result = run(export(lock(1)), "--week", "2026-W31")

    assert "No new hazards" in result.stdout
    assert "would post no digest" in result.stderr


def test_the_configuration_sets_zone_and_language():
    Path("ark.yml").write_text("language: zh\ndigest:\n  timezone: Asia/Shanghai\n")

    result = run(export(lock(1, "2026-07-26T20:00:00Z")), "--config", "ark.yml")

    assert result.stdout.startswith("# ARK 周报：2026-W31")


def test_each_repository_of_an_export_gets_its_own():
    result = run(export(lock(1, repo="a/b"), lock(1, repo="c/d"), lock(1, None, repo="e/f")))

    titles = [line for line in result.stdout.splitlines() if line.startswith("# ")]
    assert titles == [f"# ARK weekly digest: 2026-W30 · `{name}`" for name in ("a/b", "c/d")]
    assert "e/f" in result.stderr


def test_a_bad_record_is_named_and_the_rest_are_used():
    result = run(export(lock(1), {"number": 2}, lock(3, "9999-12-31T23:59:59Z")))

    assert result.exit_code == 1
    assert "line 2" in result.stderr
    assert "**1 new hazard**" in result.stdout


def test_a_bad_week_is_refused_before_anything_is_read():
    with pytest.raises(UserError, match="like 2026-W30"):
        run("missing.jsonl", "--week", "July")


def test_an_export_without_dates_is_refused():
    with pytest.raises(UserError, match="createdAt"):
        run(export(lock(1, None)))


def test_a_repository_gets_last_week_s_digest_and_nothing_is_posted(github):
    repo, a_week_ago = github.add_repository(), datetime.now(UTC) - timedelta(weeks=1)
    repo.add_issue(LOCK_TITLE, LOCK_BODY, created_at=a_week_ago.isoformat())
    repo.add_issue(LOCK_TITLE, LOCK_BODY)

    result = run(repo.full_name, ARK_GITHUB_API_URL=github.url, GITHUB_TOKEN=github.user_token)

    assert f"{Week.containing(a_week_ago, UTC)}\n\n**1 new hazard**" in result.stdout
    assert github.writes() == []
