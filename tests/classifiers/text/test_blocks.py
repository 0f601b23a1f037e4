import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.diagnosis import diagnose
from classifiers.text.document import read
from classifiers.values import Examination, Report
from templates.comment import render_comment

CLAIM = "After a crash the stale lock file left behind by the dead process blocks every start."
LOG = "\n".join(f"04:17:2{n} ERROR connect failed, retrying" for n in range(3))


def blocks(body):
    return [(block.kind, block.line, block.text) for block in read(Report("", body)).blocks]


def quoted(text):
    return "\n".join(f"> {line}" for line in text.split("\n"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_kind_has_its_line(line_end):
    body = (
        "## Crash\n\n- [x] I searched\n\nIt stops.\n<!-- a\nhint -->\n\n```sh\n\nrun\n```\n> Me too"
    )
    assert blocks(body.replace("\n", line_end)) == [
        ("heading", 1, "Crash"),
        ("form", 3, "[x] I searched"),
        ("prose", 5, "It stops."),
        ("code", 11, "run"),
        ("quote", 13, "Me too"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "See:\n```\none\ntwo\n```\nDone.",
        "See:\n~~~text\none\ntwo\n~~~\nDone.",
        "See:\n{noformat}\none\ntwo\n{noformat}\nDone.",
        "See:\n<pre>\none\ntwo\n</pre>\nDone.",
        "See:\n```\none\ntwo```\n\nDone.",
        "See:\n<details>```\none\ntwo\n```</details>\nDone.",
    ],
)
def test_code_however_it_is_fenced(body):
    found = [(kind, line, text.lower()) for kind, line, text in blocks(body)]
    assert found == [("prose", 1, "see:"), ("code", 3, "one\ntwo"), ("prose", 6, "done.")]


def test_a_fence_within_a_longer_one_is_code():
    assert blocks("````\n```\n# one\n```\n````") == [("code", 2, "```\n# one\n```")]


def test_an_unclosed_fence_ends_with_its_field():
    assert blocks("```\nboom\n\n### Impact\n\nNo mail.") == [
        ("code", 2, "boom"),
        ("heading", 4, "Impact"),
        ("prose", 6, "No mail."),
    ]


def test_text_after_a_deeply_nested_list_is_read():
    nested = "".join(f"{'  ' * depth}- item\n" for depth in range(30))
    assert blocks(f"{nested}\nIt stops.")[-1] == ("prose", 32, "It stops.")


def test_sections():
    body = "It stops.\n\nSteps to reproduce:\n\n1. Kill it\n2. Start it\n\nNow it hangs.\n\n"
    body += "## Environment\n\nLinux box\n\n## Notes\n\nOdd one."
    assert [(one.text, one.section) for one in read(Report("", body)).passages] == [
        ("It stops.", "story"),
        ("Kill it", "steps"),
        ("Start it", "steps"),
        ("Now it hangs.", "story"),
        ("Linux box", "setup"),
        ("Notes", "story"),
        ("Odd one.", "story"),
    ]


def test_a_quote_is_not_the_reporters_claim():
    assert diagnose(read(Report("Start-up", CLAIM))).findings
    assert not diagnose(read(Report("Start-up", f"{quoted(CLAIM)}\n\nNot here."))).findings


def test_an_alert_is_the_reporters_own():
    assert blocks(quoted(f"[!WARNING]\n\n{CLAIM}"))[-1] == ("prose", 3, CLAIM)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_nothing_in_a_quote_of_arks_comment_counts(language):
    diagnosis = diagnose(read(Report("Start-up", f"{CLAIM}\n\n```\n{LOG}\n```")))
    comment = render_comment(Examination(diagnosis, language=language), asked=True)
    document = read(Report("", comments=(f"Same error:\n\n{quoted(comment)}\n\nAny news?",)))
    assert [passage.text for passage in document.passages] == ["Same error:", "Any news?"]


@pytest.mark.parametrize(
    ("lead_in", "output", "kind"),
    [
        ("Look", LOG, "log"),
        ("Look", "Error: lock held by pid 9", "log"),
        ("I get this error:", "The session is no longer current.", "log"),
        ("Look", "```\nlock held\n```", "code"),
        ("About that error, Kim wrote:", CLAIM, "quote"),
    ],
)
def test_a_log_pasted_as_a_quote_is_a_log(lead_in, output, kind):
    found, _, text = blocks(f"{lead_in}\n\n{quoted(output)}")[-1]
    assert (found, text) == (kind, output.strip("`\n"))


PIECES = [
    "```",
    "~~~",
    "{code}",
    "\n",
    "\n\n",
    "## ",
    "<!--",
    "-->",
    "- ",
    "> ",
    "    ",
    "A. ",
    "b",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_every_line_of_a_block_stands_on_the_line_that_it_names(body):
    lines = body.split("\n")
    for _, first, text in blocks(body):
        for number, line in enumerate(text.split("\n"), first):
            assert line.strip() in lines[number - 1]
