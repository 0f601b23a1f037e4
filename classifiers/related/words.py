"""Text as hashed word stems. The hashes are stored: see `fingerprint.VERSION`."""

import re
from functools import lru_cache
from threading import Lock
from zlib import crc32

import Stemmer

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_CJK}]{{1,60}}|[^\W{_CJK}]{{1,60}}(?:[./-][^\W{_CJK}]{{1,60}}){{0,3}}")
_CJK_START = re.compile(f"[{_CJK}]")
_JOINT = re.compile(r"[./-]")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_ADDRESS = re.compile(r"0x[0-9a-f]*|(?=.*\d)[0-9a-f]{7,}")
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an and are as at be been but by can could did do does for from had has have how i if
        in into is it its me my of on or our s should so t than that the their them then there
        these they this those to us was we were what when which will with would you your""",
    )
)

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = Lock()


def hash_text(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


@lru_cache(maxsize=30_000)
def stems(token: str) -> tuple[list[str], list[str]]:
    """The words of a token in order, and the compound names that they were split from."""
    if _CJK_START.match(token):  # no spaces there, so pairs of characters stand in for words
        return [token[i : i + 2] for i in range(max(1, len(token) - 1))], []
    words: list[str] = []
    names = _JOINT.split(token)
    compounds = [token.lower()] if len(names) > 1 else []
    for name in names:
        if _ADDRESS.fullmatch(name):
            continue
        parts = [part.lower() for part in _PART.findall(name)]
        with _stemmer_lock:
            words += _stemmer.stemWords([part for part in parts if part not in _STOP_WORDS])
            if len(parts) > 1:
                compounds.append(_stemmer.stemWord(name.lower()))
    return words, compounds


def title_stems(title: str) -> set[str]:
    return {stem for token in tokens(title) for stem in stems(token)[0]}


@lru_cache(maxsize=30_000)
def _hashed_stems(token: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
    words, compounds = stems(token)
    return tuple(map(hash_text, words)), tuple(map(hash_text, compounds))


def hashed_words(text: str) -> tuple[list[int], list[int]]:
    """`stems` of a whole text, hashed."""
    words: list[int] = []
    compounds: list[int] = []
    for token_words, token_compounds in map(_hashed_stems, tokens(text)):
        words += token_words
        compounds += token_compounds
    return words, compounds
