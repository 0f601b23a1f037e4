"""With a tiny, untrained BERT made here, so that nothing is downloaded."""

import re
from collections import Counter
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pytest

from classifiers.encoder.network import Network
from classifiers.encoder.scoring import load_encoder
from classifiers.text.passages import read
from classifiers.training.fitting import train
from classifiers.training.labelled import BadData, read_labelled

torch = pytest.importorskip("torch", reason='needs pip install -e ".[train]"')
transformers = pytest.importorskip("transformers", reason='needs pip install -e ".[train]"')

from classifiers.training.encoder_fitting import train_encoder  # noqa: E402

RETOLD = read_labelled(Path(__file__).parents[3] / "data" / "retold.jsonl")


def tiny_bert(words, **settings):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=words, num_hidden_layers=2, **sizes, **settings)
    return transformers.BertModel(config, add_pooling_layer=False).eval()


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    counts = Counter(re.findall("[a-z]{2,}", " ".join(each.report.body for each in RETOLD)))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *ascii_lowercase]
    pieces += [word for word, _ in counts.most_common(1000)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    tiny_bert(len(pieces)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def trained():
    return train(RETOLD)


@pytest.fixture(scope="module")
def tuned(trained, pretrained):
    return train_encoder(trained, pretrained)


def test_the_network_computes_what_pytorch_does():
    bert, head = tiny_bert(50, initializer_range=0.2), torch.nn.Linear(32, 8)
    weights = bert.state_dict() | head.state_dict(prefix="head.")
    network = Network.from_weights({name: array.numpy() for name, array in weights.items()}, 2)
    tokens = [2, 7, 31, 7, 49, 12, 3]
    expected = head(bert(torch.tensor([tokens])).last_hidden_state.mean(1))[0].detach().numpy()
    assert np.ptp(expected) > 0.5
    assert network.log_odds(tokens) == pytest.approx(expected, abs=0.03)


def test_the_saved_encoder_tells_its_examples_apart(tuned, tmp_path):
    tuned.encoder.save(tmp_path / "encoder.npz")
    encoder = load_encoder(tmp_path / "encoder.npz")
    log_odds = np.array(
        [encoder.network.log_odds(encoder.tokenizer.abstract(read(e.report))) for e in RETOLD]
    )
    locks = np.array(["stale-lock" in each.patterns for each in RETOLD])
    column = list(tuned.held_out[0].diagnosis.scores).index("stale-lock")
    assert np.median(log_odds[locks, column]) > np.quantile(log_odds[~locks, column], 0.75)


def test_figures_with_and_without_it_are_of_the_same_held_out_reports(tuned):
    assert 0 < len(tuned.held_out) < len(RETOLD) / 2
    assert [one.labelled for one in tuned.held_out] == [one.labelled for one in tuned.without]
    assert tuned.held_out != tuned.without


def test_training_again_gives_the_same_file(trained, pretrained, tuned, tmp_path):
    tuned.encoder.save(tmp_path / "one")
    train_encoder(trained, pretrained).encoder.save(tmp_path / "other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()


def test_a_folder_without_a_model_is_refused(trained, tmp_path):
    with pytest.raises(BadData, match="Cannot load"):
        train_encoder(trained, str(tmp_path))
