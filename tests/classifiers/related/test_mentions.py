import pytest

from classifiers.related.mentions import mentioned_numbers, mentions_url
from classifiers.values import Report


@pytest.mark.parametrize("text", ["(#12)", "Issue 12.", "github.com/a/b/pull/12", "SHOP-12"])
def test_ways_to_mention_a_number(text):
    assert mentioned_numbers(Report("", comments=(text,))) == {12}


@pytest.mark.parametrize("text", ["other/repo#12", "UTF-16", "#12 0x4005d0 in main", "12 rows"])
def test_numbers_that_are_no_mention(text):
    assert mentioned_numbers(Report("", text)) == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [("A/B#12", True), ("https://redirect.github.com/a/b/pull/12", True), ("a/b#123", False)],
)
def test_ways_to_mention_a_url(text, expected):
    assert mentions_url(Report("", text), "https://github.com/a/b/issues/12") is expected
