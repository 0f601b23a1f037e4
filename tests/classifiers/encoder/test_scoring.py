import numpy as np
import pytest

from classifiers.diagnosis import diagnose
from classifiers.encoder.scoring import joined, load_encoder
from classifiers.model.scoring import load_model
from classifiers.values import Report

ENCODER_ALONE = np.array([0, 1, 0], np.float32)
BY_TEXT = np.array([0.9, 0.6, 0.01], np.float32)


def log_odds(*chances):
    return np.log(np.array(chances, np.float32) / (1 - np.array(chances, np.float32)))


@pytest.mark.parametrize(
    ("by_encoder", "expected"),
    [
        ((0.95, 0.001, 0.001), (0.95, 0.6, 0.01)),
        ((0.09, 0.001, 0.001), (0.09, 0.06, 0.001)),
        ((0.09, 0.001, 0.8), (0.09, 0.06, 0.8)),
    ],
)
def test_a_second_fault_is_lowered_no_more_than_the_first(by_encoder, expected):
    scores = joined(BY_TEXT, log_odds(*by_encoder), ENCODER_ALONE)
    assert scores == pytest.approx(expected, abs=1e-4)


def test_a_symptom_told_in_chinese_under_an_english_issue_is_not_overruled():
    report = Report(
        "Problem after upgrade",
        "See the details below. I am using the latest version on Ubuntu.",
        ("进程被强制结束后锁文件还在。之后每次启动都提示已有实例在运行。手动删除锁文件才能启动。",),
    )
    diagnosis = diagnose(report)
    assert diagnosis == diagnose(report, load_model())
    assert diagnosis.findings[0].pattern == "stale-lock"


def test_an_encoder_for_another_number_of_patterns_is_refused(tmp_path):
    np.savez(tmp_path / "old.npz", **{"head.bias": np.zeros(3)})
    with pytest.raises(ValueError, match="ark train --encoder"):
        load_encoder(tmp_path / "old.npz")
