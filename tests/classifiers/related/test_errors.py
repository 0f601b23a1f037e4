import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.related.errors import frame_of
from classifiers.text.document import read
from classifiers.values import Report
from tests.classifiers.related.examples import clues

MESSAGE = "ledger claim changed before adoption"


def errors(body):
    return clues(Report("", body)).errors


@pytest.mark.parametrize(
    "body",
    [
        f"Error: {MESSAGE}",
        f"It fails with `{MESSAGE}` each time.",
        f'The log says "{MESSAGE}".',
        f"Each call fails with: {MESSAGE}",
        f"I get this error:\n\n{MESSAGE}",
        f"I get this error:\n```\n{MESSAGE}\n```",
        f"2026-03-04T10:11:12Z ERROR [worker-3] {MESSAGE} id=81f3",
        f"\x1b[31mERROR\x1b[0m {MESSAGE}\r\n",
        f'{{"level":"error","msg":"{MESSAGE}","job":12}}',
        f'time=10:11:12 level=error msg="{MESSAGE}" job=12',
        f"java.io.IOException: {MESSAGE}: /var/spool/7",
    ],
)
def test_one_message_has_one_key_however_it_is_wrapped(body):
    assert MESSAGE in [error.words for error in errors(body)]


def test_an_error_type_of_the_project_counts_and_a_common_one_does_not():
    found = errors("We see a MissingLedgerClaimError and then a NullPointerException.")

    assert [error.words for error in found] == ["MissingLedgerClaimError"]


def test_plain_prose_has_no_error():
    assert errors("The export fails for some customers, and I cannot tell why.") == ()


@pytest.mark.parametrize(
    ("line", "frame"),
    [
        ("\tat org.shop.Cart.add(Cart.java:12)", "org.shop.Cart.add"),
        ("    at async Cart.add (/srv/cart.js:1:2)", "Cart.add"),
        ('  File "/srv/cart.py", line 3, in add', "add"),
        ("shop.(*Cart).Add(0xc000010000)", "shop.(*Cart).Add"),
        ("  4: shop::cart::add", "shop::cart::add"),
    ],
)
def test_stack_frames(line, frame):
    assert frame_of(line.strip()) == frame


pieces = st.sampled_from(["ERROR ", MESSAGE, ": ", "`", '"', "\n", "[a] ", "12 "]) | st.text()


@given(st.lists(pieces).map("".join))
def test_a_quote_stands_word_for_word_in_its_source(body):
    assert all(error.quote in read(Report("", body)).body for error in errors(body))
