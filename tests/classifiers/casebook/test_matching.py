import json
from dataclasses import replace

from classifiers.casebook import Casebook, load_casebook
from classifiers.casebook.entries import Entry
from classifiers.text.document import read
from classifiers.values import Diagnosis, Finding, PublicCase, Report
from tests.classifiers.related.examples import (
    CACHE_LOCK,
    ERROR,
    NOTHING,
    SPOOL,
    THEME,
    clues,
    finding,
)

LOCK = finding("stale-lock")
REUSED_PID = Diagnosis((replace(LOCK.findings[0], variant="reused-pid"),), {})


def entry(number, pattern="stale-lock", fixes=(), well_known=False, signatures=()):
    url = f"https://github.com/a/b/issues/{number}"
    case = PublicCase(url, "a/b", (pattern,), CACHE_LOCK.title, fixes)
    return Entry(case, CACHE_LOCK.body, signatures, well_known)


def match(casebook, report, diagnosis):
    return casebook.match(read(report), clues(report), diagnosis)


def matched(entries, report, diagnosis):
    return [
        int(case.url.rpartition("/")[2]) for case in match(Casebook(entries), report, diagnosis)
    ]


def test_a_reused_pid_finds_public_cases_with_a_fix():
    cases = match(load_casebook(), CACHE_LOCK, REUSED_PID)

    assert [case.patterns for case in cases] == [("stale-lock",)] * 2
    assert any(case.fixes for case in cases)


def test_nothing_without_a_finding_or_without_a_likeness():
    assert match(load_casebook(), CACHE_LOCK, NOTHING) == ()
    assert match(load_casebook(), THEME, LOCK) == ()


def test_a_merged_fix_in_a_well_known_project_comes_first():
    fixes = ("https://github.com/a/b/pull/9",)
    entries = [entry(1), entry(2, fixes=fixes), entry(3, fixes=fixes, well_known=True)]

    assert matched(entries, CACHE_LOCK, LOCK) == [3, 2]


def test_two_findings_get_a_case_each():
    both = Diagnosis((*LOCK.findings, Finding("latched-guard", "likely", 0.8)), {})

    assert matched([entry(1), entry(2), entry(3, "latched-guard")], CACHE_LOCK, both) == [1, 3]


def test_a_mentioned_case_or_fix_is_skipped():
    entries = [entry(1), entry(2, fixes=("https://github.com/a/b/pull/9",)), entry(3)]
    report = replace(CACHE_LOCK, comments=("See a/b#1 and https://github.com/a/b/pull/9",))

    assert matched(entries, report, LOCK) == [3]


def test_only_a_rare_error_needs_no_finding():
    entries = [entry(1, signatures=(f"{ERROR} (pid <n>)",)), entry(2, signatures=("lost power",))]

    assert matched(entries, SPOOL, NOTHING) == [1]


def test_an_operators_case_is_matched(tmp_path):
    own = {
        "url": "https://wiki.example.com/incidents/7",
        "repo": "acme/shop",
        "patterns": ["stale-lock"],
        "summary": "The kiln scheduler's glaze lock outlived a firing.",
    }
    path = tmp_path / "own.jsonl"
    path.write_text(json.dumps(own))

    cases = match(load_casebook(path), Report("Kiln scheduler stuck on the glaze lock"), LOCK)

    assert cases[0].url == own["url"]


def test_a_case_that_shares_only_the_words_of_its_pattern_is_dropped():
    places = ("kiln", "loom", "forge", "lathe", "press", "anvil")
    cases = [
        PublicCase(
            f"https://a.example/{n}", "a/b", ("stale-lock",), f"A stale lock blocks the {place}"
        )
        for n, place in enumerate(places)
    ]
    entries = [Entry(case, "", (), False) for case in cases]

    assert matched(entries, Report("A stale lock blocks the importer"), LOCK) == []
    assert matched(entries, Report("A stale lock blocks the loom"), LOCK) == [1]


def test_the_same_variant_counts_for_a_case_and_another_against_it():
    variants = ("dead-owner",), (), ("reused-pid",)
    entries = [replace(entry(number), variants=own) for number, own in enumerate(variants)]

    assert matched(entries, CACHE_LOCK, REUSED_PID) == [2, 1]
