"""Fine-tunes a pretrained BERT. Only this module needs PyTorch, and only `ark train` runs it."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel, AutoTokenizer, logging

from classifiers.encoder.network import Network
from classifiers.encoder.tokens import Tokenizer
from classifiers.model.descent import Targets
from classifiers.training.labelled import BadData

Batch = NDArray[np.intp]

_BATCH = 24
_RATE, _HEAD_RATE = 7e-5, 2e-3
_WARM_UP_STEPS = 50
_PROBE_BATCHES = 100
_TOKEN_DROPOUT = 0.08
# PyTorch prepares its kernels anew for each shape.
_LENGTH_STEP = 16


class Pretrained:
    def __init__(self, name: str) -> None:
        logging.set_verbosity_error()  # or it reports the pooling layer that is left out
        logging.disable_progress_bar()
        try:
            self._bert = AutoModel.from_pretrained(
                name,
                hidden_dropout_prob=0,
                attention_probs_dropout_prob=0,
                attn_implementation="eager",  # the faster one to train on a CPU
                add_pooling_layer=False,
            )
            ids = AutoTokenizer.from_pretrained(name).get_vocab()
        except (OSError, TypeError, ValueError) as error:
            raise BadData(f"Cannot load {name} as a BERT model: {error}") from None
        if self._bert.config.model_type != "bert":
            raise BadData(f"{name} is not a BERT model.")
        self.tokenizer = Tokenizer(sorted(ids, key=ids.get))

    def tuned(
        self, abstracts: Sequence[list[int]], targets: Targets, epochs: Sequence[Batch]
    ) -> Network:
        """Each of `epochs` names the examples to learn from in it."""
        random = np.random.default_rng(0)
        lengths = np.array([len(tokens) for tokens in abstracts])
        batches = [batch for drawn in epochs for batch in _batches(drawn, lengths, random)]
        bert = deepcopy(self._bert).train()
        # Words that no example holds would fall behind the others.
        bert.embeddings.word_embeddings.weight.requires_grad = False

        def pooled(batch: Batch, dropout: float) -> Any:
            return _pooled(bert, [_thinned(abstracts[index], dropout, random) for index in batch])

        with torch.no_grad():
            probed = torch.cat([pooled(batch, 0) for batch in batches[:_PROBE_BATCHES]]).numpy()
        head = _probe(probed, targets.labels[np.concatenate(batches[:_PROBE_BATCHES])])
        optimizer = torch.optim.AdamW(
            [{"params": bert.parameters()}, {"params": head.parameters(), "lr": _HEAD_RATE}],
            lr=_RATE,
            fused=True,
        )
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
        )
        for batch in batches:
            outputs = head(pooled(batch, _TOKEN_DROPOUT))
            losses = torch.nn.functional.binary_cross_entropy_with_logits(
                outputs[:, :-1] + outputs[:, -1:],
                torch.tensor(targets.labels[batch], dtype=torch.float32),
                torch.tensor(np.minimum(targets.weights[batch], 1)),
                reduction="sum",
            )
            (losses / len(batch)).backward()
            torch.nn.utils.clip_grad_norm_(bert.parameters(), 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        weights = {name: array.numpy() for name, array in bert.state_dict().items()}
        for name, array in head.state_dict().items():
            weights[f"head.{name}"] = (array[:-1] + array[-1]).numpy()
        return Network.from_weights(weights, bert.config.num_attention_heads)


def _batches(drawn: Batch, lengths: Batch, random: np.random.Generator) -> list[Batch]:
    """Examples of about one length go together, so that little is padding."""
    ordered = drawn[np.argsort(lengths[drawn] + random.random(len(drawn)) * _BATCH)]
    batches = np.array_split(ordered, len(drawn) // _BATCH + 1)
    return [batches[index] for index in random.permutation(len(batches))]


def _thinned(tokens: list[int], dropout: float, random: np.random.Generator) -> list[int]:
    kept = (token for token in tokens[1:-1] if random.random() >= dropout)
    return [tokens[0], *kept, tokens[-1]]


def _pooled(bert: Any, rows: Sequence[list[int]]) -> Any:
    width = -(-max(map(len, rows)) // _LENGTH_STEP) * _LENGTH_STEP
    tokens = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    present = torch.arange(width) < torch.tensor([[len(row)] for row in rows])
    with torch.autocast("cpu", torch.bfloat16):
        states = bert(input_ids=tokens, attention_mask=present).last_hidden_state
    return (states.float() * present[..., None]).sum(1) / present.sum(1, keepdim=True)


def _probe(vectors: NDArray[np.float32], labels: NDArray[np.bool_]) -> Any:
    """A head that fits the untuned model, so that the first steps do not tear that apart.

    Its last output ("is it a hazard?") is added to every pattern's.
    """
    head = torch.nn.Linear(vectors.shape[1], labels.shape[1] + 1)
    weight, bias = head.weight.detach().zero_().numpy(), head.bias.detach().zero_().numpy()
    mean = vectors.mean(0)
    spread = (vectors - mean).std()
    for pattern in np.flatnonzero(labels.any(0)):
        fit = LogisticRegression(C=0.003).fit((vectors - mean) / spread, labels[:, pattern])
        weight[pattern] = fit.coef_[0] / spread
        bias[pattern] = fit.intercept_[0] - weight[pattern] @ mean
    return head
