"""Splits English and Chinese text into the words that the lexicon and the weights know."""

import re
from functools import lru_cache

# Identifiers fall apart at case changes and underscores; Chinese goes by the character.
_TOKEN = re.compile(
    r"[A-Z]?[a-z]+(?:['’][a-z]{1,2})?|[A-Z]+(?:s|'T)?(?![a-z])|\d+(?:\.\d+)*|[\u4e00-\u9fff%?,，;]"
)
_ADDRESS = re.compile(r"https?://\S+")
_NEGATED = re.compile(r"(\w+?)n'?t")
_AUXILIARIES = {"do": "do", "does": "does", "did": "did", "ca": "can", "wo": "will"} | {
    verb: verb
    for verb in ("is", "are", "was", "were", "has", "have", "had", "could", "would", "should")
}
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|(?<![su])s)$")
_DOUBLED = re.compile(r"(?<=\w{2})([bdgmnprt])\1$")
_KNOWN_NUMBERS = {"0", "1", "2", "3", "100", "401", "403", "404", "409", "410", "429"}


def words_of(text: str) -> list[str]:
    return [word for token in _TOKEN.findall(_ADDRESS.sub(" ", text)) for word in _normal(token)]


@lru_cache(maxsize=50_000)
def _normal(token: str) -> tuple[str, ...]:
    token = token.lower().replace("’", "'")
    if token[0].isdigit():
        return (token if token in _KNOWN_NUMBERS else "9",)
    if token == "cannot":
        return ("can", "not")
    if (negated := _NEGATED.fullmatch(token)) and negated[1] in _AUXILIARIES:
        return (_stem(_AUXILIARIES[negated[1]]), "not")
    return (_stem(token.partition("'")[0].replace("，", ",")),)


def _stem(word: str) -> str:
    word = _DOUBLED.sub(r"\1", _SUFFIX.sub("", word))
    if len(word) > 3:
        word = word.removesuffix("e")
    return word[:-1] + "i" if len(word) > 2 and word.endswith("y") else word
