import pytest

from classifiers.patterns import PATTERNS
from classifiers.training.evaluation import Judged, Rates, Share, compare, measure
from classifiers.training.labelled import Labelled
from classifiers.values import Diagnosis, Finding, Report

LOCK, RETRY = "stale-lock", "unbounded-retry"


def judged(pattern, score, patterns=(), maybe=()):
    findings = (Finding(pattern, "likely" if score > 0.5 else "possible", score),)
    scores = dict.fromkeys(PATTERNS, 0.0) | {pattern: score}
    return Judged(Labelled(Report("t"), patterns, maybe), Diagnosis(findings, scores, score > 0.5))


def test_figures_of_a_small_ranking():
    right = judged(LOCK, 0.9, (LOCK,))
    alarm = judged(LOCK, 0.8)
    wrong_pattern = judged(RETRY, 0.7, (LOCK,))
    missed = judged(RETRY, 0.3, (RETRY,))
    unsure = judged(LOCK, 0.99, maybe=(LOCK,))
    figures = measure([missed, judged(LOCK, 0.1), unsure, wrong_pattern, alarm, right])
    assert (figures.reports, figures.hazards, figures.unsure) == (5, 3, 1)
    assert figures.average_precision == pytest.approx((1 / 1 + 2 / 4) / 3)
    assert figures.right_pattern_first == Share(2, 3)
    assert figures.hazards_reviewed == Share(2, 3)
    assert figures.by_level["likely"] == Rates(Share(1, 3), Share(1, 3))
    assert figures.by_level["possible"] == Rates(Share(2, 5), Share(2, 3))
    assert figures.by_pattern[LOCK, "likely"] == Rates(Share(1, 2), Share(1, 2))
    assert figures.false_alarms == (alarm, wrong_pattern)
    assert figures.misses == (missed,)


def test_a_maybe_pattern_is_neither_right_nor_wrong():
    figures = measure([judged(RETRY, 0.9, (LOCK,), maybe=(RETRY,))])
    assert figures.by_level["likely"].precision == Share(0, 0)
    assert not figures.false_alarms


def test_a_tie_earns_nothing():
    assert measure([judged(LOCK, 0.4, (LOCK,)), judged(LOCK, 0.4)]).average_precision == 0.5


def test_a_share_shows_wilsons_interval():
    assert str(Share(8, 10)) == "0.80 [0.49, 0.94] 8/10"
    assert str(Share(0, 0)) == "-"


def test_scores_are_better_only_beyond_chance_and_without_new_false_alarms():
    plain = [judged(LOCK, 0.1)] * 10
    unsure, sure = ([judged(LOCK, score, (LOCK,))] * 10 for score in (0.3, 0.9))
    assert compare(unsure + plain, sure + plain) == "better"
    assert compare(sure + plain, unsure + plain) == "worse"
    assert compare(unsure + plain, sure[:1] + unsure[1:] + plain) == "unclear"
    assert compare(unsure + plain, [*sure, judged(LOCK, 0.6), *plain[1:]]) == "unclear"
