"""What the reporter says about the output: that it repeats for ever, that nothing is running."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from classifiers.logs.parsing.cues import Vocabulary
from classifiers.text.sentences import Passage

Claim = Literal[
    "endless", "ends", "fast", "interrupted", "restarted", "nobody", "holder-alive",
    "cleared-by-hand", "persists", "fresh-works", "fresh-fails", "every-turn", "recovered", "twice",
    "lost", "silent", "still-up", "left-behind", "as-designed",
]  # fmt: skip

_CLAIMS = Vocabulary[str]("claims.toml")
_SHORT_REPORT = 700  # characters of prose
_SHORT_OUTPUT = 12  # different lines
# "... repeats for ever ...", written into the excerpt
_REMARK = re.compile(r"(?:\.{3}|…|[(（<\[#]|//) ?(?:[a-z]+ |[\u4e00-\u9fff])[^:=]{0,70}$", re.I)
_SUPPOSED = re.compile(r"(?i)\b(?:would|could|may|might|should)\b(?! ?not|n't)|[?？]$|^如果|希望")
_NO_PROCESS = (
    r"(?:memory|rss|heap|data|queue|backlog"
    r"|(?:file|log|row|record|entrie|image|volume|message|error)s?)\b"
)
# Words of a claim that deny it, or that speak of something else.
_HOLLOW = re.compile(
    rf"""(?ix) (?:\bnot|n['’]t|\bnever|\bnothing|\bno)\ (?:\w+\ )?
        (?:retr|repeat|loop|crash|kill|interrupt|orphan|zombie|leak|infinite|endless)[^,.;]*
    | \b(?:tak|took|hang|hung|wait|block|load|spin|stuck|stay)\w*\ (?:\S+\ ){{0,3}}
        (?:for\ ?ever|indefinitely)
    | \b(?:until|if|whether|unless|ensures?|make\ sure)\ (?:that\ )?no[^,.;]*
    | \b(?:I|we)(?:'ve|\ have)?\ (?:tried|keep\ (?:re)?trying)[^,.;]*
    | \b(?:restart|reboot)\w*\ (?:\S+\ ){{0,3}}(?:does|did)(?:\ not|n['’]t)\ (?:help|fix|change)
    | \b{_NO_PROCESS}\ (?:\w+\ ){{0,2}}(?:accumulat|pil(?:e|ing)|builds?\ up|linger|behind|leak)\w*
    | \borphan\w*\ {_NO_PROCESS} | \bmissing\ (?:an?|the|their|its)\b
    | \b(?:typo|docs)\b[^,.;]*fixed | \b(?:password|factory)\ reset | \breset\ (?:link|e?mail)
    | \b(?:avoid|prevent)\w*\ [^,.;]*
    | \b(?:is|gets)\ aborted | \brepeat\w*\ (?:once\ )?for\ (?:each|every)
    | \bkilled\ nothing | (?:不会|不是|并没有|并未)[^，。]*"""
)


class Account:
    """Read only when a detector asks, which few reports give cause for."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages

    def says(self, *claims: Claim) -> Passage | None:
        """The first sentence with the first of these claims that is made."""
        return next((self._claims[claim] for claim in claims if claim in self._claims), None)

    @cached_property
    def _claims(self) -> dict[str, Passage]:
        found: dict[str, Passage] = {}
        told = [p for p in self._passages if p.role != "output" or _REMARK.match(p.text)]
        short = sum(len(passage.text) for passage in told) <= _SHORT_REPORT
        short &= len(self._passages) - len(told) <= _SHORT_OUTPUT
        for passage in told:
            if passage.section == "setup" or _SUPPOSED.search(passage.text):
                continue
            for claim in _CLAIMS.find(_HOLLOW.sub(" ", passage.text).encode(errors="replace")):
                if short or not claim.startswith("loosely-"):
                    found.setdefault(claim.removeprefix("loosely-"), passage)
        return found
