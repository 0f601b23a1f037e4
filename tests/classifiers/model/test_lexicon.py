import re
import tomllib
from importlib.resources import files
from itertools import compress

import numpy as np
import pytest

from classifiers.model.lexicon import load_lexicon
from classifiers.model.words import words_of
from classifiers.patterns import DEFINITIONS, PATTERNS


def stated(sentence):
    lexicon = load_lexicon()
    concepts = np.zeros((1, len(lexicon.concepts)), bool)
    concepts[0, lexicon.matcher.find(words_of(sentence))] = True
    said = lexicon.signatures.of_kind("says")[lexicon.signatures.completed_by(concepts)[0]]
    return set(compress(PATTERNS, said.any(0)))


@pytest.mark.parametrize(
    ("sentence", "patterns"),
    [
        ("The lock is not released after a crash", {"stale-lock"}),
        ("崩溃后锁没有释放", {"stale-lock"}),
        ("A retry sends the email twice", {"duplicate-effect"}),
        ("After a retry the message is displayed twice", set()),
        ("A stale package-lock crashes the build", set()),
        ("The reply is marked as sent but never delivered", {"lost-work"}),
        ("The consumer stops processing although the pod is still running", {"stalled-worker"}),
        ("Child processes keep running after I quit", {"orphan-process"}),
        ("An orphaned tool call leaves the session unusable", {"poisoned-state"}),
        ("There is no retry storm", set()),
    ],
)
def test_signatures(sentence, patterns):
    assert stated(sentence) == patterns


def test_each_concept_is_defined_once_and_from_earlier_ones():
    common = tomllib.loads((files("classifiers.model") / "concepts.toml").read_text("utf-8"))
    sources = [file.get("concepts", {}) for file in (common, *DEFINITIONS.values())]
    phrases = {name: text for source in sources for name, text in source.items()}
    assert len(phrases) == sum(map(len, sources))
    position = load_lexicon().concepts.index
    for name, text in phrases.items():
        for used in re.findall(r"@([\w-]+)", text):
            assert position(used) < position(name), f"{name} uses {used}"
