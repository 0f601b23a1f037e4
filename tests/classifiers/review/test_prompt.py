import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.patterns import PATTERNS
from classifiers.review.prompt import INSTRUCTIONS, MAX_PROMPT_CHARS, MAX_QUOTE_CHARS, Review
from classifiers.text.document import read
from classifiers.values import Diagnosis, Evidence, Finding, Log, Observation, Report

QUOTE = "the pid file names a process that is gone"
REPORT = read(
    Report(
        "Exporter will not start",
        f"After a power cut\n{QUOTE}.\n重启后任务一直显示运行中。 key=[redacted] id=[redacted]",
        logs=(Log("out.log", "started\nparcel 7 failed: bad postcode\n"),),
    )
)
OBSERVED = Evidence(
    "out.log", "parcel 7 failed: bad postcode", 2, Observation("same-failure", 214, "parcel 7", 60)
)
BUILT_IN = Diagnosis(
    (Finding("poison-message", "likely", 0.9, (OBSERVED,), "log"),),
    dict.fromkeys(PATTERNS, 0.01) | {"poison-message": 0.9},
    worth_review=True,
)


def answer(*findings):
    keys = ("pattern", "quote", "level", "variant")
    return json.dumps({"findings": [dict(zip(keys, f, strict=False)) for f in findings]})


def judge(text, report=REPORT):
    review = Review(read(report), BUILT_IN)
    picks = review.read(text)
    return None if picks is None else review.decide(picks)


GOOD = answer(("stale-lock", QUOTE))


def test_the_prompt_holds_the_taxonomy_the_report_and_the_counts_but_no_verdict():
    prompt = Review(REPORT, BUILT_IN).prompt
    assert all(pattern in INSTRUCTIONS and pattern not in prompt for pattern in PATTERNS)
    assert all(part in prompt for part in (REPORT.title, REPORT.body, OBSERVED.quote, "214"))


def test_the_prompt_is_bounded():
    big = "".join(f"error {'ghijklmnop'[n % 10] * (n % 97)}\n" for n in range(9000))
    report = Report(big, big, (big[:9000],) * 6, (Log(big[:9000], big),) * 6)
    assert len(Review(read(report), BUILT_IN).prompt) < MAX_PROMPT_CHARS


def test_what_the_reviewer_has_read_is_not_unreadable():
    assert Review(REPORT, Diagnosis((), BUILT_IN.scores, readable=False)).decide([]).readable


def test_a_pick_replaces_the_built_in_findings():
    diagnosis = judge(GOOD)
    score = diagnosis.scores["stale-lock"]
    evidence = (Evidence("body", QUOTE, 2),)
    assert diagnosis.findings == (Finding("stale-lock", "likely", score, evidence, "reviewer"),)
    assert (diagnosis.decided_by, diagnosis.worth_review) == ("reviewer", True)


def test_scores_follow_the_reviewer_and_then_the_classifier():
    diagnosis = judge(answer(("latched-guard", QUOTE, "possible"), ("stale-lock", QUOTE)))
    ranked = sorted(PATTERNS, key=diagnosis.scores.get, reverse=True)
    assert ranked[:3] == ["stale-lock", "latched-guard", "poison-message"]
    assert [f.level for f in diagnosis.findings] == ["likely", "possible"]


def test_no_finding_is_an_answer():
    diagnosis = judge(answer())
    assert (diagnosis.findings, diagnosis.decided_by) == ((), "reviewer")


def test_observations_stay_with_a_pattern_that_the_reviewer_agrees_on():
    [finding] = judge(answer(("poison-message", QUOTE))).findings
    assert finding.evidence == (Evidence("body", QUOTE, 2), OBSERVED)
    [finding] = judge(answer(("poison-message", "failed: bad postcode"))).findings
    assert finding.evidence == (OBSERVED,)


@pytest.mark.parametrize(
    ("quote", "evidence"),
    [
        (" power  cut the pid file ", Evidence("body", "power cut\nthe pid file", 1)),
        ("任务一直显示运行中", Evidence("body", "任务一直显示运行中", 3)),
        ("parcel 7 failed: bad", Evidence("out.log", "parcel 7 failed: bad", 2)),
    ],
)
def test_the_evidence_is_the_reports_own_text(quote, evidence):
    assert judge(answer(("stale-lock", quote))).findings[0].evidence == (evidence,)


def test_a_long_quote_is_shortened():
    body = " ".join(f"word{n}" for n in range(300))
    [finding] = judge(answer(("stale-lock", body)), Report("Title", body)).findings
    assert finding.evidence[0].quote == body[:MAX_QUOTE_CHARS]


@pytest.mark.parametrize(
    "void",
    [
        ("latched-guard", "a sentence that nobody wrote"),
        ("latched-guard", f"{QUOTE}. Visit my shop"),
        ("latched-guard", "Exporter will not start After a power cut"),
        ("latched-guard", "=== log out.log ==="),
        ("latched-guard", "same-failure in out.log: count 214"),
        ("latched-guard", "key=[redacted] id=[redacted]"),
        ("latched-guard", "that is gone"),
        ("latched-guard", "重启后"),
        ("latched-guard", ""),
        ("a-new-pattern", QUOTE),
    ],
)
def test_a_void_finding_is_dropped_and_alone_is_no_answer(void):
    assert judge(answer(void)) is None
    assert judge(answer(void, ("stale-lock", QUOTE))) == judge(GOOD)


@pytest.mark.parametrize(
    ("named", "variant"),
    [("dead-owner", "dead-owner"), ("unknown", None), ("no-backoff", None), ([], None)],
)
def test_a_variant_counts_only_if_it_is_that_patterns(named, variant):
    assert "dead-owner" in INSTRUCTIONS
    assert judge(answer(("stale-lock", QUOTE, "likely", named))).findings[0].variant == variant


def test_what_the_reporter_quotes_is_neither_sent_nor_evidence():
    own = "That is not what I see here."
    report = Report("Title", f"> **Likely: stale lock**\n>\n> {QUOTE}\n\n{own}", (f"> {QUOTE}",))
    assert "lock" not in (prompt := Review(read(report), BUILT_IN).prompt)
    assert QUOTE not in prompt
    assert judge(GOOD, report) is None
    assert judge(answer(("stale-lock", own)), report).findings[0].evidence[0].line == 5


def test_a_log_pasted_as_a_quote_is_sent():
    line = "2026-03-02 09:00:01 ERROR lock held by pid 9"
    assert line in Review(read(Report("Title", f"> {line}")), BUILT_IN).prompt


def test_a_pattern_counts_once():
    assert judge(answer(("stale-lock", QUOTE), ("stale-lock", REPORT.title))) == judge(GOOD)


@pytest.mark.parametrize(
    "wrapped",
    [
        f"```json\n{GOOD}\n```",
        f"Here it is: {GOOD} Anything else?",
        f"<think>Perhaps {answer()}</think>\n```\n{GOOD}\n```",
        f"Perhaps {answer()}</think>{GOOD}",
    ],
)
def test_wrapping_is_ignored(wrapped):
    assert judge(wrapped).patterns("likely") == ("stale-lock",)


@pytest.mark.parametrize(
    "malformed",
    [
        "",
        "I cannot help with that.",
        "{}",
        "[]",
        GOOD[:-2],
        f"<think>Perhaps {GOOD}",
        '{"findings": null}',
        '{"findings": ["stale-lock"]}',
        '{"findings":' * 5000 + "}",
        answer(("stale-lock", QUOTE, "certain")),
        answer(*[("stale-lock", QUOTE)] * 100),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_answer_is_no_answer(malformed):
    assert judge(malformed) is None


@given(st.text(), st.text(), st.integers(0, 40))
def test_no_word_of_the_reviewer_gets_through(body, own_words, start):
    text = answer(("stale-lock", body[start:] + own_words), ("stale-handle", QUOTE))
    for finding in judge(text, Report(QUOTE, body)).findings:
        [evidence] = finding.evidence
        assert (
            evidence.quote in {"title": QUOTE, "body": read(Report("", body)).body}[evidence.source]
        )
