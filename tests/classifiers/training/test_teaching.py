from pathlib import Path

import pytest

from classifiers.diagnosis import diagnose
from classifiers.model.scoring import load_model
from classifiers.patterns import PATTERNS
from classifiers.training.evaluation import compare
from classifiers.training.labelled import BadData, Labelled, read_labelled, shipped_examples
from classifiers.training.teaching import teach
from classifiers.values import Report

EXAMPLES = shipped_examples()[::25]
UNSEEN = read_labelled(Path(__file__).parents[1] / "plain-reports.jsonl")
PLACES = ("east", "west", "north", "south", "staging", "canary", "edge", "lab", "backup", "demo")
VERDICTS = [
    Labelled(Report(title.format(place), f"Seen in {place}."), patterns, repo="acme/api")
    for place in PLACES
    for title, patterns in (
        ("The flumox in {} is glarbed", ("stale-lock",)),
        ("Glarbed flumox again in {}", ("stale-lock",)),
        ("The wibble job in {} stays in running forever after a crash", ()),
        ("Wrong colour in {}", ()),
    )
]


@pytest.fixture(scope="module")
def taught():
    return teach(load_model(), VERDICTS, EXAMPLES)


def test_a_teams_verdicts_teach_its_own_words_and_its_own_false_alarms(taught):
    jargon = Report("Another flumox is glarbed")
    dismissed = Report("The wibble job in prod stays in running forever after a crash")
    assert not diagnose(jargon).findings
    assert diagnose(jargon, taught.model).findings[0].pattern == "stale-lock"
    assert diagnose(dismissed).patterns("likely")
    assert not diagnose(dismissed, taught.model).patterns("likely")
    assert compare(taught.before, taught.after) == "better"


def test_what_the_shipped_weights_know_is_kept(taught):
    others = [each for each in UNSEEN if "orphaned-status" not in each.patterns]
    for each in others:
        before, after = diagnose(each.report), diagnose(each.report, taught.model)
        assert after.scores == pytest.approx(before.scores, abs=0.1)


def test_labels_that_say_nothing_of_other_reports_are_no_gain():
    labels = [(pattern,) for pattern in PATTERNS][:5] + [()] * 5
    noise = [Labelled(Report(place), label) for place, label in zip(PLACES, labels, strict=True)]
    taught = teach(load_model(), noise, EXAMPLES[:50])
    assert compare(taught.before, taught.after) != "better"


def test_too_few_reports_are_refused():
    with pytest.raises(BadData, match="have 2 and 2"):
        teach(load_model(), VERDICTS[:4] * 9, EXAMPLES)
