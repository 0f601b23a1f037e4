"""Groups messages by shape: the same words around different numbers and ids.

This does the work of a template miner. drain3 is fast enough (1.3 s for 25 MB, unmasked), but has
had no release since 2022, and does not say which variable is an id, an attempt or a delay.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from string import ascii_letters

from classifiers.logs.parsing.cues import Cue, cues_of
from classifiers.logs.parsing.letter_ids import LETTERS
from classifiers.logs.parsing.roles import ITEMS, Slot, slot_for, spaced, words_in
from classifiers.text.redaction import MASK

# Splitting on this leaves a message's words at even places and its variables at odd ones.
_VARIABLE = re.compile(r"(\d[A-Za-z\d]*+(?:[-_.:][A-Za-z_-]{0,12}\d[A-Za-z\d]*+)*+)", re.ASCII)
_NAMED = re.compile(
    rf"(?ix)(?<![a-z])(?:({ITEMS})|session|handle|会话)(?:[ _]?(?:id|name|key))?"
    r"""(?: (?<!msg)(?<!message)(?<!event)  # as keys, these hold the line's own words
            (?: (?:[ =]|:\ )\\?["'`\[] ([a-z_][\w./:-]{2,60}) \\?["'`\]] | =([a-z_][\w./:-]{2,60}+))
          | \ (?!(?:re|non|auto|un|pre|dead|back|time|in)-)
            ([a-z]++(?:[_:-][a-z]++)++ | [\w/-]++\.[a-z]{2,4}) (?![\w#:-]) )"""
)
# Words that look like cues and say nothing: loggers' names, empty fields, tallies and settings.
_HOLLOW = re.compile(
    r"""(?ix) \b(?:org|com|io|net|java)\.(?:[a-z#]\w*\.)++(?![A-Z]\w*(?:Exception|Error))[\w$]*+
    | \b[\w/]++\.go:\#\] | \b(?:time|ts|level)= | attempt_\#
    | \b(?!acquired)\w++[=:]\ ?(?:<nil>|null|none|false|"")
    | \b(?:errors|failed|failures|skipped|retries|processed)[=:]\ ?\#(?!\w)
    | \b(?:no|without)\ (?:errors?|failures?)\b | [,(:]\ ?\#\ (?:errors?|failed|failures|skipped)\b
    | \b(?:timeout|max_?retries)=\# | (?:(?<=to\ )|(?<=t\ ))handle\b
    | \b(?:auth|route|roles?|type)\ ?guard
    | (?<!to\ )(?<!to\ the\ )\bre(?:try|connect)[ _-]?(?:queue|policy|config|worker|handler)"""
)
_THREAD = re.compile(r"(?i)\[(?=[^\]\[]*?(?:thread|pool|exec-|@))[^\]\[]*+\]|\w\.java:#\)?")
_PATH = re.compile(r"""(?<![\w#/])(?:[a-z]++:/)?/[^\s"',;)]++""")
_COMPILER = re.compile(
    r"\w\.\w{1,4}(?::#|\(#,#\)): (?:fatal )?(?:error|warning|note)|^\s*\S+\.go:#: "
)
_TEST = re.compile(
    r"--- (?:FAIL|PASS|SKIP)|=== RUN|::test_|_test\.go:|\bTests? run:"
    r"|^\s*(?:FAILED |FAIL\s|not ok |ok #|[✓✗✕×●])"
)
_COMMON = frozenset(
    """info debug warn warning error trace level msg the for with and from after was has been will
    not main path stdout stderr start started starting begin finish finished complete completed done
    end ended took failed successfully success succeeded duration elapsed retry retrying attempt
    seconds app name logger still running already skipping""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    words: tuple[str, ...]
    cues: frozenset[Cue]
    slots: tuple[Slot, ...]
    names: tuple[tuple[Slot, str], ...]  # ids with no digit, which are part of the words
    topic: frozenset[str]  # stems of the words that say what the line is about


def split(message: str) -> tuple[tuple[str, ...], list[str]]:
    """The words between a message's variables, and the variables."""
    parts = _VARIABLE.split(message)
    words, values = parts[::2], parts[1::2]
    for place, value in enumerate(values):
        before = words[place]
        if before[-1:].isalpha():  # an id that starts with letters
            words[place] = before.rstrip(ascii_letters)
            values[place] = before[len(words[place]) :] + value
    return tuple(words), values


def split_again(
    words: tuple[str, ...], values: list[str], ids: Collection[str]
) -> tuple[tuple[str, ...], list[str]]:
    """Makes variables of these ids too, which hold no digit."""
    message = "".join(word + value for word, value in zip(words, (*values, ""), strict=True))
    words, values = split(LETTERS.sub(lambda word: word[0] + "0" * (word[0] in ids), message))
    return words, [value[:-1] if value[:-1] in ids else value for value in values]


def learn_shape(words: tuple[str, ...], values: list[str]) -> Shape:
    text = "#".join(words)
    slots: list[Slot] = []
    threads = [found.span() for found in _THREAD.finditer(text)]
    position = -1
    for place, value in enumerate(values):
        position += len(words[place]) + 1
        if any(start < position < end for start, end in threads):
            slots.append(Slot("other"))
        else:
            slots.append(
                slot_for(words[place], value, words[place + 1], slots[-1] if slots else None)
            )
    said = _HOLLOW.sub(" ", _THREAD.sub(" ", text.replace(MASK, "#")))
    said = _PATH.sub(lambda path: " lockfile " if _is_lock(path[0]) else " path ", said)
    said = spaced(said)
    if _COMPILER.search(text):
        said += " compiler message"
    if _TEST.search(text):
        said += " test output"
    names = tuple(
        (Slot("item" if found[1] else "handle", "", f"{words_in(found[0])[0]} "), name)
        for found in _NAMED.finditer(text)
        if "redacted" not in (name := found[found.lastindex or 0])
    )
    cues = _resolve(cues_of(said.encode(errors="replace")))
    return Shape(words, cues, tuple(slots), names, _topic(said))


def _is_lock(path: str) -> bool:
    return path.rstrip(".:").lower().endswith(("lock", ".pid", ".lck"))


def _resolve(cues: frozenset[Cue]) -> frozenset[Cue]:
    """Settles cues that imply or overrule one another: a failed send is no effect."""
    if "final" in cues:
        cues |= {"gave-up"}
    if "retrying" in cues:
        cues |= {"retry"}
    if "unreachable" in cues:
        cues |= {"failure"}
    if "forgotten" in cues:
        cues |= {"rejected"}
    if "recovered" in cues and "failure" not in cues:
        return cues - {"retry"} | {"success"}
    if "locked" in cues and "failure" in cues:
        cues -= {"lock-taken"}
    if "retrying" in cues and "gave-up" in cues and "final" not in cues:
        cues -= {"gave-up"}  # "stream dropped, reconnecting"
    if "failure" in cues:
        cues -= {"success", "recovered", "effect", "healthy", "renewed"}
    return cues


def _topic(said: str) -> frozenset[str]:
    stems: set[str] = set()
    for word in words_in(said):
        if not word.isascii():
            stems.update(word[place : place + 2] for place in range(len(word) - 1))
        elif len(word) > 2 and word not in _COMMON:
            stems.add(word.removeprefix("re")[:4] if len(word) > 6 else word[:4])
    return frozenset(stems)
