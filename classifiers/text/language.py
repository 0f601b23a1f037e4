"""Which language a report's prose is in. Code, logs and a form's headings do not count."""

import re
from collections.abc import Iterable

from classifiers.text.sentences import Passage
from classifiers.values import Language

_SAMPLE_CHARS = 5_000
_LEAST_FOREIGN_WORDS = 3
_WORD = re.compile(r"[^\W\d_]+")
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff]")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1cff\uac00-\ud7af]+")
_ENGLISH = re.compile(
    "the|and|is|are|was|not|of|to|it|that|this|with|when|after|for|but|from|be|does|has|have|you"
)
# Common words of other languages in Latin letters, none of them English.
_FOREIGN = re.compile(
    "der|und|nicht|ist|das|ein|eine|wird|nach|auf|ich|dem|bleibt|beim|sich|von|zu"
    "|le|la|les|une|est|pas|que|qui|dans|pour|sur|avec|du|des|je|ne|il|et|au"
    "|el|los|las|una|por|para|con|se|del|cuando|pero|um|uma|com|ao|quando|di|che|dopo|della"
    "|het|een|niet|van|wordt|nie|się|na|jest|po|bir|ve|sonra|yang|tidak|dan|setelah|och|inte"
    "|[a-z]*[\u00df-\u024f\u1e00-\u1eff][a-z\u00df-\u024f\u1e00-\u1eff]*"
)


def language_of(passages: Iterable[Passage]) -> Language | None:
    """None for a language that the classifier cannot read."""
    prose = " ".join(one.text for one in passages if one.role != "output")[:_SAMPLE_CHARS]
    latin, han = len(_LATIN_WORD.findall(prose)), len(_HAN.findall(prose))
    kana = len(_KANA.findall(prose))
    # Prose about software is full of English names in any language, so parity is enough.
    if kana > han / 5:
        return None if han + kana > latin else "en"
    if han > latin:
        return "zh"
    words = _WORD.findall(prose.lower())
    foreign = len(_OTHER_SCRIPT.findall(prose)) + len(set(filter(_FOREIGN.fullmatch, words)))
    if foreign < _LEAST_FOREIGN_WORDS:
        return "en"
    return None if foreign > 2 * len(set(filter(_ENGLISH.fullmatch, words))) else "en"
