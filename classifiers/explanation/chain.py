"""Tells a finding as trigger, what was left behind, what that blocks and symptom, in quotes."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple, get_args

from classifiers.explanation.clauses import clauses_of
from classifiers.explanation.cues import Sentences, cues_of, shared_cues
from classifiers.text.sentences import Passage
from classifiers.values import Evidence, Finding, Role, Step

_OPENING = 10  # a report's first passages tell its fault; later ones often digress
_SHARED_WORDS = 3  # with the title, for a later passage to count as being about the fault
_NEAR = 6  # passages, from a cause to its effect
_LONGEST_TRIGGER = 120  # a longer clause says more than when
_STEM = re.compile(r"(?<![a-z])[a-z]{4,5}|(?=([一-鿿]{2}))")


class _Clause(NamedTuple):
    place: int  # of its passage
    text: str


class Story:
    """What a report says happened. It hands out each of its words once."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        output = {place for place, passage in enumerate(passages) if passage.role == "output"}
        self._sentences = whole = Sentences((passage.text for passage in passages), output)
        untold = whole.matching("@denied|@wished|@aside & !@output")
        untold |= whole.matching("@output & @source-code")
        untold |= {place for place, passage in enumerate(passages) if _is_instruction(passage)}
        self._untold = {passages[place].text for place in untold}
        self._told = [
            _Clause(place, text)
            for place, passage in enumerate(passages)
            if place not in untold
            for text in ([passage.text] if place in output else clauses_of(passage.text))
        ]
        self._clauses = Sentences(
            (clause.text for clause in self._told),
            (at for at, clause in enumerate(self._told) if clause.place in output),
        )
        self._quoted: list[str] = []
        self._places: dict[str, int] = {}  # by pattern, the passage that tells its mechanism

    def tells(self, evidence: Evidence) -> bool:
        """False for a step to reproduce, a wish, a remedy or a line of source."""
        return evidence.observation is not None or evidence.quote not in self._untold

    def chain(self, finding: Finding) -> tuple[Step, ...]:
        steps: dict[Role, Evidence] = {}
        for evidence in finding.evidence:
            seen = _observed_role(evidence)
            if seen and seen not in steps and self._is_fresh(evidence.quote):
                steps[seen] = evidence
                self._quoted.append(evidence.quote)
        about = self._about(finding)
        for role in get_args(Role):
            if role not in steps and (clause := self._best(finding.pattern, role, about)):
                passage = self._passages[clause.place]
                steps[role] = Evidence(passage.source, clause.text, passage.line)
                self._quoted.append(clause.text)
                if role == "leftover" or (role == "blocked" and passage.role != "title"):
                    self._places.setdefault(finding.pattern, clause.place)
        return tuple(Step(role, steps[role]) for role in get_args(Role) if role in steps)

    def feeds(self, cause: str, effect: str) -> bool:
        """Whether the report goes on from one's mechanism to the other's, as a consequence."""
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

    def _about(self, finding: Finding) -> set[int]:
        """The passages that can be trusted to be about this finding."""
        title = _stems(" ".join(one.text for one in self._passages if one.role == "title"))
        return {
            place
            for place, passage in enumerate(self._passages)
            if place < _OPENING
            or any(overlap(passage.text, evidence.quote) for evidence in finding.evidence)
            or len(title & _stems(passage.text)) >= _SHARED_WORDS
        }

    def _best(self, pattern: str, role: Role, about: Collection[int]) -> _Clause | None:
        """The first cue's first clause; the title's only if nothing else tells the step."""
        candidates = [
            (self._passages[clause.place].role == "title", rank, at)
            for rank, cue in enumerate(_cues(pattern, role))
            for at in self._clauses.matching(cue)
            if (clause := self._told[at]).place in about and self._is_fresh(clause.text)
            if role != "trigger" or self._may_trigger(clause, pattern)
        ]
        return self._told[min(candidates)[-1]] if candidates else None

    def _may_trigger(self, clause: _Clause, pattern: str) -> bool:
        """An event is the trigger only in a sentence that says what came of it."""
        sentence = self._passages[clause.place]
        results = (cue for role in get_args(Role)[1:] for cue in _cues(pattern, role))
        return (
            len(clause.text) <= _LONGEST_TRIGGER
            and clause.place not in self._sentences.matching("@outlasted")
            and (
                sentence.role == "title"
                or any(clause.place in self._sentences.matching(cue) for cue in results)
            )
        )

    def _is_fresh(self, quote: str) -> bool:
        return not any(overlap(quote, earlier) for earlier in self._quoted)


def overlap(quote: str, other: str) -> bool:
    quote, other = (text.lower().strip("\"`'.") for text in (quote, other))
    return quote in other or other in quote


def _is_instruction(passage: Passage) -> bool:
    """Output that is pasted among the steps to reproduce did happen."""
    return passage.section in ("steps", "setup") and passage.role != "output"


def _cues(pattern: str, role: Role) -> list[str]:
    cues = (shared_cues()["chain"] | cues_of(pattern).get("chain", {}))[role]
    but = " & !@cure" if role == "trigger" else ""
    return [cue if "@output" in cue else f"{cue}{but} & !@output" for cue in cues]


def _observed_role(evidence: Evidence) -> Role | None:
    if evidence.observation is None:
        return "trigger" if evidence.is_trigger else None
    left = evidence.observation.kind in shared_cues()["chain"]["observed-leftover"]
    return "leftover" if left else "symptom"


def _stems(text: str) -> set[str]:
    return {stem[0] or stem[1] for stem in _STEM.finditer(text.lower())}
