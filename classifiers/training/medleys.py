"""Runs short written reports together into long ones, for training.

A real report is long and touches many matters. Medleys teach that one matter does not speak
against another, and that a report may hold two hazards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from classifiers.training.labelled import Labelled
from classifiers.values import Report

_PARTNERS = 3
_SECOND_HAZARD_CHANCE = 0.7
_SECOND_TITLE_CHANCE = 0.5


def medleys(reports: Sequence[Labelled]) -> Iterator[Labelled]:
    """One for each report. Its partners are drawn from the others."""
    random = np.random.default_rng(0)
    plain = [each for each in reports if not each.patterns and not each.maybe]
    for first in reports if plain else ():
        others = [plain[index] for index in random.integers(len(plain), size=_PARTNERS)]
        if first.patterns and random.random() < _SECOND_HAZARD_CHANCE:
            others[0] = reports[int(random.integers(len(reports)))]
        parts = [first, *others]
        titled = parts[: 2 if random.random() < _SECOND_TITLE_CHANCE else 1]
        yield replace(
            first,
            report=Report(
                "; ".join(part.report.title for part in titled),
                "\n\n".join(parts[index].report.body for index in random.permutation(len(parts))),
            ),
            patterns=tuple(pattern for part in parts for pattern in part.patterns),
            maybe=tuple(pattern for part in parts for pattern in part.maybe),
        )
