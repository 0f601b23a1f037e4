"""Which earlier issues may report the same fault as a new one."""

from classifiers.related.complaints import is_wish
from classifiers.related.fingerprint import VERSION
from classifiers.related.index import Tie
from classifiers.related.links import MIN_SHARED_WORDS
from classifiers.related.ranking import Match
from classifiers.related.rarity import information
from classifiers.related.search import Search

MAX_TIES = 12  # of each issue, in each repository
MIN_TIE = 0.05
# Long logs and set-ups can be alike in reports of different faults. A tie is weaker in proportion
# where the titles or the opening words agree less than this.
FULL_TITLES = 0.35
FULL_OPENINGS = 0.2
# An error in unusual words that is most of what both reports show ties them, however they tell it.
# It must be singled out: a dump of the environment can hold such words too.
MAIN_ERROR_SHARE = 0.7
MAIN_ERROR_INFORMATION = 18.0
MAIN_ERROR_TIE = 0.6


def ties_of(search: Search) -> list[Tie]:
    if search.is_blank_form:
        return []
    ties = [
        Tie(search.index.repository_id, match.number, round(strength, 3))
        for match in search.matches
        if match.same_fault >= MIN_TIE or match.errors >= MAIN_ERROR_SHARE
        if (strength := _strength(search, match)) >= MIN_TIE and _may_be_tied(match)
    ]
    return sorted(ties, key=lambda tie: -tie.strength)[:MAX_TIES]


def _strength(search: Search, match: Match) -> float:
    if match.errors >= MAIN_ERROR_SHARE and any(
        error.key in search.clues.featured
        and match.entry.fingerprint.has_error(error.key)
        and information(error.words) >= MAIN_ERROR_INFORMATION
        for error in search.clues.errors
    ):
        return max(match.same_fault, MAIN_ERROR_TIE)
    if match.shared_words < MIN_SHARED_WORDS:
        return 0.0
    return (
        match.same_fault
        * min(1, match.titles / FULL_TITLES)
        * min(1, match.openings / FULL_OPENINGS)
    )


def _may_be_tied(match: Match) -> bool:
    # An older fingerprint may not know its template. Indexing again makes the tie later.
    case, version = match.entry.case, match.entry.fingerprint.version
    return case.kind == "issue" and version == VERSION and not is_wish(case.title)
