"""The fine-tuned encoder, and the file that holds it."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from classifiers.encoder.network import Network
from classifiers.encoder.tokens import Tokenizer
from classifiers.model.scoring import Thresholds, calibrated
from classifiers.model.vectors import Floats
from classifiers.text.passages import Passage, holds_chinese, language_of
from classifiers.values import Report

SHIPPED_ENCODER = Path(__file__).with_name("encoder.npz")

# The encoder takes forty times as long as the text model, and below this score changes little.
_FLOOR = 0.03
_CERTAIN = 1e-6


@dataclass(frozen=True, slots=True)
class Encoder:
    tokenizer: Tokenizer
    network: Network
    calibration: Floats  # a weight for each of `opinions`, then a constant
    thresholds: Thresholds

    def rescore(self, passages: Sequence[Passage], by_text_model: Floats) -> Floats:
        """Each pattern's probability, once the encoder has had its say."""
        log_odds = self.network.log_odds(self.tokenizer.abstract(passages))
        return joined(by_text_model, log_odds, self.calibration)

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                allow_pickle=False,
                pieces=np.frombuffer("\n".join(self.tokenizer.pieces).encode(), np.uint8),
                calibration=self.calibration,
                thresholds=astuple(self.thresholds),
                **self.network.arrays,
            )


def worth_encoding(
    report: Report, passages: Sequence[Passage], by_text_model: Floats, strengths: Floats
) -> bool:
    """The encoder knows only English, and would overrule a symptom that it cannot read."""
    if not passages or by_text_model.max() < _FLOOR:
        return False
    symptom = passages[int(strengths[:, by_text_model.argmax()].argmax())]
    return not holds_chinese(symptom.text) and language_of(report) == "en"


def opinions(by_text_model: Floats, log_odds: Floats) -> Floats:
    chance = np.clip(by_text_model, _CERTAIN, 1 - _CERTAIN)
    return np.stack([np.log(chance / (1 - chance)), log_odds], -1)


def joined(by_text_model: Floats, log_odds: Floats, calibration: Floats) -> Floats:
    """The encoder tends to name one fault, so it may lower a second no more than the first."""
    both = calibrated(opinions(by_text_model, log_odds), calibration)
    first = by_text_model.argmax()
    kept = min(both[first] / by_text_model[first], np.float32(1))
    return np.maximum(both, by_text_model * kept)


@cache
def load_encoder(path: Path = SHIPPED_ENCODER) -> Encoder:
    with np.load(path) as stored:
        arrays = dict(stored)
    tokenizer = Tokenizer(arrays.pop("pieces").tobytes().decode().split("\n"))
    calibration, thresholds = arrays.pop("calibration"), arrays.pop("thresholds").tolist()
    return Encoder(tokenizer, Network(arrays), calibration, Thresholds(*thresholds))
