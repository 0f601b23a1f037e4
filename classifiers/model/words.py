"""Splits English and Chinese text into the words that the lexicon and the weights know."""

import re
from functools import cache, lru_cache

# Identifiers fall apart at case changes and underscores; Chinese goes by the character.
_TOKEN = re.compile(
    r"[A-Z]?[a-z]+(?:['’][a-z]{1,2})?|[A-Z]+(?:s|'T)?(?![a-z])|\d+(?:[.,]\d+)*|[\u4e00-\u9fff%?;]"
)
_ADDRESS = re.compile(r"https?://\S+")
_NEGATED = re.compile(
    r"(do|does|did|ca|wo|is|are|was|were|has|have|had|could|would|should)n'?t|(can)not"
)
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|(?<![su])s)$")
_DOUBLED = re.compile(r"(?<=\w{2})([bdgmnprt])\1$")
_ARTICLES = frozenset(("a", "an", "the"))
_KNOWN_NUMBERS = frozenset(
    ("0", "1", "2", "3", "100", "401", "403", "404", "409", "410", "429", "200", "400")
)
_ANY_NUMBER = "9"
# As the name of a state, each of these means something else than its stem does.
_STATES = frozenset(
    """
    running pending queued processing working starting started stopping executing waiting
    terminating cancelling canceling deleting creating syncing indexing uploading deploying
    building streaming generating initializing parsing finalizing spawning restoring compacting
    claimed assigned dispatched scheduled thinking loading locked closed disabled handled handling
    completed finished delivered processed committed consumed answered failing limited windows
    """.split()  # noqa: SIM905
)
_PARTICIPLES = (
    *("close closed", "disable disabled", "complete completed", "finish finished", "fail failing"),
    *("deliver delivered", "commit committed", "consume consumed", "answer answered"),
    *("dispatch dispatched", "execute executing", "wait waiting", "start started"),
    *("spawn spawning", "delete deleting", "create creating", "load loading", "sync syncing"),
)
_IRREGULAR = {
    form: forms.split()[0]
    for forms in (
        *("be is are was were been being am", "do does did doing", "have has had having"),
        *("go goes went going", "get got gotten", "use used using", "die died dying"),
        *("send sent", "run ran", "hold held", "keep kept", "write wrote written", "show shown"),
        *("take took taken", "give gave given", "throw threw thrown", "see saw seen", "pay paid"),
        *("become became", "sit sat", "say said", "can ca", "will wo", "id ids", "burn burnt"),
        *("lose lost losing", "hang hung", "leave left", "break broke broken", "child children"),
        *("come came", "make made", "think thought", "wake woke", "freeze froze", "try tried"),
        *("add added adding", "succeed succeeded succeeds", "exceed exceeded exceeds"),
    )
    for form in forms.split()
}


def words_of(text: str) -> list[str]:
    return [word for token in _TOKEN.findall(_ADDRESS.sub(" ", text)) for word in _normal(token)]


def forms_of(word: str) -> tuple[str, ...]:
    """What a word of the lexicon matches: itself, and its participle where that names a state."""
    return (word, _participles()[word]) if word in _participles() else (word,)


@cache
def _participles() -> dict[str, str]:
    return {_stem(verb): participle for verb, participle in map(str.split, _PARTICIPLES)}


def is_han(word: str) -> bool:
    return word >= "\u4e00"


@lru_cache(maxsize=50_000)
def _normal(token: str) -> tuple[str, ...]:
    token = token.lower().replace("’", "'")
    if token in _ARTICLES:
        return ()
    if token[0].isdigit():
        return (token if token in _KNOWN_NUMBERS else _ANY_NUMBER,)
    if negated := _NEGATED.fullmatch(token):
        return (_stem(negated[1] or negated[2]), "not")
    return (_stem(token.partition("'")[0]),)


def _stem(word: str) -> str:
    if word in _STATES:
        return word
    word = _IRREGULAR.get(word) or _DOUBLED.sub(r"\1", _SUFFIX.sub("", word))
    if len(word) > 3:
        word = word.removesuffix("e")
    return word[:-1] + "i" if len(word) > 2 and word.endswith("y") else word
