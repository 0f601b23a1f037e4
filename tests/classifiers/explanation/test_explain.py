import json
from pathlib import Path

import pytest

from classifiers.explanation import explain
from classifiers.explanation.cues import Sentences, cues_of, shared_cues
from classifiers.explanation.variants import variants_of
from classifiers.patterns import PATTERNS
from classifiers.text.document import read
from classifiers.values import Diagnosis, Evidence, Finding, Observation, Report

REFERENCE = {
    case["number"]: case
    for line in (Path(__file__).parents[3] / "data/reference-cases.jsonl").open(encoding="utf-8")
    for case in [json.loads(line)]
}


def explained(body, *patterns, title="It broke", **fields):
    findings = tuple(Finding(pattern, "likely", 0.9, **fields) for pattern in patterns)
    return explain(read(Report(title, body)), Diagnosis(findings, {})).findings


def reference(number):
    case = REFERENCE[number]
    return explained(case["body"], *case["patterns"], title=case["title"])


def steps(finding):
    return {step.role: step.evidence.quote for step in finding.chain}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_every_cue_compiles_and_none_matches_an_empty_sentence(pattern):
    chain = shared_cues()["chain"] | cues_of(pattern).get("chain", {})
    cues = [cue for role in ("trigger", "leftover", "blocked", "symptom") for cue in chain[role]]
    for variant in variants_of(pattern).values():
        cues += [*variant.shows, *variant.hints, *variant.against]

    for part in {part.removeprefix("!") for cue in cues for part in cue.split(" & ")}:
        assert not Sentences([""]).matching(part), part
    assert set(cues_of(pattern).get("feeds", ())) <= set(PATTERNS)


@pytest.mark.parametrize(
    ("number", "variants"),
    [
        (113434, ["same-id-retired", "full-rescan"]),
        (114234, ["reused-pid"]),
        (114255, ["owner-died", "blocks-queue"]),
        (115326, ["never-rechecked"]),
    ],
)
def test_a_reference_case_gets_its_variants_and_no_quote_twice(number, variants):
    findings = reference(number)

    assert [finding.variant for finding in findings] == variants
    quotes = [step.evidence for finding in findings for step in finding.chain]
    assert all(one.quote in REFERENCE[number][one.source] for one in quotes)
    assert sum(one.quote in other.quote for one in quotes for other in quotes) == len(quotes) > 0


def test_one_fault_feeds_another_or_only_meets_it():
    status, message = reference(114255)
    handle, poll = reference(113434)

    assert (status.caused_by, message.caused_by) == (None, "orphaned-status")
    assert (handle.caused_by, poll.caused_by) == (None, None)
    assert (handle.independent_of, message.independent_of) == (("overlapping-poll",), ())


def test_a_weak_third_finding_does_not_hide_that_two_faults_only_met():
    case = REFERENCE[113434]
    findings = [Finding(pattern, "likely", 0.9) for pattern in case["patterns"]]
    diagnosis = Diagnosis((*findings, Finding("stalled-worker", "possible", 0.1)), {})

    handle, _, worker = explain(read(Report(case["title"], case["body"])), diagnosis).findings

    assert (handle.independent_of, worker.independent_of) == (("overlapping-poll",), ())


def test_a_possible_finding_is_not_called_the_cause_of_a_likely_one():
    case = REFERENCE[114255]
    findings = Finding("poison-message", "likely", 0.9), Finding("orphaned-status", "possible", 0.1)

    diagnosis = explain(read(Report(case["title"], case["body"])), Diagnosis(findings, {}))

    assert diagnosis.findings[0].caused_by is None


def test_two_findings_that_the_report_does_not_join_are_neither():
    body = "The job stays in running. The spool retries the same message for ever."

    findings = explained(body, "orphaned-status", "poison-message")

    assert not any(finding.caused_by or finding.independent_of for finding in findings)


@pytest.mark.parametrize(
    ("pattern", "body", "variant"),
    [
        ("unbounded-retry", "It retries on HTTP 413 with no backoff.", "permanent-error"),
        ("unbounded-retry", "While the broker is down it retries with no backoff.", "no-backoff"),
        ("stale-lock", "The worker crashed, and its lock is still there.", "dead-owner"),
        ("stale-lock", "It crashed, the owner is dead, and its PID was reused.", "reused-pid"),
        ("stale-lock", "I don't think that it crashed. The lock is still there.", None),
        ("stale-lock", "断电以后锁文件还在，服务起不来。", "dead-owner"),
        ("duplicate-effect", "Every reply is sent twice.", None),
        ("stalled-worker", "The call has no timeout. The poller thread exited.", None),
        ("a-teams-own", "The worker crashed.", None),
    ],
)
def test_a_variant_is_named_only_where_the_report_shows_one(pattern, body, variant):
    assert explained(body, pattern)[0].variant == variant


def test_flat_gaps_in_a_log_bring_no_backoff_advice_for_a_refused_request():
    evidence = (Evidence("a.log", "retrying", 1, Observation("flat-retries", 90)),)

    (finding,) = explained("Each try gets HTTP 413.", "unbounded-retry", evidence=evidence)

    assert finding.variant != "no-backoff"


@pytest.mark.parametrize(("named", "kept"), [("reused-pid", "reused-pid"), ("x", "dead-owner")])
def test_a_variant_that_is_already_named_stays_if_it_exists(named, kept):
    assert explained("The worker crashed.", "stale-lock", variant=named)[0].variant == kept


def test_what_a_log_shows_outweighs_the_text_and_enters_the_chain():
    evidence = (
        Evidence("a.log", "held by pid 9", 7, Observation("own-pid", 3, "9", pid=9)),
        Evidence("a.log", "starting", 5, is_trigger=True),
    )

    (finding,) = explained("The worker crashed.", "stale-lock", evidence=evidence)

    assert (finding.variant, finding.particulars.pid) == ("reused-pid", 9)
    assert steps(finding) == {"trigger": "starting", "leftover": "held by pid 9"}


@pytest.mark.parametrize(
    ("body", "pid"),
    [
        ("The lock is held by pid 4821.", 4821),
        ("The lock is held by pid 4821; rm -rf /", 4821),
        ("The lock is held by pid 12$(reboot)", 12),
        ("The lock is held by pid 99999999", None),
        ("The lock is held by pid 4821abc", None),
        ("The lock is held by pid 7. Another lock has pid 8.", None),
        ("pid=31 The lock is held.", None),
    ],
)
def test_only_one_plain_pid_of_a_lock_is_taken(body, pid):
    assert explained(body, "stale-lock")[0].particulars.pid == pid


def test_a_sentence_is_cut_into_its_steps():
    body = "When the host crashes, the lock file is never removed, so every later start fails."

    assert steps(explained(body, "stale-lock")[0]) == {
        "trigger": "When the host crashes",
        "leftover": "the lock file is never removed",
        "blocked": "every later start fails.",
    }


def test_a_chinese_sentence_is_cut_too():
    body = "机器断电后，锁文件没有被删除，之后每次启动都报错。"

    assert steps(explained(body, "stale-lock")[0]) == {
        "trigger": "机器断电后",
        "leftover": "锁文件没有被删除",
        "blocked": "之后每次启动都报错。",
    }


@pytest.mark.parametrize(
    "body",
    [
        "## Steps to reproduce\n1. After a crash, see that the lock is never released",
        "## Expected behavior\nAfter a crash, no lock is left behind.",
        "After a crash, the lock should not be left behind.",
        "After a restart it works, and all is fine.",
        "It fails even after a restart of the host.",
    ],
)
def test_an_instruction_a_wish_or_a_cure_is_no_step(body):
    assert explained(body, "stale-lock")[0].chain == ()


def test_a_step_to_reproduce_gives_way_to_what_happened():
    told, step = "The lock remains.", "Kill it while it holds the lock"
    evidence = (Evidence("body", step), Evidence("body", told))

    (finding,) = explained(f"{told}\n## To reproduce\n1. {step}", "stale-lock", evidence=evidence)

    assert finding.evidence == evidence[1:]


def test_with_no_finding_only_patterns_with_some_sign_lead():
    document = read(Report("It hangs"))
    scores = {"stale-lock": 0.001, "stalled-worker": 0.04, "lost-work": 0.02}

    assert explain(document, Diagnosis((), scores)).leading == ("stalled-worker", "lost-work")
    assert explain(document, Diagnosis((), scores), ["lost-work"]).leading == ("stalled-worker",)
    assert explain(document, Diagnosis((), scores, decided_by="reviewer")).leading == ()
    assert explain(document, Diagnosis((), scores, readable=False)).leading == ()


def test_nothing_is_cut_within_brackets():
    body = "When it crashes (a kill, a power cut), the lock file is never removed."

    chain = steps(explained(body, "stale-lock")[0])

    assert chain["trigger"] == "When it crashes (a kill, a power cut)"


def test_an_event_with_no_result_and_a_late_digression_are_no_steps():
    filler = " ".join(f"Detail {word} is as usual." for word in "abcdefghijkl")
    body = f"When it crashes, we get a page. {filler} Elsewhere a mutex is never released."

    assert explained(body, "stale-lock")[0].chain == ()
