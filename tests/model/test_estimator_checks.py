"""scikit-learn's own checks. They feed tables of numbers, so each row is drawn as a picture."""

import numpy as np
import pytest
from sklearn.utils import check_array
from sklearn.utils.estimator_checks import parametrize_with_checks

from inkgraph import ConceptClassifier

CANNOT_APPLY = {
    "check_n_features_in": "images may have any size, so there is no number of features",
    "check_n_features_in_after_fitting": "images may have any size",
    "check_estimators_partial_fit_n_features": "images may have any size",
    "check_classifiers_train": "expects an error when the number of features changes",
}


def as_pictures(table):
    """Each row as a line chart beside an axis."""
    rows = np.tanh(check_array(table, dtype=float) / 3)
    return [[[(0, -1), (0, 1)], [(0, 0), *enumerate(row.tolist(), 1)]] for row in rows]


class RowClassifier(ConceptClassifier):
    def _teach(self, model, X, y, *more):
        return super()._teach(model, as_pictures(X), y, *more)

    def predict(self, X):
        return super().predict(as_pictures(X))

    def predict_proba(self, X):
        return super().predict_proba(as_pictures(X))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = True, False
        return tags


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.DataConversionWarning")
@parametrize_with_checks([RowClassifier()], expected_failed_checks=lambda _: CANNOT_APPLY)
def test_scikit_learns_checks(estimator, check):
    check(estimator)
