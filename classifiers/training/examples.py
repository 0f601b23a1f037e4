"""Prepares labelled reports for training."""

import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from classifiers.model.descent import Bags, Targets
from classifiers.model.features import Features, features_of
from classifiers.model.vectors import BLOCKS, Floats, Vocabulary
from classifiers.patterns import PATTERNS
from classifiers.text.passages import read
from classifiers.training.labelled import BadData, Labelled
from classifiers.training.medleys import medleys

FOLDS = 5

_MIN_REPORTS = 4  # that must have a feature for it to be kept
_MAX_FEATURES = 40_000
_WRITTEN_VOTES = 4
_MIN_OF_EACH = 20
_INVENTED_WEIGHT = 0.5
# A long retold report is the nearest thing to what today's trackers hold, and counts twice.
_LONG_CHARS = 800
# Most real reports hold no hazard, and an epoch needs only some of them.
_PLAIN_CHANCE = 0.5


@dataclass(frozen=True, slots=True)
class Examples:
    reports: list[Labelled]
    vocabulary: Vocabulary
    passages: Bags
    wholes: Bags
    cues: Floats
    targets: Targets
    folds: NDArray[np.intp]  # -1 for a report that is never held out
    scored: NDArray[np.bool_]  # whether it counts in cross-validation
    retold: NDArray[np.bool_]
    medley: NDArray[np.bool_]


def prepare(labelled: Iterable[Labelled]) -> Examples:
    # Sorted, so that the order of the files does not change the weights.
    ordered = sorted(labelled, key=lambda e: (e.report.title, e.report.body, e.patterns))
    given = [each for each in ordered if read(each.report)]
    _require_enough(given)
    fold_of = _folds(given)
    reports = list(given)
    for fold in range(-1, FOLDS):
        # A medley stays within a fold, so that it gives nothing away about a held-out report.
        written = (each for each in given if each.url or not each.repo)
        reports += medleys([each for each in written if fold_of[each.repo] == fold])
    features = [_compact(features_of(read(each.report))) for each in reports]
    medley = np.arange(len(reports)) >= len(given)
    folds = np.array([fold_of[each.repo] for each in reports])
    vocabulary = _vocabulary(given, features[: len(given)])
    vectors = [vocabulary.vectors(each) for each in features]
    width = len(vocabulary.names)
    return Examples(
        reports,
        vocabulary,
        Bags([rows for rows, _ in vectors], [len(each.names) for each in features], width),
        Bags([whole for _, whole in vectors], [1] * len(reports), width * BLOCKS),
        np.array([each.cues for each in features]),
        _targets(reports, medley),
        folds,
        (folds >= 0) & ~medley,
        np.array([bool(each.url) for each in reports]),
        medley,
    )


def _require_enough(reports: Sequence[Labelled]) -> None:
    kinds = Counter(bool(each.patterns) for each in reports if each.repo and not each.unsure)
    repos = {each.repo.lower() for each in reports if each.repo and each.patterns}
    if min(kinds[True], kinds[False]) < _MIN_OF_EACH or len(repos) < FOLDS:
        raise BadData(
            f"Training needs {_MIN_OF_EACH} reports with a hazard, from {FOLDS} repositories or "
            f"more, and as many without. Of the reports that name their `repo`, {kinds[True]} have "
            f"one, from {len(repos)}, and {kinds[False]} have none. Add the files in ARK's data/."
        )


def _compact(features: Features) -> Features:
    return replace(features, names=[list(map(sys.intern, names)) for names in features.names])


def _vocabulary(reports: Sequence[Labelled], features: Sequence[Features]) -> Vocabulary:
    counts: Counter[str] = Counter()
    votes: Counter[str] = Counter()
    for each, found in zip(reports, features, strict=True):
        names = set().union(*found.names)
        counts.update(names)
        # The few big trackers would otherwise fill the vocabulary with their own jargon.
        for _ in range(1 if each.repo and not each.url else _WRITTEN_VOTES):
            votes.update(names)
    ranked = sorted(
        (name for name, count in counts.items() if count >= _MIN_REPORTS),
        key=lambda name: (-votes[name], name),
    )
    kept = sorted(ranked[:_MAX_FEATURES])
    rarity = (1 + np.log(len(reports) / np.array([counts[name] for name in kept]))) / 5
    return Vocabulary(kept, rarity.astype(np.float32))


def _targets(reports: Sequence[Labelled], medley: NDArray[np.bool_]) -> Targets:
    labels = np.array([[pattern in each.patterns for pattern in PATTERNS] for each in reports])
    maybe = np.array([[pattern in each.maybe for pattern in PATTERNS] for each in reports])
    retold = np.array([bool(each.url) for each in reports])
    invented = np.array([not each.repo for each in reports])
    long = retold & [len(each.report.body) > _LONG_CHARS for each in reports]
    chances = np.where(~labels.any(1) & ~retold & ~invented, _PLAIN_CHANCE, 1)
    weights = (labels | ~maybe) * np.where(invented | medley, _INVENTED_WEIGHT, 1 + long)[:, None]
    return Targets(
        labels,
        weights.astype(np.float32),
        np.column_stack([retold, invented]),
        chances.astype(np.float32),
    )


def _folds(reports: Sequence[Labelled]) -> dict[str | None, int]:
    """A fold for each repository, such that the folds hold about equally many hazards."""
    hazards: Counter[str] = Counter()
    for each in reports:
        if each.repo:
            hazards[each.repo.lower()] += bool(each.patterns)
    sizes, folds = [0] * FOLDS, {}
    for repo, count in hazards.most_common():
        # Repositories without a hazard would all land in the same fold.
        folds[repo] = sizes.index(min(sizes)) if count else zlib.crc32(repo.encode()) % FOLDS
        sizes[folds[repo]] += count
    return {each.repo: folds[each.repo.lower()] if each.repo else -1 for each in reports}
