"""Reads the cue files, and finds the sentences that a cue matches. terms.toml gives the syntax."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import Any

import re2

_FILES = files(__package__)
_BETWEEN_SCRIPTS = re.compile(r"(?<=[a-z])(?=[一-鿿])")
_PLAIN = str.maketrans({"`": None, "*": None, "’": "'", "\n": " "})


@cache
def shared_cues() -> dict[str, Any]:
    return tomllib.loads((_FILES / "terms.toml").read_text("utf-8"))


@cache
def cues_of(pattern: str) -> dict[str, Any]:
    """A pattern needs no cues: without them it has no variants, and only the shared steps."""
    name = f"{pattern}.toml"
    file = next((file for file in (_FILES / "patterns").iterdir() if file.name == name), None)
    return tomllib.loads(file.read_text("utf-8")) if file else {}


class Sentences:
    """Searched as one text, so that an expression costs one pass however many there are."""

    def __init__(self, texts: Iterable[str], output: Iterable[int] = ()) -> None:
        """`output` holds the places of those that a machine printed: the term `@output`."""
        lines = [_plain(text) for text in texts]
        self._text = b"".join(lines)
        self._ends = list(accumulate(map(len, lines)))
        self._found = {"@output": set(output)}

    def matching(self, cue: str) -> set[int]:
        places = set(range(len(self._ends)))
        for part in cue.split(" & "):
            if not places:
                break
            found = self._search(part.removeprefix("!"))
            places = places - found if part.startswith("!") else places & found
        return places

    def _search(self, expression: str) -> set[int]:
        if expression not in self._found:
            matches = _compiled(expression).finditer(self._text)
            self._found[expression] = {bisect_left(self._ends, match.end()) for match in matches}
        return self._found[expression]


def _plain(text: str) -> bytes:
    line = _BETWEEN_SCRIPTS.sub(" ", text.lower().translate(_PLAIN).strip())
    return f"{line}\n".encode(errors="replace")


@cache
def _compiled(expression: str) -> "re2._Regexp[bytes]":
    within_a_line = _expanded(expression).replace("...", ".{0,40}").replace(r"\W", r"[^\w\n]")
    return re2.compile(rf"(?m)(?:^|\b|[^a-z\n])(?:{within_a_line})".encode())


def _expanded(expression: str) -> str:
    terms = shared_cues()["terms"]
    return re.sub(
        r"@([a-z-]+)", lambda name: f"(?:{_expanded(terms[name[1]])})", expression.replace("\n", "")
    )
