import pytest

from classifiers.model.words import words_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("retries", "Retrying"),
        ("released", "release"),
        ("stopped", "stop"),
        ("wasn’t sent", "is not sending"),
        ("can't", "cannot"),
        ("the sessionId", "SESSION_ID"),
        ("17 times", "4,000 times"),
        ("see https://example.com/stale-lock", "see"),
    ],
)
def test_spellings_of_one_thing_meet(one, other):
    assert words_of(one) == words_of(other)


def test_a_state_is_not_its_verb():
    assert words_of("running") != words_of("runs")


def test_chinese_goes_by_the_character():
    assert words_of("锁pid残留") == ["锁", "pid", "残", "留"]
