"""BERT's forward pass, on weights kept as bytes.

ONNX Runtime would do this faster, but its official builds send telemetry, and ARK works offline.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from classifiers.model.vectors import Floats


@dataclass(frozen=True, slots=True)
class Network:
    arrays: Mapping[str, NDArray[Any]]  # by their names in Hugging Face's BertModel, and "head"

    @classmethod
    def from_weights(cls, weights: Mapping[str, Floats], heads: int) -> Self:
        """Rounds each row of a matrix to whole multiples of its own scale."""
        arrays: dict[str, NDArray[Any]] = {"heads": np.array(heads)}
        for name, array in weights.items():
            if array.ndim == 1:
                arrays[name] = array
                continue
            # Word vectors are half of the file, and bear coarser steps.
            steps = 15 if "word_embeddings" in name else 63
            scale = np.maximum(np.abs(array).max(1), 1e-9) / np.float32(steps)
            arrays[name] = np.round(array / scale[:, None]).astype(np.int8)
            arrays[name.replace(".weight", ".scale")] = scale
        return cls(arrays)

    def log_odds(self, tokens: Sequence[int]) -> Floats:
        """Of each pattern."""
        states = self._normed(
            "embeddings.LayerNorm",
            self._rows("embeddings.word_embeddings", tokens)
            + self._rows("embeddings.position_embeddings", range(len(tokens)))
            + self._rows("embeddings.token_type_embeddings", [0]),
        )
        depth = 0
        while f"{(layer := f'encoder.layer.{depth}')}.output.dense.weight" in self.arrays:
            attended = self._dense(f"{layer}.attention.output.dense", self._attend(layer, states))
            states = self._normed(f"{layer}.attention.output.LayerNorm", states + attended)
            inner = _gelu(self._dense(f"{layer}.intermediate.dense", states))
            states += self._dense(f"{layer}.output.dense", inner)
            states = self._normed(f"{layer}.output.LayerNorm", states)
            depth += 1
        return self._dense("head", states.mean(0))

    def _attend(self, layer: str, states: Floats) -> Floats:
        queries, keys, values = (
            self._dense(f"{layer}.attention.self.{part}", states)
            .reshape(len(states), int(self.arrays["heads"]), -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = queries * np.float32(queries.shape[2] ** -0.5) @ keys.swapaxes(1, 2)
        shares = np.exp(scores - scores.max(2, keepdims=True))
        mixed = shares @ values / shares.sum(2, keepdims=True)
        return np.asarray(mixed.swapaxes(0, 1).reshape(states.shape))

    def _rows(self, name: str, rows: Sequence[int]) -> Floats:
        matrix, scale = self.arrays[f"{name}.weight"], self.arrays[f"{name}.scale"]
        return np.asarray(matrix.take(rows, 0) * scale.take(rows)[:, None])

    def _dense(self, name: str, inputs: Floats) -> Floats:
        product = inputs @ self.arrays[f"{name}.weight"].astype(np.float32).T
        return np.asarray(product * self.arrays[f"{name}.scale"] + self.arrays[f"{name}.bias"])

    def _normed(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(1, keepdims=True)
        unit = centred / np.sqrt((centred * centred).mean(1, keepdims=True) + np.float32(1e-12))
        return np.asarray(unit * self.arrays[f"{name}.weight"] + self.arrays[f"{name}.bias"])


def _gelu(x: Floats) -> Floats:
    """The usual approximation, which is within 0.001."""
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))), np.float32)
