"""Linear-time search of large texts, for redaction and for logs."""

from collections.abc import Iterable, Iterator
from typing import cast

import re2

# Terminal escapes, and colour codes as JSON, syslog, a pager or a browser spells them.
COLOUR_CODE = (
    r"\x1b(?:\[[0-?]{0,64}[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\(B)?"
    r"|(?:\\{1,2}(?:u001[bB]|x1[bB]|033|e)|#033|\^\[|␛|�)\[[0-9;]{0,64}[mK]"
)


class Scanner:
    """An RE2 pattern over UTF-8 bytes. Classes such as `\\w` are ASCII."""

    def __init__(self, pattern: str) -> None:
        options = re2.Options()
        options.never_capture = True
        self._pattern = re2.compile(pattern.encode(), options)

    def spans(self, data: bytes) -> Iterator[tuple[int, int]]:
        return (match.span() for match in self._pattern.finditer(data))


class ScannerSet:
    """Many RE2 patterns, all tried in one pass."""

    def __init__(self, patterns: Iterable[str]) -> None:
        options = re2.Options()
        options.never_capture = True
        options.max_mem = 32 << 20
        self._set = re2.Set.SearchSet(options)
        for pattern in patterns:
            self._set.Add(pattern.encode())
        self._set.Compile()

    def matching(self, data: bytes) -> tuple[int, ...]:
        """The positions of the patterns that match."""
        # The stubs call the result a bool; it is a list, or None.
        return tuple(cast("list[int] | None", self._set.Match(data)) or ())
