from pathlib import Path

from tests.bot.cli.running import ark


def test_checks_the_repositorys_own_file_by_default():
    Path(".github").mkdir()
    Path(".github/ark.yml").write_text("mode: off\n")
    result = ark("config", "check")
    assert result.returncode == 0
    assert result.stdout.endswith("ark.yml is valid. Mode: off.\n")


def test_names_each_problem_with_its_line():
    Path("ark.yml").write_text("mode: lable\n\nreviwer: false\n")
    result = ark("config", "check", "ark.yml")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.splitlines() == [
        'ark.yml, line 1: mode: "lable" is not a mode. Did you mean "label"?',
        'ark.yml, line 3: Unknown key "reviwer". Did you mean "reviewer"?',
    ]
