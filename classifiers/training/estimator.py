"""The text model as a scikit-learn pipeline: documents in, a probability for each pattern out."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict, cross_validate
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from classifiers.model.features import Features, Floats, features_of
from classifiers.model.lexicon import Flags
from classifiers.model.readers import Reader
from classifiers.model.scoring import probabilities
from classifiers.model.vectors import COLUMNS_EACH, Scope, Vocabulary
from classifiers.text.document import Document
from classifiers.training.descent import Bags, PooledLogistic

Sees = Literal["all", "words", "lexicon"]


def text_model() -> Pipeline:
    # Trained together with the lexicon, the words learn only what it leaves over; apart, they
    # make a second opinion.
    readers: dict[tuple[Scope, Sees], PooledLogistic] = {
        ("passages", "all"): PooledLogistic(rate=0.35, damping=0.02),
        ("passages", "words"): PooledLogistic(rate=0.45, damping=0.01),
        ("report", "lexicon"): PooledLogistic(rate=0.4, damping=0.035),
        ("report", "words"): PooledLogistic(rate=0.45, damping=0.025),
    }
    judge = LogisticRegression(C=0.1, solver="newton-cholesky")
    return Pipeline(
        [
            ("features", FunctionTransformer(features_of_each)),
            ("vectors", Vectoriser(min_reports=4, max_features=50_000)),
            ("stack", Stack(readers, judge, cv=LeaveOneGroupOut())),
        ]
    )


def features_of_each(documents: Iterable[Document]) -> list[Features]:
    return [
        replace(each, names=[list(map(sys.intern, names)) for names in each.names])
        for each in map(features_of, documents)
    ]


@dataclass(frozen=True, slots=True)
class Vectors:
    bags: Mapping[Scope, Bags]
    words: Flags  # by feature
    cues: Floats  # report by pattern by cue

    @classmethod
    def of(cls, reports: Sequence[Features], vocabulary: Vocabulary) -> Self:
        rows = [vocabulary.vectors(each) for each in reports]
        bags = {
            scope: Bags.of([each[scope] for each in rows], columns * len(vocabulary.names))
            for scope, columns in COLUMNS_EACH.items()
        }
        return cls(bags, vocabulary.words, np.array([each.cues for each in reports]))

    def log_odds(self, readers: Iterable[Reader], judge: Floats) -> Floats:
        opinions = [self.bags[each.scope].log_odds(each.weights, each.bias) for each in readers]
        return np.asarray(judge[0] + np.dstack([self.cues, *opinions]) @ judge[1:])

    def seen_by(self, scope: Scope, sees: Sees) -> Bags:
        if sees == "all":
            return self.bags[scope]
        seen = self.words if sees == "words" else ~self.words
        return self.bags[scope].only(np.repeat(seen, COLUMNS_EACH[scope]))


@dataclass
class Vectoriser(BaseEstimator):  # type: ignore[misc]
    """Keeps the commonest features, and weighs each by its rarity."""

    min_reports: int
    max_features: int

    def fit(self, reports: Sequence[Features], y: object, votes: Floats) -> Self:
        """`votes` keep a few big trackers from filling the vocabulary with their jargon."""
        by_vote: dict[float, Counter[str]] = {vote: Counter() for vote in votes.tolist()}
        for each, vote in zip(reports, votes.tolist(), strict=True):
            by_vote[vote].update(set().union(*each.names))
        counts: Counter[str] = sum(by_vote.values(), Counter())
        ranked = sorted(
            (-sum(vote * some[name] for vote, some in by_vote.items()), name)
            for name, count in counts.items()
            if count >= self.min_reports
        )
        kept = sorted(name for _, name in ranked[: self.max_features])
        rarity = (1 + np.log(len(reports) / np.array([counts[name] for name in kept]))) / 5
        self.vocabulary_ = Vocabulary(kept, rarity.astype(np.float32))
        return self

    def transform(self, reports: Sequence[Features]) -> Vectors:
        return Vectors.of(reports, self.vocabulary_)


@dataclass
class Stack(BaseEstimator):  # type: ignore[misc]
    """Readers give their opinions, and a judge that treats all patterns alike joins them.

    The judge learns from opinions on trackers that the readers had not seen. `held_out_` has each
    report's probabilities from readers and a judge that saw none of its group.
    """

    readers: Mapping[tuple[Scope, Sees], PooledLogistic]
    judge: LogisticRegression
    cv: Any

    def fit(
        self,
        vectors: Vectors,
        y: Floats,
        groups: NDArray[np.str_],
        chances: Floats,
        styles: Flags,
        sample_weight: Floats,
    ) -> Self:
        """`chances` and `styles` are for the readers, and `sample_weight` is for the judge."""
        splits = list(self.cv.split(y, groups=groups))
        self.readers_, opinions = [], np.zeros((*y.shape, len(self.readers)), np.float32)
        for column, ((scope, sees), reader) in enumerate(self.readers.items()):
            bags, params = vectors.seen_by(scope, sees), {"chances": chances, "styles": styles}
            folds = cross_validate(
                reader,
                bags,
                y,
                cv=splits,
                params=params,
                return_estimator=True,
                error_score="raise",
            )["estimator"]
            for fitted, (_, held) in zip(folds, splits, strict=True):
                opinions[held, :, column] = fitted.decision_function(bags[held])
            # The mean of the folds' readers is steadier than one more fit.
            weights = np.mean([fitted.coef_ for fitted in folds], 0)
            bias = np.mean([fitted.intercept_ for fitted in folds], 0)
            self.readers_.append(Reader(scope, weights, bias))
        self._fit_judge(np.dstack([vectors.cues, opinions]), y, groups, styles, sample_weight)
        return self

    def _fit_judge(
        self, inputs: Floats, y: Floats, groups: NDArray[np.str_], styles: Flags, weights: Floats
    ) -> None:
        # A row for each report and pattern.
        rows = np.hstack(
            [inputs.reshape(y.size, -1), np.repeat(styles, y.shape[1], 0)], dtype=float
        )
        labels = y.ravel() == 1
        params = {"sample_weight": (weights[:, None] * ~np.isnan(y)).ravel()}
        held_out = cross_val_predict(
            self.judge,
            rows,
            labels,
            groups=np.repeat(np.unique(groups, return_inverse=True)[1], y.shape[1]),
            cv=self.cv,
            params=params,
            method="decision_function",
        )
        self.held_out_ = probabilities(held_out.reshape(y.shape), inputs)
        judge = clone(self.judge).fit(rows, labels, **params)
        self.judge_ = np.append(judge.intercept_, judge.coef_[0, : inputs.shape[2]]).astype("f4")

    def predict_proba(self, vectors: Vectors) -> Floats:
        return probabilities(vectors.log_odds(self.readers_, self.judge_), vectors.cues)
