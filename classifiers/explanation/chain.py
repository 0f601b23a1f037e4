"""Tells a finding as trigger, what was left behind, what that blocks and symptom, in quotes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from classifiers.explanation.cues import Sentences, cues_of, shared_cues
from classifiers.text.sentences import Passage
from classifiers.values import Evidence, Finding, Role, Step

_OPENS_WITH_A_CONDITION = re.compile(
    r"(?i)(?:after|when(?:ever)?|once|if|during|following|upon|on) [^,]{8,},|[^，]{3,}[后时]，"
)
_CLAUSE_BREAK = re.compile(
    r"[;；] ?|,? [—–→] |, (?=(?:so|causing|leaving|which|but|yet|and (?:the|then|so|it))\b)"
    r"| and (?=the \w+ (?:\w+ )?(?:keeps|stays|remains|is|never)\b)|，(?=导致|所以|因此|于是|但)"
)
_CONDITION = re.compile(r"(?<!even)(?<!ly) (?=(?:after|when|whenever|once|following) )")
_AROUND_A_CLAUSE = re.compile(
    r"^(?:\[[^\]]{1,20}\]:? ?|(?i:bug: |and |but |yet |so |or |which )|[但\s*])+|[\s*,]+$"
)
_LONGEST_TRIGGER = 110  # a longer clause says more than when
_NEAR = 4  # passages, from a cause to its effect
_SHORTEST = 16  # bytes, which suits both languages; less is a label and no statement


@dataclass(frozen=True, slots=True)
class _Clause:
    place: int  # of its passage
    text: str


class Story:
    """What a report says happened. It hands out each of its words once."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        output = {place for place, passage in enumerate(passages) if passage.role == "output"}
        self._sentences = whole = Sentences((passage.text for passage in passages), output)
        untold = whole.matching("@denied|@wished & !@output") | whole.matching(
            "@output & @source-code"
        )
        self._outlasted = whole.matching("@outlasted")
        self._all = [
            _Clause(place, text)
            for place, passage in enumerate(passages)
            if place not in untold and not is_instruction(passage)
            for text in _clauses(passage)
            if len(text.encode(errors="replace")) >= _SHORTEST
        ]
        self._clauses = Sentences(
            (clause.text for clause in self._all),
            (at for at, clause in enumerate(self._all) if clause.place in output),
        )
        self._quoted: list[str] = []
        self._places: dict[str, int] = {}  # by pattern, the passage that tells what was left

    def chain(self, finding: Finding) -> tuple[Step, ...]:
        steps: dict[Role, Evidence] = {}
        for evidence in finding.evidence:
            seen = _observed_role(evidence)
            if seen and seen not in steps and self._is_fresh(evidence.quote):
                steps[seen] = evidence
                self._quoted.append(evidence.quote)
        for role in get_args(Role):
            if role not in steps and (clause := self._best(finding, role)):
                passage = self._passages[clause.place]
                steps[role] = Evidence(passage.source, clause.text, passage.line)
                self._quoted.append(clause.text)
                if role == "leftover":
                    self._places[finding.pattern] = clause.place
        return tuple(Step(role, steps[role]) for role in get_args(Role) if role in steps)

    def feeds(self, cause: str, effect: str) -> bool:
        """Whether the report goes on from one's leftover to the other's, as a consequence."""
        first, last = self._places.get(cause), self._places.get(effect)
        if first is None or last is None or effect not in cues_of(cause).get("feeds", ()):
            return False
        joints = self._sentences.matching("@causal & !@output")
        return 0 <= last - first <= _NEAR and any(first <= at <= last for at in joints)

    def sets_apart(self, one: str, other: str) -> bool:
        """Whether the report speaks of separate faults, and tells these two apart."""
        places = {self._places.get(one), self._places.get(other)}
        said = self._sentences.matching("@separate & !@not")
        return bool(said) and None not in places and len(places) == 2

    def _best(self, finding: Finding, role: Role) -> _Clause | None:
        """The first cue's first clause; the title's only if nothing else tells the step."""
        cues = (shared_cues()["chain"] | cues_of(finding.pattern).get("chain", {}))[role]
        only = {"trigger": " & !@cure & !@output", "symptom": ""}.get(role, " & !@output")
        candidates = [
            (self._passages[clause.place].role == "title", rank, at)
            for rank, cue in enumerate(cues)
            for at in self._clauses.matching(cue + only)
            if self._is_fresh((clause := self._all[at]).text)
            and (role != "trigger" or self._may_trigger(clause))
        ]
        return self._all[min(candidates)[-1]] if candidates else None

    def _may_trigger(self, clause: _Clause) -> bool:
        brief = len(clause.text) <= _LONGEST_TRIGGER and ", " not in clause.text
        return brief and clause.place not in self._outlasted

    def _is_fresh(self, quote: str) -> bool:
        return not any(overlap(quote, earlier) for earlier in self._quoted)


def overlap(quote: str, other: str) -> bool:
    return quote.lower() in other.lower() or other.lower() in quote.lower()


def is_instruction(passage: Passage) -> bool:
    """Output that is pasted among the steps to reproduce did happen."""
    return passage.section in ("steps", "setup") and passage.role != "output"


def _observed_role(evidence: Evidence) -> Role | None:
    if evidence.observation is None:
        return "trigger" if evidence.is_trigger else None
    left = evidence.observation.kind in shared_cues()["chain"]["observed-leftover"]
    return "leftover" if left else "symptom"


def _clauses(passage: Passage) -> Iterator[str]:
    """Each clause, and then its parts before and from a condition that ends it."""
    text = passage.text
    if passage.role == "output":
        yield text
        return
    if opening := _OPENS_WITH_A_CONDITION.match(text):
        yield _trimmed(opening[0][:-1])
        text = text[opening.end() :]
    for clause in _CLAUSE_BREAK.split(text):
        yield _trimmed(clause)
        if len(parts := _CONDITION.split(clause, maxsplit=1)) == 2:
            yield from map(_trimmed, parts)


def _trimmed(clause: str) -> str:
    return _AROUND_A_CLAUSE.sub("", clause)
