from hypothesis import given
from hypothesis import strategies as st

from classifiers.encoder.scoring import load_encoder
from classifiers.encoder.tokens import MAX_TOKENS
from classifiers.text.passages import read
from classifiers.values import Report


def abstract(title, body=""):
    tokenizer = load_encoder().tokenizer
    return [tokenizer.pieces[token] for token in tokenizer.abstract(read(Report(title, body)))]


def test_identifiers_fall_into_words_and_ids_and_markup_are_left_out():
    told = abstract("`lockFile` **stays**", "Job 3fa9c01d77e2 failed at https://example.com/a")
    assert " ".join(told) == "[CLS] lock file stays [SEP] job failed at [SEP]"


def test_an_unknown_word_is_spelled_in_pieces():
    pieces = abstract("glarbed")[1:-2]
    assert len(pieces) > 1
    assert "".join(pieces).replace("##", "") == "glarbed"


def test_a_symptom_at_the_end_of_a_long_report_is_kept():
    filler = "\n\n".join(f"Folder {n} holds the slides of the sales team." for n in range(200))
    told = abstract("Exports", f"{filler}\n\nAfter a crash the job stays in running forever.")
    assert len(told) == MAX_TOKENS
    assert " ".join(told).endswith("the job stays in running forever . [SEP]")


@given(st.text(), st.text())
def test_any_text_fits_the_encoder(title, body):
    assert 2 < len(abstract(f"Error {title}", body * 20)) <= MAX_TOKENS
