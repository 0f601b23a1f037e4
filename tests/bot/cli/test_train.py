import json
import shutil
from pathlib import Path

import pytest

from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE, ark, likely

ROOT = Path(__file__).parents[3]
PATTERN = """
family = "state-lifecycle"
mechanism = "Two machines disagree about the time."

[concepts]
clock = "clock, ntp, system time"
drifts = "drift, skew, run (ahead|behind), out of sync"

[signatures]
says = ["clock + drifts + failure"]
suggests = ["clock + drifts"]
"""
ADVICE = ("name", "hypothesis", "check", "stopgap", "fix", "prevention", "common_fix", "decisive")
EXAMPLES = [
    {"title": title.format(thing), "body": body, "patterns": patterns}
    for thing in ("Logins", "Uploads", "Payments", "Builds", "Backups", "Webhooks")
    for title, body, patterns in (
        ("{} fail when the clock drifts", "NTP was off, and it ran ahead.", ["clock-skew"]),
        ("{} are rejected", "The system time is out of sync, so they fail.", ["clock-skew"]),
        ("{} show a clock icon", "A calendar would fit better.", []),
    )
]


@pytest.fixture
def installed(tmp_path):
    """Runs a copy of ARK, laid out as its wheel is, with a few of its examples."""
    site = tmp_path / "site"
    for package in ("bot", "classifiers", "templates"):
        shutil.copytree(ROOT / package, site / package)
    (data := site / "classifiers" / "training" / "data").mkdir()
    lines = (ROOT / "data" / "invented.jsonl").read_text("utf-8").splitlines()
    (data / "invented.jsonl").write_text("\n".join(lines[::10]), "utf-8")

    def run(*arguments, **environment):
        result = ark(*arguments, PYTHONPATH=str(site), **environment)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return site, run


def test_a_pattern_is_added_with_data_alone_and_the_setting_names_its_weights(installed, tmp_path):
    site, run = installed
    (site / "classifiers" / "patterns" / "clock-skew.toml").write_text(PATTERN)
    for folder in (site / "templates" / "advice").glob("??"):
        (folder / "clock-skew.toml").write_text("".join(f'{k} = "skew {k}"\n' for k in ADVICE))
    Path("examples.jsonl").write_text("\n".join(map(json.dumps, EXAMPLES)))
    Path("new.md").write_text("# Tokens fail when the clock drifts\n\nNTP is out of sync here.")
    Path("lock.md").write_text(f"# {LOCK_TITLE}\n\n{LOCK_BODY}")
    assert json.loads(run("diagnose", "new.md", "--json"))["scores"]["clock-skew"] == 0

    said = run("train", "examples.jsonl", "--output", "mine.npz")
    assert "Better than the shipped weights. To use it, set ARK_WEIGHTS_PATH=mine.npz" in said
    assert "skew check" in run("diagnose", "new.md", ARK_WEIGHTS_PATH="mine.npz")
    old = json.loads(run("diagnose", "lock.md", "--json", ARK_WEIGHTS_PATH="mine.npz"))
    assert likely(old) == ["stale-lock"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["few.jsonl"], "Training needs"),
        (["few.jsonl", "--from-scratch"], "needs 20 real reports"),
        (["absent.jsonl"], "Cannot read absent.jsonl"),
        (["few.jsonl", "--output", "no/folder.npz"], "--output"),
    ],
)
def test_bad_input_leaves_the_old_weights(arguments, message, tmp_path):
    (tmp_path / "weights.npz").write_text("old")
    (tmp_path / "few.jsonl").write_text('{"title": "One report", "patterns": []}')
    result = ark("train", *arguments)
    assert result.returncode != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert (tmp_path / "weights.npz").read_text() == "old"


@pytest.mark.parametrize(("name", "message"), [("absent", "cannot read"), ("text", "ark train")])
def test_weights_that_cannot_be_used_are_refused_by_name(name, message, tmp_path):
    (tmp_path / "text").write_text("old")
    result = ark("diagnose", "-", stdin=LOCK_TITLE, ARK_WEIGHTS_PATH=name)
    assert result.returncode != 0
    assert "ARK_WEIGHTS_PATH" in result.stderr
    assert message in result.stderr
