"""How alike two reports must be before a link between them is worth a reader's time.

The figures come from reading shown links; docs/related-cases.md says how.
"""

from collections.abc import Sequence

import numpy as np

from classifiers.related.ranking import Match

STRENGTH = 0.15
MIN_SHARED_WORDS = 3
SAME_WORDING = 0.85

# Among many reports some share a harness, a set-up or a noisy log line, and are about different
# faults. So as a repository grows between these sizes, the titles have to agree too.
SIZES = (100, 2_000)
TITLES = (0.0, 0.65)
TITLES_WITH_ERROR = (0.0, 0.55)
STRENGTH_WITH_ERROR = (0.03, 0.06)
# Reports whose errors are all the same need no more than the lowest floors.
SAME_ERRORS = 0.9

# So many reports with the same words and nothing to diagnose are a form that nobody filled in.
FORM_COPIES = 8
FORM_WORDING = 0.75

# The closest case whose pattern is likely on both sides needs no word in common. These floors on
# the wording are for further such cases, and for those where the pattern is only possible.
FURTHER_MECHANISM = 0.15
DOUBTFUL_MECHANISM = 0.22


def is_similar(match: Match, reports: int) -> bool:
    if match.strength < STRENGTH or match.shared_words < MIN_SHARED_WORDS:
        return False
    return match.wording >= SAME_WORDING or match.titles >= _floor(TITLES, reports)


def is_same_failure(match: Match, reports: int) -> bool:
    """For a match that shares a rare error."""
    size = 0 if match.errors >= SAME_ERRORS else reports
    return is_similar(match, reports) or (
        match.strength >= _floor(STRENGTH_WITH_ERROR, size)
        and match.titles >= _floor(TITLES_WITH_ERROR, size)
    )


def is_much_copied(matches: Sequence[Match]) -> bool:
    return sum(match.wording >= FORM_WORDING for match in matches) >= FORM_COPIES


def _floor(floors: tuple[float, float], reports: int) -> float:
    return float(np.interp(reports, SIZES, floors))
