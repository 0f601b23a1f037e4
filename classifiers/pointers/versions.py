"""The version of the project that a report names, as opposed to its system's or runtime's."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from classifiers.text.document import Document

MAX_MENTIONS = 50
_YEARS = 1000  # a version that starts so high is a date

Number = tuple[int, ...]
Standing = Literal["older", "newer", "unknown"]

_NUMBER = r"\d{1,8}(?:\.\d{1,8}){1,3}"
_VERSION = re.compile(
    rf"(?:(?<![\w.])[vV]?|(?<=[^\x00-\x7f]))(?P<version>{_NUMBER}"
    r"(?:-\d{1,3}\b|[-.]?(?:alpha|beta|rc|dev|pre|nightly|canary|next|snapshot|[ab](?=\d))\.?\d*)?)"
    r"(?![\d%]|\.[\dx]|[a-z]| ?(?:[kmg]i?b|ms|s|sec\w*|min\w*|hours?)\b)",
    re.IGNORECASE,
)
_TAG = re.compile(rf"(?P<package>.*?)[vV]?(?P<number>{_NUMBER}(?:-\d+)?)")
_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
_LABEL_CHARS = 80
_FILLER = (
    r"(?:[\W_]|\b(?:the|your|my|of|is|are|you|using|running|installed|current|latest|affected"
    r"|what|which|app|cli|package|sdk|server|gateway|number|info|information)\b|号|当前)*+"
)
_FIELD = re.compile(rf"{_FILLER}(?:versions?|release|版本){_FILLER}")
_IN_PROSE = re.compile(
    r"(?:\b(?:on|in|with|using|running|(?:upgrad|updat)\w+ to)|升级到|更新到)"
    r"\W*(?:version\W*)?$"
)
# A version that worked, or is only spoken of.
_ANOTHER = re.compile(
    r"(?:\b(?:work(?:s|ed|ing)|fine|fixed|good|before|until|prior|previous\w*|downgrad\w+|from|since"
    r"|roll\w* ?back|revert\w*|introduced|added|requires?)\b|[<>^~]=? ?$|正常|回退|降级)"
    r"(?!.*\bto\b(?<!back to)(?<!prior to)(?<!downgraded to)(?<!downgrading to))[^,;]*$"
)


@dataclass(frozen=True, slots=True)
class Mention:
    version: str
    label: Literal["project", "field", "prose"]  # what says that it is the project's


def find_mentions(document: Document, project: str) -> list[Mention]:
    name = r"[\W_]?".join(map(re.escape, re.split(r"[\W_]+", project.lower())))
    by_name = re.compile(rf"(?<![\w/-]){name}(?![\w]|-[a-z]){_FILLER}(?:versions?|版本)?{_FILLER}$")
    mentions: dict[Mention, None] = {}
    for label, version in _labelled(document):
        if _ANOTHER.search(label):
            continue
        if by_name.search(label) and not _ADDRESS.fullmatch(version):
            mentions[Mention(version, "project")] = None
        elif _FIELD.fullmatch(label):
            mentions[Mention(version, "field")] = None
        elif _IN_PROSE.search(label) or number_of(version)[0] >= _YEARS:  # few others number so
            mentions[Mention(version, "prose")] = None
    return list(mentions)[:MAX_MENTIONS]


def reported_version(mentions: Collection[Mention], released: Collection[Number]) -> str | None:
    """The newest of those with the clearest label. Unless by name, it must have been released."""
    for label in ("project", "field", "prose"):
        versions = sorted(
            mention.version
            for mention in mentions
            if mention.label == label
            and (label == "project" or number_of(mention.version) in released)
        )
        if len(versions) > 1 and label == "prose":
            return None
        if versions:
            return max(versions, key=number_of)
    return None


def number_of(version: str) -> Number:
    """For ordering. A rebuild such as 2.1.0-2 counts, and a mark such as -rc1 does not."""
    found = re.match(rf"{_NUMBER}(?:-\d+)?", version)
    return tuple(map(int, re.findall(r"\d+", found[0]))) if found else ()


def own_tags(tags: Iterable[str], project: str) -> dict[Number, str]:
    """By their numbers. Where a repository releases several packages, only the project's own."""
    packages: dict[str, dict[Number, str]] = {}
    for tag in tags:
        if found := _TAG.fullmatch(tag):
            package = re.sub(
                r"^(?:releases?|rel|version)$", "", found["package"].lower().strip("-_@/=")
            )
            packages.setdefault(package, {}).setdefault(number_of(found["number"]), tag)
    if len(packages) == 1:
        return packages.popitem()[1]
    return packages.get(project.lower(), {}) | packages.get("", {})


def standing(reported: str, fixed_in: Number) -> Standing:
    number = number_of(reported)
    is_same_scheme = (number[0] >= _YEARS) == (fixed_in[0] >= _YEARS)
    is_vague = len(number) == 2 and number == fixed_in[:2] and any(fixed_in[2:])
    is_its_preview = number == fixed_in and re.search("[A-Za-z]", reported)
    if not is_same_scheme or is_vague or is_its_preview:
        return "unknown"
    return "older" if (*number, 0, 0)[:4] < (*fixed_in, 0, 0)[:4] else "newer"


def _labelled(document: Document) -> Iterator[tuple[str, str]]:
    """Each version, with the words before it: on its line, or else on the line above.

    Comments are left out, since their authors may run another.
    """
    above = ""
    for line in (document.title, *document.own_lines()):
        for found in _VERSION.finditer(line):
            before = line[max(0, found.start() - _LABEL_CHARS) : found.start()]
            label = before if re.search(r"\w", before) else above[-_LABEL_CHARS:]
            yield label.lower(), found["version"]
        above = line if re.search(r"\w", line) and not line.startswith("```") else above
