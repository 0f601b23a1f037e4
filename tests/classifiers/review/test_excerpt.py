from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.review.excerpt import MAX_COMMENTS, MAX_TEXT_CHARS, excerpts
from classifiers.text.document import read
from classifiers.values import Evidence, Log, Report

FILLER = "Nothing to see in this line.\n" * 2000


def sent(report, *evidence):
    return "\n".join(p.text for excerpt in excerpts(read(report), evidence) for p in excerpt.pieces)


def test_a_short_report_is_sent_whole():
    report = Report("Title", "Body", ("One", "Two"), (Log("a.log", "fine\nfine"),))
    assert sent(report) == "Title\nBody\nOne\nTwo\nfine\nfine"


def test_a_long_body_keeps_its_ends_and_the_classifiers_evidence():
    body = f"Start.\n{FILLER}Unremarked.\nThe lock outlives it.\n{FILLER}End."
    text = sent(Report("Title", body), Evidence("body", "The lock outlives it."))
    assert all(part in text for part in ("Start.", "The lock outlives it.", "End."))
    assert "Unremarked." not in text


def test_a_long_log_gives_a_few_of_each_telling_line_and_its_end():
    retries = "".join(f"ERROR parcel 7, try {n}\n" for n in range(1000))
    log = Log("a.log", f"WARN lease lost\n{FILLER}{retries}{FILLER}bye")
    text = sent(Report("Title", logs=(log,)))
    assert "WARN lease lost" in text
    assert text.count("ERROR parcel 7") == 3
    assert text.endswith("bye")


def test_the_newest_comments_are_sent_and_those_that_hold_evidence():
    report = Report("Title", comments=tuple(f"<{n}>" for n in range(10)))
    assert sent(report, Evidence("comment", "<2>")).split()[1:] == ["<2>", "<7>", "<8>", "<9>"]


texts = st.builds(str.__mul__, st.text("error 1\n锁", max_size=30), st.integers(0, 1000))


@settings(max_examples=25)
@given(texts, st.lists(texts, max_size=MAX_COMMENTS + 1), texts)
def test_pieces_are_bounded_and_stand_on_their_lines(body, comments, log):
    _title, *chosen = excerpts(read(Report("Title", body, tuple(comments), (Log("log", log),))), ())
    assert sum(len(p.text) for excerpt in chosen for p in excerpt.pieces) <= MAX_TEXT_CHARS
    for excerpt in chosen:
        if source := {"body": body, "log": log}.get(excerpt.source):
            for piece in excerpt.pieces:
                lines = source.split("\n")[piece.line - 1 : piece.line + piece.text.count("\n")]
                assert piece.text in "\n".join(lines)
