"""Trains the text model from nothing, and sets its thresholds on trackers that it has not seen."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifiers.model.features import Floats
from classifiers.model.scoring import Model
from classifiers.patterns import PATTERNS
from classifiers.text.document import read
from classifiers.training.estimator import text_model
from classifiers.training.evaluation import Judged, judged
from classifiers.training.labelled import BadData, Labelled, in_order, targets_of
from classifiers.training.thresholds import fit_thresholds

_MIN_OF_EACH = 20
_MIN_TRACKERS = 3
_OWN_FOLD_SHARE = 0.08  # of the real hazards; smaller trackers are left out together
_SHARED_FOLDS = 3
_REPORTS_PER_FAULT = 3  # that many reports of one fault count in full


@dataclass(frozen=True, slots=True)
class _Say:
    """How much one kind of report counts."""

    in_vocabulary: float
    for_readers: float  # its chance of being drawn in an epoch
    for_judge: float


_SAYS = {
    "real": _Say(1, 1, 1),
    "presumed": _Say(0.15, 0.2, 1),
    "retold": _Say(3, 1, 0.1),
    "invented": _Say(3, 0.6, 0.05),
}


@dataclass(frozen=True, slots=True)
class Training:
    model: Model
    held_out: list[Judged]  # the real reports, each by a model that saw none of its tracker


def train(labelled: Iterable[Labelled]) -> Training:
    reports = in_order(labelled)
    _require_enough(reports)
    says = [_SAYS[each.origin] for each in reports]
    origins = np.array([each.origin for each in reports])
    styles = np.column_stack([origins == "retold", origins == "invented"])
    y, shares = targets_of(reports), _shares(reports)
    pipeline = text_model().fit(
        (read(each.report) for each in reports),
        y,
        vectors__votes=np.array([say.in_vocabulary for say in says]),
        stack__groups=folds_of(reports),
        stack__styles=styles,
        stack__chances=shares * [say.for_readers for say in says],
        stack__sample_weight=shares * [say.for_judge for say in says],
    )
    stack, real = pipeline["stack"], np.flatnonzero(~styles.any(1))
    thresholds = fit_thresholds(stack.held_out_[real], y[real], shares[real])
    vocabulary = pipeline["vectors"].vocabulary_
    return Training(
        Model(tuple(PATTERNS), vocabulary, tuple(stack.readers_), stack.judge_, thresholds),
        [judged(reports[row], stack.held_out_[row], thresholds) for row in real],
    )


def folds_of(reports: Sequence[Labelled]) -> NDArray[np.str_]:
    """A tracker stays in one fold, with the reports that retell its issues."""
    large = large_trackers(reports)
    names = (each.tracker or each.report.title for each in reports)
    return np.array(
        [n if n in large else str(zlib.crc32(n.encode()) % _SHARED_FOLDS) for n in names]
    )


def large_trackers(reports: Iterable[Labelled]) -> list[str]:
    hazards = Counter(each.tracker for each in reports if each.origin == "real" and each.patterns)
    return [name for name, n in hazards.most_common() if n >= _OWN_FOLD_SHARE * hazards.total()]


def _shares(reports: Sequence[Labelled]) -> Floats:
    sizes = Counter((each.tracker, each.group) for each in reports)
    shares = [_REPORTS_PER_FAULT / sizes[e.tracker, e.group] if e.group else 1 for e in reports]
    return np.array(shares, np.float32).clip(max=1)


def _require_enough(reports: Sequence[Labelled]) -> None:
    real = [each for each in reports if each.origin in ("real", "presumed") and not each.unsure]
    kinds = Counter(bool(each.patterns) for each in real)
    trackers = {each.tracker for each in real if each.patterns}
    if min(kinds[True], kinds[False]) < _MIN_OF_EACH or len(trackers) < _MIN_TRACKERS:
        raise BadData(
            f"Training from scratch needs {_MIN_OF_EACH} real reports with a hazard, from "
            f"{_MIN_TRACKERS} repositories or more, and as many without. Of the reports with a "
            f"`repo` and no `url`, {kinds[True]} have one, from {len(trackers)}, and "
            f"{kinds[False]} have none."
        )
