from dataclasses import replace

import numpy as np
import pytest

from classifiers.diagnosis import diagnose
from classifiers.model.scoring import load_model
from classifiers.training.evaluation import measure
from classifiers.training.fitting import folds_of, train
from classifiers.training.labelled import BadData, shipped_examples
from classifiers.training.thresholds import fit_thresholds

RETOLD = [each for each in shipped_examples() if each.url and len(each.report.body) < 500][::5]
REAL = [replace(each, url=None) for each in RETOLD[:300]]


@pytest.fixture(scope="module")
def trained():
    return train([*REAL, *RETOLD[300:]])


def test_learns_what_holds_on_other_trackers_and_is_judged_on_real_reports_alone(trained):
    figures = measure(trained.held_out)
    assert {one.labelled for one in trained.held_out} == set(REAL)
    assert figures.right_pattern_first.count > 0.6 * figures.hazards


def test_the_same_reports_in_any_order_give_the_same_file(trained, tmp_path):
    trained.model.save(tmp_path / "one")
    train([*RETOLD[300:], *REAL[::-1], REAL[0]]).model.save(tmp_path / "other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()


def test_saved_weights_score_as_the_trained_ones(trained, tmp_path):
    trained.model.save(tmp_path / "weights.npz")
    report = REAL[0].report
    loaded = diagnose(report, load_model(tmp_path / "weights.npz"))
    assert loaded.scores == pytest.approx(diagnose(report, trained.model).scores, abs=0.01)


def test_a_large_tracker_is_left_out_alone_with_the_reports_that_retell_it():
    large = [replace(each, repo="Acme/API") for each in REAL[:100]]
    folds = folds_of([*large, replace(RETOLD[0], repo="acme/api"), *REAL[100:]])
    assert set(folds[:101]) == {"acme/api"}
    assert "acme/api" not in folds[101:]


def test_thresholds_hold_at_a_trackers_prevalence_however_rich_the_sample():
    # Here precision at 0.9 is 0.96. On a tracker, with far more plain reports, it is 0.62.
    scores = np.repeat([0.95, 0.9, 0.01, 0.9, 0.01], [400, 400, 200, 31, 969])
    y = np.repeat([1.0, 0.0], 1000)
    thresholds = fit_thresholds(scores[:, None], y[:, None], np.ones(2000))
    assert (thresholds.likely, thresholds.possible) == (0.95, 0.9)


@pytest.mark.parametrize(
    "reports",
    [
        [],
        RETOLD,
        [each for each in REAL if each.patterns],
        [replace(each, repo="only/one") for each in REAL],
    ],
)
def test_too_little_data_is_refused(reports):
    with pytest.raises(BadData, match="needs 20 real reports"):
        train(reports)


@pytest.mark.parametrize("content", [b"", b"not weights", b"PK\x03\x04 cut short"])
def test_a_file_that_is_no_model_is_refused(content, tmp_path):
    (tmp_path / "weights.npz").write_bytes(content)
    with pytest.raises(ValueError, match="ark train"):
        load_model(tmp_path / "weights.npz")
