"""Sets the scores from which ARK speaks, from held-out probabilities of real reports."""

import numpy as np

from classifiers.model.features import Floats
from classifiers.model.scoring import LEAST_LIKELY, Thresholds

PREVALENCE = 0.04  # of hazards; trackers of long-running software have 3 to 12%
LIKELY_PRECISION = 0.9
POSSIBLE_PRECISION = 0.45
REVIEW_SHARE = 0.2
_SURE = 0.97  # is likely even where too few reports reach it to show that


def fit_thresholds(probabilities: Floats, y: Floats, weights: Floats) -> Thresholds:
    """`y` is NaN where a pattern is neither right nor wrong."""
    hazard, unsure = (y == 1).any(1), np.isnan(y)
    weights = weights * (hazard | ~unsure.any(1))
    weights[~hazard] *= weights[hazard].sum() * (1 / PREVALENCE - 1) / weights[~hazard].sum()
    scores = np.where(unsure, 0, probabilities)
    order = np.argsort(-scores.max(1), kind="stable")
    best, seen = scores.max(1)[order], np.cumsum(weights[order]).clip(1e-9)
    precision = np.cumsum(weights[order] * (y[order, scores.argmax(1)[order]] == 1)) / seen
    # A threshold takes all reports of one score or none.
    last = np.append(best[1:] < best[:-1], True)
    best, seen, precision = best[last], seen[last], precision[last]
    # The margin is one standard error.
    assured = precision - np.sqrt((precision * (1 - precision)).clip(0) / seen)
    likely = max(float(best[assured >= LIKELY_PRECISION].min(initial=_SURE)), LEAST_LIKELY)
    possible = float(best[precision >= POSSIBLE_PRECISION].min(initial=likely))
    review = float(best[seen <= REVIEW_SHARE * seen[-1]].min(initial=possible))
    return Thresholds(likely, possible, review)
