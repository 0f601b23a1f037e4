"""Fits the weights."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from classifiers.labelled import Labelled
from classifiers.model.scoring import terms_of
from classifiers.reading import read
from classifiers.taxonomy import PATTERNS


def fit(reports: Sequence[Labelled], output: Path) -> None:
    vectorizer = TfidfVectorizer(analyzer=list, use_idf=False, min_df=5)
    rows = vectorizer.fit_transform(
        {t for p in read(r.report) for t in terms_of(p)} for r in reports
    )
    heads = [
        LogisticRegression(C=30, solver="liblinear").fit(rows, [p in r.patterns for r in reports])
        for p in PATTERNS
    ]
    np.savez_compressed(
        output,
        terms=np.frombuffer("\n".join(vectorizer.get_feature_names_out()).encode(), np.uint8),
        weights=np.array([head.coef_[0] for head in heads], np.float16).T,
        bias=np.array([head.intercept_[0] for head in heads], np.float32),
    )
