import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.text.document import read
from classifiers.text.sentences import MAX_PASSAGE_CHARS, MAX_PASSAGES
from classifiers.values import Log, Report

FORM = """\
### Checklist

- [x] I looked for duplicate reports

### What happened?

<!-- Tell us about the crash -->
The export stops. It never resumes.

### Expected behavior

The lock is released.

### Proposed solution

Add a sweeper.

#### Option one

Sweep at start-up.

### Version

_No response_
"""


def texts(body):
    return [passage.text for passage in read(Report("", body)).passages]


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_form_leaves_only_what_happened(line_break):
    told = texts(FORM.replace("\n", line_break))
    assert told == ["Checklist", "The export stops.", "It never resumes."]


def test_sections_are_found_where_line_breaks_were_lost():
    body = "### What happened? The export stops. ### Expected behavior It ends. ### Logs None kept."
    assert texts(body) == ["The export stops.", "Logs None kept."]


def test_the_story_may_go_on_below_what_was_expected():
    assert texts("**Expected**\n\nOne mail.\n\nWe got two instead.") == ["We got two instead."]
    assert texts("Expected: one mail\nWe got two instead.") == ["We got two instead."]


@pytest.mark.parametrize(("opening", "closing"), [("```java", "```"), ("{code:java}", "{code}")])
def test_pasted_output_keeps_its_message_and_loses_its_frames(opening, closing):
    body = f"It fails:\n{opening}\nIOError: gone\n\tat com.acme.Lock.take(Lock.java:7)\n{closing}"
    assert [(passage.text, passage.role) for passage in read(Report("", body)).passages] == [
        ("It fails:", "prose"),
        ("IOError: gone", "output"),
    ]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", " \n", "  \r\n"])
def test_a_wrapped_sentence_stays_whole(line_break):
    sentence = f"When the nightly export is interrupted by a deploy the job{line_break}stays."
    assert texts(sentence) == [sentence.replace("\r\n", "\n").replace("\r", "\n")]


@pytest.mark.parametrize("hidden", ["<!-- hint -->", "![shot](a.png)", '<img src="a.png">'])
def test_no_passage_spans_what_is_hidden(hidden):
    start = "When the nightly export is interrupted by a deploy the job"
    assert texts(f"{start}{hidden}stays running.") == [start, "stays running."]


def test_chinese_sentences_are_split():
    assert texts("任务一直运行中。重启也没有用！") == ["任务一直运行中。", "重启也没有用！"]


def test_a_log_gives_each_telling_line_once_with_its_number():
    lines = ["INFO ready", *(f"ERROR update {n} failed" for n in range(50)), "WARN lock is stale"]
    passages = read(Report("", logs=(Log("app.log", "\n".join(lines)),))).passages
    assert [(passage.source, passage.line, passage.text) for passage in passages] == [
        ("app.log", 2, "ERROR update 0 failed"),
        ("app.log", 52, "WARN lock is stale"),
    ]


def test_of_a_huge_report_the_start_and_the_end_are_read():
    told = texts("".join(f"This is sentence number {n} here. " for n in range(50_000)))
    assert len(told) <= MAX_PASSAGES
    assert told[0] == "This is sentence number 0 here."
    assert told[-1] == "This is sentence number 49999 here."


PIECES = ["```", "\n", "\n\n", "## ", "<!--", "-->", "- ", "**", ". ", "。", "Expected", "error "]
PIECES += ["> ", "{code}", "    ", "\t", "\r", "1. ", "~~~"]
markdown = st.lists(st.sampled_from(PIECES) | st.text(max_size=400), max_size=20).map("".join)


@given(markdown, markdown, markdown, markdown)
def test_every_passage_can_be_quoted_word_for_word(title, body, comment, log):
    document = read(Report(title, body, (comment,), (Log("a.log", log),)))
    sources = {"title": document.title, "body": document.body, "comment": document.comments[0]}
    sources["a.log"] = document.logs[0].text
    for passage in document.passages:
        assert passage.text in sources[passage.source]
        assert 0 < len(passage.text) <= MAX_PASSAGE_CHARS


@pytest.mark.parametrize(
    ("title", "body", "language"),
    [
        ("Export fails", "It stops at once.", "en"),
        (
            "worker 重启后 job 卡住",
            "```\nERROR the job could not be found at all\n```",
            "zh",
        ),
        ("Label is cut off", "The button that should say 保存 shows only half of it.", "en"),
        ("再起動後にジョブが止まる", "処理中のままになります。", None),
        ("Задача зависает", "После перезапуска задача остаётся в статусе running.", None),
        ("작업이 멈춤", "재시작 후에도 작업이 running 상태로 남아 있습니다.", None),
        (
            "Job hängt",
            "Nach dem Neustart bleibt der Job auf running und ist nicht zu stoppen.",
            None,
        ),
        ("Tarea bloqueada", "Cuando se reinicia el servidor, la tarea queda en running.", None),
        ("Crash on café", "The name José or Zoë is not saved when it has an accent.", "en"),
        ("", "", "en"),
    ],
)
def test_language(title, body, language):
    document = read(Report(title, body))
    assert (document.language, document.readable) == (language or "en", language is not None)
