"""Which of the ranked cases a comment links, and why."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from classifiers.related.ranking import Match
from classifiers.related.search import Search
from classifiers.values import Case, Diagnosis, Related

MAX_SHOWN = 3
CONSIDERED = 8
MECHANISM_POOL = 12
MAX_MECHANISM_LINKS = 2
MAX_CHAIN = 20

# How alike two reports must be for a link to be worth a reader's time.
MIN_STRENGTH = 0.15
MIN_SHARED_WORDS = 3
SAME_WORDING = 0.85
# Among many reports some share a harness, a set-up or a noisy log line, and are about different
# faults. So as a repository grows between these sizes, the titles have to agree too.
SIZES = (100, 2_000)
MIN_TITLES = (0.0, 0.65)
MIN_TITLES_WITH_ERROR = (0.0, 0.55)
MIN_STRENGTH_WITH_ERROR = (0.03, 0.06)
SAME_ERRORS = 0.9  # reports whose errors are all the same need no more than in a small repository
# The closest case whose pattern is likely on both sides needs no word in common. These bounds on
# the wording are for further such cases, and for those where the pattern is only possible.
FURTHER_MECHANISM = 0.15
DOUBTFUL_MECHANISM = 0.22


def candidates(search: Search, diagnosis: Diagnosis, limit: int) -> list[Related]:
    """The links worth showing, those by symptom first, and then the `limit` best other cases."""
    index, shortlist = search.index, search.shortlist
    kin = {number for one in diagnosis.findings for number in index.by_pattern.get(one.pattern, ())}
    kin = shortlist.best(MECHANISM_POOL, kin) if kin else kin
    matches = search.matches_with(kin)
    also = kin | search.errors.keys()
    considered = [
        *matches[:CONSIDERED],
        *(match for match in matches[CONSIDERED:] if also and match.number in also),
    ]
    if search.is_blank_form and not diagnosis.findings:
        considered = []
    symptoms = _new(search, _same_symptom(search, considered), [])
    mechanisms = _new(search, _same_mechanism(considered, diagnosis), symptoms)
    if limit > len(matches):
        matches = search.matches_with(kin | shortlist.best(limit))
    others = [Related(one.entry.case, one.score, False) for one in matches[: limit + MAX_SHOWN]]
    return [*symptoms, *mechanisms, *others]


def choose(found: Sequence[Related], limit: int) -> tuple[Related, ...]:
    """Best first, with every shown link among the first three and no score above the last."""
    ranked = sorted(found, key=lambda link: -link.score)
    mechanisms = [link for link in found if link.reason == "same-mechanism"]
    symptoms = [link for link in ranked if link.shown and link.reason != "same-mechanism"]
    symptoms.sort(key=lambda link: not (link.case.fixed_by or link.case.kind == "pull"))
    # Look-alikes leave one place for the link that no search by words would find.
    shown = symptoms[: MAX_SHOWN - bool(mechanisms)] + mechanisms[:MAX_MECHANISM_LINKS]
    shown = shown[:MAX_SHOWN]
    others = [one for one in ranked if not one.shown and all(one.case != s.case for s in shown)]
    free = MAX_SHOWN - len(shown)
    ordered = sorted(shown + others[:free], key=lambda link: -link.score)
    for link in others[free:limit]:
        ceiling = ordered[-1].score
        ordered.append(link if link.score <= ceiling else replace(link, score=ceiling))
    return tuple(ordered[:limit])


def is_similar(match: Match, reports: int) -> bool:
    if match.strength < MIN_STRENGTH or match.shared_words < MIN_SHARED_WORDS:
        return False
    return match.wording >= SAME_WORDING or match.titles >= _at_size(MIN_TITLES, reports)


def is_same_failure(match: Match, reports: int) -> bool:
    """For a match that shares a rare error."""
    size = 0 if match.errors >= SAME_ERRORS else reports
    return is_similar(match, reports) or (
        match.strength >= _at_size(MIN_STRENGTH_WITH_ERROR, size)
        and match.titles >= _at_size(MIN_TITLES_WITH_ERROR, size)
    )


def _at_size(bounds: tuple[float, float], reports: int) -> float:
    return float(np.interp(reports, SIZES, bounds))


def _same_symptom(search: Search, matches: Sequence[Match]) -> Iterator[Related]:
    reports = len(search.shortlist.numbers)
    for match in matches:
        error = search.errors.get(match.number)
        if error and is_same_failure(match, reports):
            yield Related(match.entry.case, match.score, True, "same-error", error)
        elif is_similar(match, reports):
            yield Related(match.entry.case, match.score, True, "similar-text")


def _same_mechanism(matches: Sequence[Match], diagnosis: Diagnosis) -> Iterator[Related]:
    needed_if_sure = 0.0
    for match in sorted(matches, key=lambda match: -match.wording):
        case = match.entry.case
        for finding in diagnosis.findings:
            sure = finding.level == "likely" and finding.pattern in case.patterns
            needed = needed_if_sure if sure else DOUBTFUL_MECHANISM
            if match.wording >= needed and finding.pattern in match.entry.patterns:
                yield Related(case, match.score, True, "same-mechanism", finding.pattern)
                needed_if_sure = FURTHER_MECHANISM
                break


def _new(search: Search, links: Iterable[Related], taken: Sequence[Related]) -> list[Related]:
    """The links, led to their originals, that tell the reader something new."""
    kept: list[Related] = []
    for link in links:
        case = _original(search, link.case)
        if search.clues.mentioned & {case.number, link.case.number}:
            continue
        if any(_one_story(case, other.case) for other in (*taken, *kept)):
            continue
        if link.reason != "same-mechanism" or case.verdict != "dismissed":
            kept.append(replace(link, case=case))
    return kept[:MAX_SHOWN]


def _original(search: Search, case: Case) -> Case:
    chain = {case.number: case}
    while (target := case.duplicate_of) and search.is_earlier(target):
        if target in chain:  # a cycle: every way into it must end at the same case
            numbers = list(chain)
            return chain[min(numbers[numbers.index(target) :])]
        if target not in search.index.entries or len(chain) > MAX_CHAIN:
            break
        case = chain[target] = search.index.entries[target].case
    return case


def _one_story(first: Case, second: Case) -> bool:
    """Whether they are one case, or an issue and the fix that is shown with it anyway."""
    return first.number in (second.number, second.fixed_by) or first.fixed_by == second.number
