"""The words of a report's errors that may stand, as they are, in the code."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from classifiers.related.errors import is_generic
from classifiers.text.document import Document
from classifiers.text.masking import mask
from classifiers.values import Finding

MAX_MESSAGES = 60
MIN_PHRASE_CHARS = 20

_TROUBLE = re.compile(
    r"(?i)error|exception|fail|fatal|panic|warn|cannot|can't|could not|unable|refus|reject|denied"
    r"|invalid|abort|timed? ?out|no longer|exceed|not |unknown|already|too many|missing|locked"
    r"|held by|expired|stale|stuck|retry|skip|drop|suppress"
)
_QUOTED = re.compile(r"`([^`]{16,300})`|\"([^\"]{16,300})\"")
_SOURCE_CODE = re.compile(r"//|/\*|[#*$] |.*[;{]$")
_CREDENTIAL = re.compile(r"(?i)(?:pass(?:w|ph|c)|secret|mnemonic|(?:token|key|seed)\W*[:=]).*")
# Only letters and spaces, so that a query can hold neither a value nor a qualifier.
_WORDS = re.compile(
    r"(?<![\w'./-])(?:[A-Z]?[a-z]{1,16} ){3,11}[A-Z]?[a-z]{1,16}(?![\w'/=-]|\.\w)", re.ASCII
)


def error_phrases(document: Document, findings: Sequence[Finding]) -> list[str]:
    """In lower case. Those in the findings' evidence come first."""
    messages = (message for message in _messages(document) if _TROUBLE.search(message))
    phrases: dict[str, None] = {}
    for message in islice(messages, MAX_MESSAGES):
        runs = _WORDS.findall(mask(_CREDENTIAL.sub("", message)))
        for run in sorted(runs, key=len, reverse=True):
            if len(run) >= MIN_PHRASE_CHARS and not is_generic(run.lower()):
                phrases[run.lower()] = None
                break
    quoted = " ".join(item.quote for finding in findings for item in finding.evidence).lower()
    return sorted(phrases, key=lambda phrase: phrase not in quoted)


def line_of(phrase: str, source: str) -> int | None:
    """The first line that holds the phrase in a string, as opposed to a comment."""
    for number, line in enumerate(source.lower().split("\n"), 1):
        before, found, _ = line.partition(phrase)
        if found and re.search("[\"'`]", before) and not re.match(r"\s*(?://|/?\*|#)", before):
            return number
    return None


def _messages(document: Document) -> Iterator[str]:
    for passage in document.passages:
        if passage.role != "output":
            yield from (found[1] or found[2] for found in _QUOTED.finditer(passage.text))
        elif not _SOURCE_CODE.match(passage.text):
            yield passage.text
