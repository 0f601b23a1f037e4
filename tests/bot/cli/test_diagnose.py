import gzip
from pathlib import Path

from classifiers.patterns import PATTERNS
from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE, ark, ark_json, ark_on_a_terminal, likely

REPORT = f"# {LOCK_TITLE}\n\n{LOCK_BODY}\n"
POISON_LOG = "".join(
    f"2026-03-01T10:{minute:02}:00Z ERROR message 8841 failed: cannot parse payload, will retry\n"
    for minute in range(60)
)


def test_prints_the_answer_as_markdown():
    Path("report.md").write_text(REPORT)
    result = ark("diagnose", "report.md")
    assert (result.returncode, result.stderr) == (0, "")
    assert "`stale-lock`" in result.stdout
    assert "<details>" in result.stdout


def test_draws_the_answer_on_a_terminal():
    Path("report.md").write_text(REPORT)
    shown = ark_on_a_terminal("diagnose", "report.md")
    assert "Stopgap" in shown
    assert "/ark dismiss" in shown
    assert "<details>" not in shown


def test_json():
    [answer] = ark_json("diagnose", "-", stdin=REPORT)
    finding = answer["findings"][0]
    assert (finding["family"], finding["pattern"]) == ("state-lifecycle", "stale-lock")
    sources = {"title": LOCK_TITLE, "body": LOCK_BODY}
    assert finding["evidence"]
    assert all(one["quote"] in sources[one["source"]] for one in finding["evidence"])
    assert set(answer["scores"]) == set(PATTERNS)
    assert answer["decided_by"] == "built-in"
    assert answer["cases"][0]["url"].startswith("https://")
    assert not {"number", "related"} & set(answer)


def test_a_report_with_no_hazard_still_gets_an_answer():
    result = ark("diagnose", "-", stdin="Typo in the manual")
    assert result.returncode == 0
    assert "no known hazard" in result.stdout.lower()


def test_a_log_can_be_the_evidence_and_an_unreadable_one_is_named():
    Path("worker.log.gz").write_bytes(gzip.compress(POISON_LOG.encode()))
    Path("broken.zip").write_bytes(b"PK\x03\x04 not a zip")
    logs = ("--log", "worker.log.gz", "--log", "broken.zip")
    [answer] = ark_json("diagnose", "-", *logs, stdin="It stopped working")
    assert "poison-message" in likely(answer)
    evidence = answer["findings"][0]["evidence"][0]
    assert (evidence["source"], evidence["observation"]["count"]) == ("worker.log.gz", 60)
    assert evidence["quote"] in POISON_LOG.splitlines()[evidence["line"] - 1]
    assert answer["log_problems"] == [{"name": "broken.zip", "reason": "unreadable"}]


def test_the_configuration_applies_and_secrets_are_redacted():
    secret = "ghp_" + "a1B2" * 9
    Path("ark.yml").write_text(
        "ignore_patterns: stale-lock\nsignatures: {E4012: latched-guard, E4013: stale-handle}"
    )
    Path("app.log").write_text(f"E4013 for {secret}\n")
    options = ("--config", "ark.yml", "--log", "app.log")
    [answer] = ark_json("diagnose", "-", *options, stdin=f"{REPORT}\nE4012 for {secret}")
    assert sorted(likely(answer)) == ["latched-guard", "stale-handle"]
    assert str(answer).count("[redacted]") >= 2
    assert secret not in str(answer)


def test_chinese_prints_whatever_the_consoles_code_page():
    report = "崩溃后锁文件残留，服务无法启动\n进程已经不存在，删除锁文件后恢复。"
    result = ark("diagnose", "-", stdin=report, PYTHONIOENCODING="cp1252")
    assert result.returncode == 0
    assert any("\u4e00" <= character <= "\u9fff" for character in result.stdout)


def test_an_issue_url_is_read_and_nothing_is_posted(github):
    repo = github.add_repository()
    number = repo.add_issue("It stopped working", "No idea why.")
    repo.add_comment(number, LOCK_BODY)
    url = repo.issues[number]["html_url"]
    settings = {"ARK_GITHUB_API_URL": github.url, "GITHUB_TOKEN": github.user_token}
    [answer] = ark_json("diagnose", url, **settings)
    assert answer["findings"][0]["pattern"] == "stale-lock"
    assert github.writes() == []


def test_an_issue_url_gets_links_to_its_code_unless_that_is_turned_off(github):
    repo = github.add_repository()
    commit = repo.commit({"src/pidfile.py": ""})
    number = repo.add_issue("It stopped working", f"{LOCK_BODY}\n\nSee src/pidfile.py:12.")
    url, settings = repo.issues[number]["html_url"], {"ARK_GITHUB_API_URL": github.url}
    assert f"/blob/{commit}/src/pidfile.py#L12" in ark("diagnose", url, **settings).stdout
    Path("ark.yml").write_text("read_code: false")
    assert "/blob/" not in ark("diagnose", url, "--config", "ark.yml", **settings).stdout
