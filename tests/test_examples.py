"""The bundled examples show what the README and the docs say that they show."""

from pathlib import Path

from tests.bot.cli.running import ark, ark_json, likely

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_first_example_is_a_stale_lock():
    [answer] = ark_json("diagnose", EXAMPLES / "stale-lock.md")

    assert likely(answer) == ["stale-lock"]


def test_a_bare_title_is_diagnosed_by_its_log_alone():
    report, log = EXAMPLES / "no-notifications.md", EXAMPLES / "no-notifications.log"

    assert "No known hazard" in ark("diagnose", report).stdout
    assert "`event 8841` failed 48 times" in ark("diagnose", report, "--log", log).stdout


def test_the_tracker_s_digest_has_an_outbreak_a_recurrence_and_fixes():
    digest = ark("digest", EXAMPLES / "tracker.jsonl").stdout

    assert digest.startswith("# ARK weekly digest: 2026-W30")
    for part in ("Outbreaks", "Came back after a fix", "What to fix next", "Closed this week"):
        assert part in digest


def test_the_readme_holds_the_workflow():
    readme = (EXAMPLES.parent / "README.md").read_text(encoding="utf-8")
    assert f"```yaml\n{(EXAMPLES / 'ark.yml').read_text(encoding='utf-8')}```" in readme
