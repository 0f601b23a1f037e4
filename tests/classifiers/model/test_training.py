from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from classifiers.diagnosis import diagnose
from classifiers.model.scoring import load_model
from classifiers.training.evaluation import measure
from classifiers.training.examples import prepare
from classifiers.training.fitting import train
from classifiers.training.labelled import BadData, Labelled, read_labelled
from classifiers.values import Report

RETOLD = read_labelled(Path(__file__).parents[3] / "data" / "retold.jsonl")


@pytest.fixture(scope="module")
def trained():
    return train(RETOLD)


def test_learns_what_holds_in_other_repositories(trained):
    figures = measure(trained.held_out)
    assert figures.reports == len(RETOLD)
    assert figures.right_pattern_first.count > 0.6 * figures.hazards


def test_the_same_reports_in_any_order_give_the_same_file(trained, tmp_path):
    trained.model.save(tmp_path / "one")
    train(RETOLD[::-1]).model.save(tmp_path / "other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()


def test_saved_weights_score_as_the_trained_ones(trained, tmp_path):
    trained.model.save(tmp_path / "weights.npz")
    report = RETOLD[0].report
    loaded = diagnose(report, load_model(tmp_path / "weights.npz"))
    assert loaded.scores == pytest.approx(diagnose(report, trained.model).scores, abs=0.01)


def test_a_projects_own_verdicts_teach_its_own_words(trained):
    verdicts = [
        Labelled(Report(f"Flumox {n} is glarbed", "Glarbed flumox."), ("stale-lock",), repo="a/b")
        for n in range(20)
    ]
    report = Report("Another glarbed flumox")
    taught = diagnose(report, train([*RETOLD, *verdicts]).model).scores["stale-lock"]
    assert taught > 5 * diagnose(report, trained.model).scores["stale-lock"]


def test_a_repository_stays_in_one_fold_and_invented_reports_are_never_scored():
    examples = prepare([*RETOLD, Labelled(Report("An invented report"), ())])
    repos = np.array([each.repo or "" for each in examples.reports])
    assert all(len(set(examples.folds[repos == repo])) == 1 for repo in set(repos))
    assert not examples.scored[repos == ""].any()


@pytest.mark.parametrize(
    "reports",
    [
        [],
        RETOLD[:10],
        [each for each in RETOLD if each.patterns],
        [replace(each, repo=None) for each in RETOLD],
        [replace(each, repo="only/one") for each in RETOLD],
    ],
)
def test_too_little_data_is_refused(reports):
    with pytest.raises(BadData, match="Training needs"):
        train(reports)


@pytest.mark.parametrize("content", [b"", b"not weights", b"PK\x03\x04 cut short"])
def test_a_file_that_is_no_model_is_refused(content, tmp_path):
    (tmp_path / "weights.npz").write_bytes(content)
    with pytest.raises(ValueError, match="ark train"):
        load_model(tmp_path / "weights.npz")
