import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.logs import find_in_logs
from classifiers.text.document import read
from classifiers.values import Evidence, Log, Observation, Report
from tests.classifiers.logs.storytelling import FORMATS, stories, written

STORIES = {story.name: story for story in stories()}
TIMED = [form for form in FORMATS if form != "untimed"]


def find(text):
    return find_in_logs(read(Report("It broke", logs=(Log("app.log", text),))))


def verdict(story, findings):
    """A fault must be `likely`; a healthy log must give nothing at all."""
    return {found.pattern for found in findings if found.level == "likely" or not story.patterns}


@pytest.mark.parametrize("story", STORIES.values(), ids=STORIES)
def test_a_story_reads_the_same_in_every_format(story):
    found = {form: verdict(story, find(written(story, form))) for form in TIMED}
    assert found == dict.fromkeys(TIMED, story.patterns)


@pytest.mark.parametrize("story", STORIES.values(), ids=STORIES)
def test_other_lines_in_between_change_nothing(story):
    forms = ("plain", "syslog", "pino")
    found = {form: verdict(story, find(written(story, form, noise=2))) for form in forms}
    assert found == dict.fromkeys(forms, story.patterns)


@pytest.mark.parametrize(
    ("name", "observation"),
    [
        ("spooled update", Observation("same-failure", 214, "update 8841", 10_650)),
        ("websocket", Observation("flat-retries", 12, None, 11, 1)),
        ("capped for ever", Observation("endless-retries", 60, None, 3243)),
        ("watcher", Observation("overlapping-runs", 12, None, 110)),
        (
            "charge after time-out",
            Observation("repeated-effect", 2, "request req_8f2a91", trigger="time-out"),
        ),
        ("container pid", Observation("own-pid", 4, "9", 180, trigger="restart", pid=9)),
        (
            "session after restart",
            Observation("same-handle", 6, "session s-41f9", 25, trigger="restart"),
        ),
        (
            "run after restart",
            Observation("still-running", 5, "run r-3391", 240, trigger="restart"),
        ),
        ("breaker for hours", Observation("guard-stays-shut", 40, None, 11_700)),
    ],
)
def test_the_observation_has_the_logs_own_figures(name, observation):
    (finding,) = find(written(STORIES[name], "plain"))
    assert (finding.basis, finding.evidence[0].observation) == ("log", observation)


@pytest.mark.parametrize("form", FORMATS)
def test_evidence_quotes_its_line(form):
    text = written(STORIES["container pid"], form, noise=2)
    report = read(Report("", logs=(Log("app.log", text),)))
    lines = report.logs[0].text.split("\n")
    refusal, restart = find_in_logs(report)[0].evidence
    assert refusal.quote == "refresh skipped: lock held by pid 9"
    assert "SIGKILL" in restart.quote
    assert (refusal.is_trigger, restart.is_trigger) == (False, True)
    assert all(each.quote in lines[each.line - 1] for each in (refusal, restart))


def test_a_long_line_is_quoted_from_its_message():
    line = json.dumps({"context": "x" * 400, "msg": "job 71 failed, retrying", "more": "y" * 400})
    (evidence,) = find("\n".join([line] * 8))[0].evidence
    assert evidence.quote == "job 71 failed, retrying"


@pytest.mark.parametrize(
    "frame", ["```text\n{}\n```", "{{code:java}}\n{}{{code}}", "{{noformat}}\n{}", "Log:\n{}\nWhy?"]
)
@pytest.mark.parametrize("form", ["plain", "untimed", "pino"])
def test_pasted_logs_are_read(frame, form):
    text = frame.format(written(STORIES["sqs message"], form))
    for source, report in (("body", Report("", text)), ("comment", Report("", "", ("Hi", text)))):
        (finding,) = find_in_logs(read(report))
        assert finding.pattern == "poison-message"
        assert (finding.evidence[0].source, finding.evidence[0].line) == (source, 3)


def test_a_log_pasted_as_a_quote_is_still_a_log():
    quoted = "> " + written(STORIES["sqs message"], "plain").replace("\n", "\n> ")
    assert [found.pattern for found in find_in_logs(read(Report("", quoted)))] == ["poison-message"]


def test_a_restart_may_be_told_between_two_excerpts():
    body = "```\nlock acquired, pid 9\n```\nAfter a restart:\n```\nerror: lock held by pid 9\n```"
    (finding,) = find_in_logs(read(Report("", body)))
    assert finding.evidence[1] == Evidence("body", "After a restart:", 4, is_trigger=True)


def test_source_code_and_prose_are_no_log():
    code = "\n".join(['    log.error("job 71 failed, retrying");'] * 12)
    prose = "I restarted it.\nThe lock is held by pid 9.\nI think that pid 9 took the lock."
    assert find_in_logs(read(Report("", f"{prose}\n```java\n{code}\n```"))) == ()


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda story: "\n".join(reversed(written(story, "plain").split("\n"))),
        lambda story: written(story, "plain").replace("\n", " "),
        lambda story: written(story, "clock").replace("\n", "\r"),
        lambda story: "[" + written(story, "pino").replace("\n", ",") + "]",
    ],
    ids=["newest first", "line breaks lost", "carriage returns", "JSON array"],
)
def test_unusual_layouts(rewrite):
    (finding,) = find(rewrite(STORIES["spooled update"]))
    assert finding.evidence[0].observation == Observation(
        "same-failure", 214, "update 8841", 10_650
    )


def test_lines_that_syslog_folded_are_counted():
    (finding,) = find(
        "Mar  9 10:00:00 box app[7]: cannot reach the broker, retrying\n"
        "Mar  9 10:00:30 box last message repeated 59 times"
    )
    assert finding.evidence[0].observation == Observation("flat-retries", 60, None, 30, 0.5)


def test_an_exception_has_the_time_of_the_line_above_it():
    record = '10:0{}:00 ERROR Unhandled\nTraceback:\n  File "a.py"\nKeyError: job 71 failed\n'
    (finding,) = find("".join(map(record.format, range(8))))
    assert finding.evidence[0].observation == Observation("same-failure", 8, "job 71", 420)


def test_a_few_repeats_are_only_possible():
    assert [found.level for found in find("job 71 failed, will retry\n" * 4)] == ["possible"]


def test_retries_to_masked_addresses_are_not_one_loop():
    assert find("".join(f"WARN retrying mail to u{n}@example.com\n" for n in range(40))) == ()


@pytest.mark.parametrize(
    "secret", ["Authorization: Bearer [redacted]", "api_key=[redacted]", "key '[redacted]'"]
)
def test_masked_values_change_no_diagnosis(secret):
    for story in STORIES.values():
        text = written(story, "plain").replace("\n", f" ({secret})\n") + f" ({secret})"
        assert verdict(story, find(text)) == story.patterns, story.name


def test_a_masked_number_leaves_json_readable():
    line = '{"level":50,"time":177500000%d000,"pin":[redacted],"msg":"job stuck","jobId":71}'
    assert find("\n".join(line % second for second in range(8)))[0].pattern == "poison-message"


@pytest.mark.parametrize(
    ("before", "kind", "trigger"),
    [
        ("I acquired lock pid=1873\nW host rebooted", "same-pid", "restart"),
        ("W host rebooted", "lock-refused", "restart"),
    ],
)
def test_a_holder_is_placed_before_a_restart_only_if_the_log_shows_it(before, kind, trigger):
    (finding,) = find(before + "\nE: Could not get lock. It is held by process 1873" * 3)
    seen = finding.evidence[0].observation
    assert (seen.kind, seen.trigger, seen.pid) == (kind, trigger, 1873)


@pytest.mark.parametrize("named", ["id=84726", "SecureString:84726", "84726", "attempt=84726"])
def test_a_number_that_stands_still_is_no_counter(named):
    found = find("".join(f"04:17:2{n} ERROR request failed, retrying {named}\n" for n in range(9)))
    assert {finding.evidence[0].observation.count for finding in found} == {9}


def test_a_flood_keeps_its_count_and_hides_no_earlier_fault():
    early = written(STORIES["container pid"], "untimed")
    lock, flood = find(early + "\n" + "job 71 failed, retrying\n" * 45_000)
    assert lock.pattern == "stale-lock"
    assert flood.evidence[0].observation.count == 45_000


def test_a_flood_of_different_requests_is_no_loop():
    assert find("".join(f"WARN retrying request_id={n:08}\n" for n in range(45_000))) == ()


def test_of_the_real_logs_only_hadoops_shows_a_hazard(shared_data):
    found = {
        path.name: [(each.pattern, each.level) for each in findings]
        for path in (shared_data / "logs").glob("*.log.gz")
        if (findings := find(gzip.decompress(path.read_bytes()).decode()))
    }
    assert found == {"Hadoop.log.gz": [("unbounded-retry", "likely")]}


LINES = sorted(
    {
        line
        for story in STORIES.values()
        for form in ("plain", "pino", "untimed")
        for line in written(story, form).split("\n")[:3]
    }
)


@given(st.lists(st.tuples(st.sampled_from(LINES) | st.text(), st.integers(1, 12)), max_size=20))
def test_any_text_gives_quotes_that_stand_on_their_lines(runs):
    report = read(Report("", "\n".join("\n".join([line] * n) for line, n in runs)))
    lines = report.body.split("\n")
    for finding in find_in_logs(report):
        assert all(
            e.quote in (lines[e.line - 1] if e.line else report.body) for e in finding.evidence
        )


def test_a_short_report_may_hold_its_error_in_a_code_span():
    body = (
        "The VM was rebooted and no java is running.\nIt says `Ledger is already running (pid:14)`."
    )
    (finding,) = find_in_logs(read(Report("Ledger stays down", body)))
    assert (finding.pattern, finding.level, finding.evidence[0].line) == ("stale-lock", "likely", 2)
