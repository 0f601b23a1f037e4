from pathlib import Path

from classifiers.model.scoring import load_model
from tests.bot.cli.running import ark

RETOLD = str(Path(__file__).parents[3] / "data" / "retold.jsonl")


def test_writes_weights_and_says_how_good_they_are(tmp_path):
    result = ark("train", RETOLD, "--output", "mine.npz")
    assert result.returncode == 0, result.stderr
    assert "Average precision" in result.stdout
    assert load_model(tmp_path / "mine.npz").thresholds.likely >= 0.5


def test_bad_input_leaves_the_old_weights(tmp_path):
    (tmp_path / "weights.npz").write_text("old")
    (tmp_path / "few.jsonl").write_text('{"title": "One report", "patterns": []}')
    for arguments, message in [
        (["few.jsonl"], "Training needs"),
        (["absent.jsonl"], "Cannot read absent.jsonl"),
        ([RETOLD, "--output", "no/folder.npz"], "--output"),
    ]:
        result = ark("train", *arguments)
        assert result.returncode != 0
        assert message in result.stderr
        assert "Traceback" not in result.stderr
    assert (tmp_path / "weights.npz").read_text() == "old"
