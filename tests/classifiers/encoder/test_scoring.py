import numpy as np
import pytest

from classifiers.encoder.scoring import joined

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
