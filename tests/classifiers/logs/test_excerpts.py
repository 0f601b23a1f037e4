"""Invented reports as people write them: a few lines of output, and a sentence about them.

In excerpts/*.txt a report starts with `== title: patterns`, and `| ` marks a fenced line.
"""

import re
from pathlib import Path

import pytest

from classifiers.logs import find_in_logs
from classifiers.text.document import read
from classifiers.values import Log, Observation, Report


def find(report):
    return find_in_logs(read(report))


def excerpts():
    for path in sorted((Path(__file__).parent / "excerpts").glob("*.txt")):
        for block in re.split("(?m)^== ", path.read_text(encoding="utf-8"))[1:]:
            head, _, body = block.partition("\n")
            title, _, patterns = head.rpartition(":")
            body = re.sub(r"(?m)(?:^\| .*\n)+", lambda lines: f"\n```\n{lines[0]}```\n", body)
            yield title, (Report(title, re.sub(r"(?m)^\| ", "", body)), set(patterns.split()))


EXCERPTS = dict(excerpts())
MISREAD = {"Export list", "Uploads silently stop", "Fuzzer found a crash"}
KNOWN = pytest.mark.xfail(strict=True, reason="a known error")


@pytest.mark.parametrize(
    "title", [pytest.param(t, marks=[KNOWN] * (t in MISREAD)) for t in EXCERPTS]
)
def test_the_excerpt_and_the_sentence_are_read_together(title):
    report, patterns = EXCERPTS[title]
    assert {found.pattern for found in find(report) if found.level == "likely"} == patterns


@pytest.mark.parametrize(
    ("title", "seen"),
    [
        ("Fan never stops", Observation("restart-count", 9312, "syncd.service")),
        ("Node is warm", Observation("restart-count", 2741, "ingest-5f6d7c9b8-q8z7w")),
        ("Pod events", Observation("failure-count", 6120, seconds=22 * 3600)),
        ("Bill went up", Observation("attempt-count", 48_810, status=429)),
        ("Mail queue", Observation("attempt-count", 3120, "job 8812")),
        (
            "Upload of a big file",
            Observation("repeated-line", 3, None, 10, 5, status=413, permanent=True),
        ),
        ("apt is unusable", Observation("lock-refused", 1, "2210", pid=2210)),
        ("Container cannot fork", Observation("defunct-processes", 3, "chrome", pid=7)),
        ("Memory is gone", Observation("reparented-processes", 3, "node")),
        ("Shutdown log", Observation("dropped-work", 1, trigger="restart")),
    ],
)
def test_an_observation_holds_what_the_output_shows(title, seen):
    assert find(EXCERPTS[title][0])[0].evidence[0].observation == seen


def test_the_sentence_that_a_finding_rests_on_is_quoted():
    (finding,) = find(EXCERPTS["One line only"][0])
    assert [each.quote for each in finding.evidence] == [
        "token refresh failed (invalid_grant), retrying",
        "This line is printed forever, several times a second:",
    ]


def test_an_excerpt_alone_is_no_loop():
    body = "```\n" + "Error: connect ECONNREFUSED 127.0.0.1:6379\n" * 3 + "```"
    assert find(Report("Cannot connect", body)) == ()


def test_loose_words_say_nothing_in_a_long_report():
    report, _ = EXCERPTS["State locked by a runner that was scaled down"]
    story = "".join(f"We also looked at module {number} of the set-up.\n\n" for number in range(30))
    body = report.body.replace("was terminated hours ago. Only force-unlock helps", "is ours")
    assert find(Report(report.title, body))
    assert find(Report(report.title, story + body)) == ()


def test_rows_that_went_through_grep_are_all_counted():
    rows = "".join(f"  {n} ?        S  0:00 go run /tmp/build{n}/main.go\n" for n in (280, 4859, 9))
    (finding,) = find(Report("Tests leave processes behind", f"```\n{rows}```"))
    assert finding.evidence[0].observation == Observation("piled-up-processes", 3, "go")


def test_an_attached_listing_is_read():
    rows = "".join(f"app {pid} 0.0 0.0 0 0 ? Z 09:00 0:00 [git] <defunct>\n" for pid in (4, 5, 6))
    (finding,) = find(Report("Cannot fork", logs=(Log("ps.txt", rows),)))
    assert (finding.pattern, finding.evidence[0].quote) == ("orphan-process", "[git] <defunct>")


@pytest.mark.parametrize(("started", "kind"), [(7, "own-pid"), (31, "lock-refused")])
def test_a_lock_that_names_the_pid_which_just_started(started, kind):
    log = f"INFO starting quay (pid {started})\nERROR already running (pid 7 holds quay.lock)"

    (finding,) = find(Report("No start", f"```\n{log}\n```\nNo other instance exists."))

    assert finding.evidence[0].observation.kind == kind
