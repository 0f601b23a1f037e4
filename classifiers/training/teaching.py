"""Teaches a trained model a team's own reports, without losing what it knows.

The model's weights stay as they are. One more reader learns what they get wrong.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold

from classifiers.model.features import Features
from classifiers.model.readers import Reader
from classifiers.model.scoring import Model, probabilities
from classifiers.model.vectors import COLUMNS_EACH, Vocabulary
from classifiers.patterns import PATTERNS
from classifiers.text.document import read
from classifiers.training.descent import PooledLogistic
from classifiers.training.estimator import Vectoriser, Vectors, features_of_each
from classifiers.training.evaluation import Judged, judged
from classifiers.training.labelled import BadData, Labelled, in_order, targets_of

FOLDS = 5

_LESSON = PooledLogistic(epochs=8, rate=0.3, damping=0.1, dropout=0, shared=0)
_NEW_WORDS = Vectoriser(min_reports=3, max_features=20_000)


@dataclass(frozen=True, slots=True)
class Teaching:
    model: Model
    before: list[Judged]  # the team's reports
    after: list[Judged]  # the same, each by a model that was not taught it


def teach(model: Model, own: Iterable[Labelled], examples: Iterable[Labelled]) -> Teaching:
    """On `examples` the model is held to its present scores, but for patterns that are new."""
    taught = in_order(each for each in own if not each.unsure)
    hazard = _require_enough(taught)
    reports = taught + in_order(examples)
    features = features_of_each(read(each.report) for each in reports)
    wider = _with_words_of(model, features[: len(taught)])
    vectors = Vectors.of(features, wider.vocabulary)
    bags, offsets = vectors.bags["report"], vectors.log_odds(wider.readers, wider.judge)
    y, known = targets_of(reports), np.isin(list(PATTERNS), model.patterns)
    y[len(taught) :, known] = expit(offsets[len(taught) :, known])
    log_odds = offsets.copy()
    for _, held in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(hazard, hazard):
        chances = ~np.isin(np.arange(len(y)), held)
        lesson = clone(_LESSON).fit(bags, y, chances, offsets=offsets)
        log_odds[held] += lesson.decision_function(bags[held])
    lesson = clone(_LESSON).fit(bags, y, np.ones(len(y)), offsets=offsets)
    before = (model.score(each)[0] for each in features)
    after = probabilities(log_odds, vectors.cues)
    return Teaching(
        replace(
            wider,
            patterns=tuple(PATTERNS),
            readers=(*wider.readers, Reader("report", lesson.coef_, lesson.intercept_)),
            judge=np.append(wider.judge, np.float32(1)),
        ),
        *(
            [judged(*pair, model.thresholds) for pair in zip(taught, scores, strict=False)]
            for scores in (before, after)
        ),
    )


def _with_words_of(model: Model, reports: Sequence[Features]) -> Model:
    """The same model, with a weight of 0 for each feature that only these reports have."""
    old, theirs = model.vocabulary, clone(_NEW_WORDS).fit(reports, None, np.ones(len(reports)))
    new = sorted(set(theirs.vocabulary_.names).difference(old.names))
    rarity = np.pad(old.rarity, (0, len(new)), "median")
    readers = (
        replace(r, weights=np.pad(r.weights, ((0, COLUMNS_EACH[r.scope] * len(new)), (0, 0))))
        for r in model.readers
    )
    return replace(model, vocabulary=Vocabulary([*old.names, *new], rarity), readers=tuple(readers))


def _require_enough(reports: Sequence[Labelled]) -> list[bool]:
    hazard = [bool(each.patterns) for each in reports]
    if min(hazard.count(True), hazard.count(False)) < FOLDS:
        raise BadData(
            f"Training needs {FOLDS} different reports with a hazard and {FOLDS} without. "
            f"These files have {hazard.count(True)} and {hazard.count(False)}."
        )
    return hazard
