import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from templates.escaping import code, prose
from tests.templates.rendered import Rendered


@given(st.lists(st.text(string.punctuation + "ab1锁", min_size=1, max_size=3), min_size=1))
def test_code_shows_a_line_word_for_word(words):
    line = " ".join(words)

    if "-->" not in line:
        assert Rendered(code(line, 1000)).text(inside="code").strip() == line


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("held\r\n  by\tpid 9", "`held by pid 9`"),
        ("\x1b[1;31mERROR\x1b[0m", "`ERROR`"),
        ("a\u202eb\x07", "`ab\ufffd`"),
        ("<!-- x -->", "`<! -- x -- >`"),
        (" ", "`…`"),
        ("x" * 101, f"`{'x' * 99}…`"),
        ("x" + " " * 25_000_000 + "y", "`x…`"),
    ],
    ids=["spaces", "colour", "controls", "comment", "blank", "long", "huge"],
)
def test_code_is_one_short_visible_line(text, expected):
    assert code(text) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Agent won't start (again) - since 2.4.1?", "Agent won't start (again) - since 2.4.1?"),
        ("重启后，锁没有释放", "重启后，锁没有释放"),
        ("Ask @octocat #12 about max_size", "Ask `@octocat #12` about `max_size`"),
        ("Hangs in `harbor prune all`, twice", "Hangs in `harbor prune all`, twice"),
    ],
)
def test_prose_keeps_ordinary_words_as_they_are(title, expected):
    assert prose(title) == expected
