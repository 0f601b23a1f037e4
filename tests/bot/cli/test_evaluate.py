import json

from tests.bot.cli.running import LOCK_BODY, LOCK_TITLE, ark


def test_prints_figures_and_errors(tmp_path):
    records = [
        {"title": LOCK_TITLE, "body": LOCK_BODY, "patterns": ["stale-lock"]},
        {"title": "Typo in the README", "patterns": []},
        {"title": "Odd \x1b[31mcolour", "patterns": ["stale-handle"], "repo": "a/b", "number": 7},
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, records)))
    result = ark("evaluate", "labels.jsonl", "--errors")
    assert result.returncode == 0, result.stderr
    assert "3 reports, 2 with a hazard" in result.stdout
    assert "Decided by: built-in 3." in result.stdout
    assert "1.00 [0.21, 1.00] 1/1" in result.stdout
    assert "a/b#7 Odd" in result.stdout
    assert "\x1b" not in result.stdout


def test_an_empty_file_is_refused(tmp_path):
    (tmp_path / "empty.jsonl").touch()
    result = ark("evaluate", "empty.jsonl")
    assert result.returncode != 0
    assert "no labelled report" in result.stderr
