"""A short exam for a reviewer: labelled reports that the built-in model is not trained on."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from classifiers.text.document import Document, read
from classifiers.values import Diagnosis, Report

WRONG_COMMENT_COST = 2  # in right ones


@dataclass(frozen=True, slots=True)
class Question:
    document: Document
    patterns: frozenset[str]
    maybe: frozenset[str]  # neither right nor wrong


@dataclass(frozen=True, slots=True)
class Marks:
    """The comments that ARK would post unasked."""

    right: int
    wrong: int

    @property
    def total(self) -> int:
        return self.right - WRONG_COMMENT_COST * self.wrong


def load_exam() -> list[Question]:
    exam = tomllib.loads((files(__package__) / "exam.toml").read_text("utf-8"))
    return [
        Question(
            read(Report(entry["title"], entry["body"])),
            frozenset(entry["patterns"]),
            frozenset(entry.get("maybe", ())),
        )
        for entry in exam["reports"]
    ]


def mark(questions: Sequence[Question], answers: Sequence[Diagnosis]) -> Marks:
    right = wrong = 0
    for question, answer in zip(questions, answers, strict=True):
        named = set(answer.patterns("likely")) - question.maybe
        wrong += bool(named - question.patterns)
        right += bool(named and named <= question.patterns)
    return Marks(right, wrong)


def longest_report() -> Document:
    """One that fills a prompt, as densely as a real log does."""
    log = "".join(
        f"2026-03-02T09:{n // 60:02}:{n % 60:02}.{n * 37 % 1000:03}Z INFO page {n * 7919} is up\n"
        for n in range(400)
    )
    body = f"It would be easier to read at night. The log, should it help:\n```\n{log}```"
    return read(Report("Add a dark theme", body))
