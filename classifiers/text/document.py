"""A report, redacted and read once, for every later step to use."""

from collections.abc import Iterator
from dataclasses import dataclass

from classifiers.text.blocks import Block, read_blocks
from classifiers.text.language import language_of
from classifiers.text.redaction import redact
from classifiers.text.sentences import Passage, ends, read_passages
from classifiers.values import Language, Log, Report

# Of a longer text, the start and the end are read. GitHub allows 65,536 characters in a body.
MAX_TEXT_CHARS = 80_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Document(Report):
    """Only `read` makes one: `replace` would leave the blocks of the old text behind."""

    blocks: tuple[Block, ...]  # of the body, then of each comment
    passages: tuple[Passage, ...]  # of title, body, logs and comments
    language: Language  # to answer in
    readable: bool  # False if its prose is in a language that the classifier does not know
    truncated: bool

    def own_lines(self, comment: int | None = None, *, left_out: str = "") -> list[str]:
        """Of the body or a comment, with `left_out` for each that is quoted or a form's."""
        lines = (self.body if comment is None else self.comments[comment]).split("\n")
        for block in self.blocks:
            if block.comment == comment and block.kind in ("quote", "form"):
                span = slice(block.line - 1, block.line + block.text.count("\n"))
                lines[span] = [left_out] * len(lines[span])
        return lines


def read(report: Report) -> Document:
    if isinstance(report, Document):
        return report
    body, *comments = texts = [_clean(text) for text in (report.body, *report.comments)]
    logs = tuple(Log(redact(log.name), redact(log.text)) for log in report.logs)
    clean = Report(redact(report.title), body, tuple(comments), logs)
    blocks = tuple(_blocks(clean))
    passages = read_passages(clean, blocks)
    language = language_of(passages)
    return Document(
        clean.title,
        clean.body,
        clean.comments,
        clean.logs,
        blocks=blocks,
        passages=passages,
        language=language or "en",
        readable=language is not None,
        truncated=any(len(text) > MAX_TEXT_CHARS for text in texts),
    )


def _clean(text: str) -> str:
    return redact(text.replace("\r\n", "\n").replace("\r", "\n"))


def _blocks(report: Report) -> Iterator[Block]:
    for comment, text in ((None, report.body), *enumerate(report.comments)):
        for offset, part in ends(text, MAX_TEXT_CHARS):
            yield from read_blocks(
                part, comment=comment, first_line=text.count("\n", 0, offset) + 1
            )
