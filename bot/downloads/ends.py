"""Keeping the start and the end of a text that is too long to keep whole."""

from collections import deque
from collections.abc import Iterable

MAX_SKIPPED_LINES = 16_000_000
_LONGEST_LINE = 64 * 1024


def both_ends(pieces: Iterable[str], limit: int) -> tuple[str, bool]:
    """At most `limit` characters, a quarter of them from the start, and whether that is all.

    Each line between the ends is left empty, so that every other keeps its number.
    """
    start: list[str] = []
    end: deque[str] = deque()
    start_room, end_room = limit // 4, limit - limit // 4
    skipped_lines, is_whole = 0, True
    for piece in pieces:
        if start_room:
            start.append(piece[:start_room])
            piece, start_room = piece[start_room:], start_room - len(start[-1])
        end.append(piece)
        end_room -= len(piece)
        while end_room < 0:
            oldest = end.popleft()
            dropped, kept = oldest[:-end_room], oldest[-end_room:]
            if kept:
                end.appendleft(kept)
            end_room += len(dropped)
            skipped_lines, is_whole = skipped_lines + dropped.count("\n"), False
        if skipped_lines > MAX_SKIPPED_LINES:
            break
    if is_whole:
        return "".join((*start, *end)), True
    head, tail = whole_lines("".join(start)), "".join(end)
    end.clear()
    tail = tail[max(0, tail.find("\n", 0, _LONGEST_LINE)) :]
    return "".join((head, "\n" * skipped_lines or " ", tail)), False


def whole_lines(text: str) -> str:
    """Half a line may hold half a secret, which redaction would not know."""
    return text[: text.rfind("\n", -_LONGEST_LINE) + 1 or None]
