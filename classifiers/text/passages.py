"""The reader's old names, until their last callers take a Document."""

from classifiers.text import document
from classifiers.text.document import MAX_TEXT_CHARS
from classifiers.text.language import holds_chinese
from classifiers.text.sentences import MAX_PASSAGE_CHARS, MAX_PASSAGES, Passage, Role
from classifiers.values import Language, Report

__all__ = [
    "MAX_PASSAGES",
    "MAX_PASSAGE_CHARS",
    "MAX_TEXT_CHARS",
    "Passage",
    "Role",
    "holds_chinese",
]


def read(report: Report) -> list[Passage]:
    return list(document.read(report).passages)


def language_of(report: Report) -> Language:
    return document.read(report).language
