from classifiers.corrections import (
    Ruling,
    follow_precedents,
    ignore_patterns,
    match_signatures,
    obey_ruling,
)
from classifiers.patterns import PATTERNS
from classifiers.text.document import read
from classifiers.values import Diagnosis, Evidence, Finding, Log, Precedent, Report

QUOTE = Evidence("body", "lock held by pid 9")
FOUND = Diagnosis(
    (Finding("stale-lock", "likely", 0.8, (QUOTE,)),),
    dict.fromkeys(PATTERNS, 0.0) | {"stale-lock": 0.8},
)


def test_a_confirmed_precedent_is_inherited_and_named():
    inherited = follow_precedents(FOUND, [Precedent(3, "confirmed", ("latched-guard",), QUOTE)])
    assert inherited.patterns("likely") == ("latched-guard", "stale-lock")
    assert (inherited.findings[0].basis, inherited.findings[0].precedent) == ("precedent", 3)
    assert inherited.scores["latched-guard"] == inherited.findings[0].confidence


def test_a_dismissal_holds_its_pattern_back_even_against_a_confirmation():
    precedents = [Precedent(3, v, ("stale-lock",), QUOTE) for v in ("confirmed", "dismissed")]
    held = follow_precedents(FOUND, precedents)
    assert (held.patterns("likely"), held.patterns("possible")) == ((), ("stale-lock",))


def test_a_signature_is_plain_text_in_any_case_and_is_quoted_with_its_line():
    log = Log("app.log", "İİİ started\nfatal: Wedge(a.*) hit\nbye")
    signatures = {"wedge(a.*)": "latched-guard", "wedge.a": "poison-message"}
    matched = match_signatures(FOUND, read(Report("t", logs=(log,))), signatures)
    assert matched.patterns("likely") == ("latched-guard", "stale-lock")
    assert matched.findings[0].evidence == (Evidence("app.log", "fatal: Wedge(a.*) hit", line=2),)


def test_ignored_patterns_are_dropped():
    assert ignore_patterns(FOUND, ["stale-lock"]).findings == ()


def test_a_ruling_replaces_the_findings_and_keeps_their_evidence():
    ruled = obey_ruling(FOUND, Ruling("confirmed", ("stale-handle", "stale-lock")))
    assert [(f.pattern, f.evidence) for f in ruled.findings] == [
        ("stale-handle", ()),
        ("stale-lock", (QUOTE,)),
    ]
    assert ruled.decided_by == "maintainer"
    assert obey_ruling(FOUND, Ruling("dismissed", ("stale-lock",))).findings == ()
