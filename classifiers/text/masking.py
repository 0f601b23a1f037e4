"""Masks every value in a quote, unless it is known to be harmless.

Redaction looks for what a secret looks like, and so misses the next shape. What ARK publishes is
held to the opposite rule: ordinary words stay, and so do counts, codes, times and the id that a
finding rests on. The more a place looks like a credential's, the more ordinary a word must be.
"""

import re
from collections.abc import Collection
from enum import IntEnum
from functools import cache, lru_cache
from importlib.resources import files

from classifiers.text.redaction import MASK

LOOK_BACK = 60  # characters
_LONGEST_NAME = 14
_LONGEST_COUNT = 12  # digits, after a word that says what they count
_LONGEST_AMOUNT = 8

_TOKEN = re.compile(
    rf"""(?x) (?P<harmless> {re.escape(MASK)} | \\[nrt] | %[0-9A-F]{{2}}
        | (?<![^\W_\u3400-\u9fff])
          (?: \d{{4}}[-/]\d\d[-/]\d\d(?:T\d\d:\d\d(?::\d\d)?)? | \d\d?:\d\d(?::\d\d)? )
          (?:[.,]\d{{1,9}})? (?:Z|[+-]\d\d:?\d\d)? (?![A-Za-z\d]) )
    | (?:密码|口令)[是为] | (?:(?!(?:密码|口令)[是为])[\u3400-\u9fff])+
    | [^\W\u3400-\u9fff] (?: (?: [^\W\u3400-\u9fff] | [-.@!#$^*~] | %(?![0-9A-F]{{2}})
                             | (?<=[a-zI])['’](?=(?:s|t|re|ve|ll|d|m)\b) )* [^\W\u3400-\u9fff] )?"""
)
# Values whose every piece would pass: bytes written one by one, and words that are a key together.
_IN_PIECES = re.compile(
    r"""(?ix) (?:%[\da-f]{2}){3,}+ | (?:\\+(?:x|u00)[\da-f]{2}){3,}+
    | \b[\da-f]{2}(?::[\da-f]{2}){5,}+ | (?<=<Buffer\ )[\da-f]{2}(?:\ [\da-f]{2})++
    | (?<=[\[{])\ ?(?:0x[\da-f]{2}|\d{2,3})(?:[, ]{1,2}(?:0x[\da-f]{2}|\d{2,3})\b){5,}+
    | (?P<name>(?:(?:pass|seed|recovery).?phrase|mnemonic)["']?\ ?[:=]\ ?["'`]?)
      [a-z]++(?:\ [a-z]++){3,}+"""
)
_PARTS = re.compile(r"[-._#$]+")
_CAMEL = re.compile(r"[A-Z]?[a-z]+|[A-Z]+s?(?![a-z])")
_SHORT_WORD = re.compile("a[inst]?|by|db|fs|i[dfnopst]|ms|no|o[fknrs]|to|u[ip]|w[as]")
_PREFIX = re.compile("^(?:un|re|non|de|pre|mis|auto|sub|over)")
_ENDING = re.compile("(?:e?s|ed|ing|ly|ers?|able|less|ness)$")
_PARTICIPLE = re.compile("[A-Za-z][a-z]{2,}(?:ed|ing)")
_CONTRACTION = re.compile(r"n?['’]\w+$")
_SMALL = re.compile(
    r"(?i)\d{1,3}(?:-\d{1,3})?(?:st|nd|rd|th|xx)?|x\d{1,9}|v?\d{1,4}(?:\.\d{1,3}){1,3}(?:\.x|-\d)?"
    r"|(?:(?:\d{1,3}-)?\d{1,7}(?:\.\d{1,3})?(?:[nµum]?s|secs?|mins?|hrs?|[mhdxk]|[kmgt]i?b?|[ap]m))+"
)
_ERROR_CODE = re.compile(
    r"(?:[A-Z]{1,3}|[A-Z]{2,10}-|CVE-\d{4}-)\d{3,5}|E[A-Z]{3,13}|SIG[A-Z]{3,5}\d?"
)

_SHORT_NAME = re.compile(r"[A-Z]{2,4}\d?s?|[A-Za-z][a-z]{1,3}|i[A-Z][a-z]{2,8}")
_FILE_NAME = re.compile(
    r"[A-Za-z_.-]+\.(?:lock|lck|pid|sock|log|jsonl?|ya?ml|db|py|[jt]s|go|rs|java)"
)
_DATE = re.compile(
    r"(?i)\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* [\d, ]{0,4}20\d\d$"
)

_WORK = (
    "message|msg|update|job|task|event|evt|record|item|offset|order|payment|invoice|webhook|entry"
    "|request|req|delivery|run|build|generation|epoch|lease|block|thread|worker"
    "|container|pod|transaction|txn?|execution|workflow|batch|call|消息|任务|订单|事件"
)
_COUNTED = re.compile(
    rf"(?i)(?:(?:(?<![a-z])(?:{_WORK}|process|attempt|retry|retries|restarts?|counter|count|port"
    r"|line|status|(?:exit|close|error|with) code|error|errno|signal|limit|size|after|over)"
    r"|pid|(?<![a-z])ms|(?-i:Ms)|进程|第)"
    r"(?:[ _-]?(?:id|no|number|count|is at|is))?[\s\"'`=:(#]{0,4}"
    r"|#|(?:\.\w{1,4}|localhost):)$"
)
_UNIT_FOLLOWS = re.compile(r"\+? ?(?:[a-z]{2,}s\b|[kKMG]i?B\b|ms\b|[次条个秒%])")
_ID_LABEL = re.compile(
    rf"(?i)(?:{_WORK}|session|handle|会话|(?<!val)id|idempotency.?key)[\s\"'`=:(#/\[]{{1,4}}$"
)
_ID_SHAPE = re.compile(
    rf"(?i)(?:{_WORK}|sess(?:ion)?)[_-].+|[a-z]+[_-][\d_-]+|[\da-f]{{8}}(?:-[\da-f]+){{4}}"
)

_PASSWORD = r"pass(?:w(?:or)?d|phrase|code)?|pwd?|psk|secret|(?<![a-z])(?:pin|otp)|密码|口令"
_CREDENTIAL = re.compile(
    rf"(?i)(?:{_PASSWORD}|token|key|auth\w*|cred\w*|log(?:ged|ging)?.?[io]n|sign\w*.?in|bearer"
    r"|identified|cookie|user(?:name)?|密钥|令牌)s?(?![a-z])"
)
_NEAR_CREDENTIAL = re.compile(rf"{_CREDENTIAL.pattern}[^.。\w]*+(?:[\w-]++[^.。\w]++){{0,3}}$")
_INTRODUCED = re.compile(rf"(?i)(?:{_PASSWORD}|\b(?:auth|with|using|is|was|as)|[^\w\s.])\W*$")
_IN_PASSWORD = re.compile(rf"""(?i)(?:{_PASSWORD})\W*(?:\w+\W+)?(?<!\w)b?["'][^"']+ $""")
_NAMED_PASSWORD = re.compile(
    rf"(?i)(?:{_PASSWORD})s?(?![a-z])[\w\"'`*]*\s*"
    r"(?:[:：=(]|[-=]>|(?:\w+ ){0,3}(?:is|was|to|as|of)\b|是|为)[\s:\"'`*]*$"
)
_VALUE = re.compile(r"""(?:=>?\s*|(?<!\w)b?["'“‘]|\w[:>]|\|\s*|(?<![\w-])--?[A-Za-z][\w-]* +)$""")
_IS_KEY = re.compile(r"""\\*["']?>* ?(?:=|:(?:\s|["'\[{\\])|\(|["']{2})""")
_DEFAULT_PASSWORD = re.compile(
    "(?i)admin|root|guest|test|postgres|mysql|redis|master|default|welcome|hello|demo|.+password"
)
_STATE = re.compile(
    r"\w{3,}(?:ed|ing)|true|false|null|none|(?:in)?valid|(?:in)?correct|wrong|empty|stale|set|held"
    r"|an?|the|not?|never|still|now|in|on|and|then|but|also|fine|ok|gone|lost|(?:in)?active|busy"
)
_MASK = re.escape(MASK)
# A password with punctuation in it falls into several values, and into scraps between them.
_JOINED_MASKS = re.compile(
    rf"(?:(?<![\w\]])\w{{1,2}}[/&;?+])?{_MASK}"
    rf"(?:[^\w\s\"'`)\]}}>]{{0,2}}(?:{_MASK}|(?<=[/&;?+])\w{{1,2}}\b(?!=))| {_MASK})*"
)


class _Place(IntEnum):
    """Where a word stands, as the number of the most common words that may stand there."""

    TEXT = 100_000
    PHRASE = 10_000
    VALUE = 4_500


def mask(
    text: str,
    ids: Collection[str] = (),
    *,
    after: str = "",
    known: Collection[str] = (),
    names: Collection[str] = (),
) -> str:
    """`text` stood `after` other text, which may say what it is.

    `ids` are the values that a finding rests on. In small letters, `known` words always stay,
    and `names` stay where any ordinary word would.
    """
    text = _IN_PIECES.sub(lambda found: (found["name"] or "") + MASK, text)
    names_credential = bool(_CREDENTIAL.search(after + text))

    def masked(token: re.Match[str]) -> str:
        word = token[0]
        plain = not names_credential and _is_ordinary(word, _Place.VALUE)
        if plain or token["harmless"] or word.lower() in known:
            return word
        before = (after + text[max(0, token.start() - LOOK_BACK) : token.start()])[-LOOK_BACK:]
        return word if _may_stay(token, before, ids, word.lower() in names) else MASK

    return _JOINED_MASKS.sub(MASK, _TOKEN.sub(masked, text))


@lru_cache(maxsize=4096)
def mask_title(title: str) -> str:
    """A title is little use without the names in it."""
    return mask(title, names=values_in(title.lower()))


def values_in(text: str) -> set[str]:
    return {token[0] for token in _TOKEN.finditer(text)}


def _may_stay(token: re.Match[str], before: str, ids: Collection[str], is_name: bool) -> bool:
    word, text, end = token[0], token.string, token.end()
    guarded = bool(_NEAR_CREDENTIAL.search(before))
    is_password = _NAMED_PASSWORD.search(before) or _IN_PASSWORD.search(before)
    is_count = word.isdigit() and len(word) <= _LONGEST_COUNT and _COUNTED.search(before)
    is_id = word in ids and (
        _ID_LABEL.search(before) or (_ID_SHAPE.fullmatch(word) and not guarded)
    )
    if (is_count or is_id) and not is_password:
        return True
    is_key = bool(_IS_KEY.match(text, end))
    is_value = bool(_VALUE.search(before)) and not is_key
    if (guarded and is_value) or is_password:
        telling = is_key or _STATE.fullmatch(word) or _CREDENTIAL.match(word)
        return bool(telling) and _is_ordinary(word, _Place.VALUE)
    if _SMALL.fullmatch(word) or (not guarded and _ERROR_CODE.fullmatch(word)):
        return True
    if is_value or (guarded and (_INTRODUCED.search(before) or not word.isalpha())):
        return _is_ordinary(word, _Place.VALUE)
    if word.isdigit():
        is_amount = len(word) < _LONGEST_AMOUNT and _UNIT_FOLLOWS.match(text, end)
        return bool(is_amount or _DATE.search(before + word))
    is_name = is_name or bool(_FILE_NAME.fullmatch(word))
    is_short = _SHORT_NAME.fullmatch(word) and not (guarded and word.islower())
    return bool(is_short) or _is_ordinary(word, _Place.TEXT, is_name)


@lru_cache(maxsize=16_384)
def _is_ordinary(word: str, place: _Place, rare_words: bool = False) -> bool:
    if not word.isascii() and word.isalpha():
        # Other languages have no list of words, so only case and place tell a value from one.
        caseless = word.upper() == word.lower()
        return caseless or (place != _Place.VALUE and word[1:] == word[1:].lower())
    if place == _Place.VALUE and _DEFAULT_PASSWORD.fullmatch(word):
        return False
    parts = _PARTS.split(_CONTRACTION.sub("", word).strip("_"))
    if word.count(".") > 1:  # a path into a record
        parts = [part for part in parts if not (part.isdigit() and len(part) <= 3)]
    if len(parts) > 2 and "." not in word and not rare_words:  # as a passphrase is written
        place = min(place, _Place.PHRASE)
    return all(_is_known(part, place, rare_words) for part in parts)


def _is_known(part: str, place: _Place, rare_words: bool) -> bool:
    """A word, a number of two digits, or several words in camel case."""
    if _rank(part.lower()) < place or (part.isdigit() and len(part) <= 2):
        return True
    if _PARTICIPLE.fullmatch(part):
        place = _Place.TEXT
    return part.isalpha() and all(
        # Random letters fall into many short "words".
        _SHORT_WORD.fullmatch(word)
        if len(word) <= 2
        else _rank_of_stem(word) < place or (rare_words and len(word) <= _LONGEST_NAME)
        for word in map(str.lower, _CAMEL.findall(part))
    )


def _rank_of_stem(word: str) -> int:
    forms = [word]
    for whole in (word, _PREFIX.sub("", word)):
        stem = _ENDING.sub("", whole)
        forms += (whole, stem, f"{stem}e", re.sub(r"(.)\1$", r"\1", stem))
    return min(_rank(form) for form in forms if len(form) > 2)


def _rank(word: str) -> int:
    return _ranks().get(word, _Place.TEXT)


@cache
def _ranks() -> dict[str, int]:
    words = (files(__package__) / "words.txt").read_text(encoding="utf-8").split()
    return {word: rank for rank, word in enumerate(words)}
