"""Use any model as a scikit-learn estimator, in a `Pipeline` or `GridSearchCV`.

>>> from nlwidgets.sklearn import Regressor
>>> auto = nl.datasets.auto()
>>> estimator = Regressor(nl.Polynomial("horsepower")).set_params(model__degree=3)
>>> round(estimator.fit(auto, auto["mpg"]).score(auto, auto["mpg"]), 3)
0.688
"""

from dataclasses import fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .base.arrays import Floats
from .base.errors import InputError
from .compute.model import Model
from .compute.terms.term import Sum


class _Adapter(BaseEstimator):
    """The model's own arguments are parameters too, such as `model__degree`. An array's columns are x0, x1, …"""

    def __init__(self, model: Model[Any], offset: str | None = None, errors: str = "model") -> None:
        self.model, self.offset, self.errors = model, offset, errors

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        nested = () if not deep or isinstance(self.model, Sum) else fields(self.model)
        own = {f"model__{field.name}": getattr(self.model, field.name) for field in nested}
        return super().get_params(deep=False) | own

    def set_params(self, **params: Any) -> Self:
        self.model = params.pop("model", self.model)
        if unknown := sorted(set(params) - set(known := self.get_params())):
            raise InputError(f"{unknown[0]!r} is not a parameter of {self.model.label}. It has {', '.join(known)}.")
        for name in params.keys() & self.get_params(deep=False):
            setattr(self, name, params.pop(name))
        self.model = replace(self.model, **{name.removeprefix("model__"): value for name, value in params.items()})
        return self

    def _table(self, X: Any) -> Any:
        if isinstance(X, pd.DataFrame | dict):
            return X
        columns = np.asarray(X).T
        if columns.ndim != 2:
            raise InputError(f"X has the shape {np.shape(X)}. Give a table with a column for each predictor.")
        # After a step that drops the names, as many columns as predictors are the predictors in order.
        names = [f"x{index}" for index in range(len(columns))]
        if len(columns) == len(self.model.predictors) and not set(self.model.predictors) <= set(names):
            names = list(self.model.predictors)
        return dict(zip(names, columns, strict=True))

    def _fit(self, X: Any, y: Any, family: str | None, sample_weight: Any) -> None:
        weights = None if sample_weight is None else np.asarray(sample_weight)
        self.fit_ = self.model.fit(self._table(X), y, family, weights, self.offset, self.errors)

    def _fitted(self) -> Any:
        check_is_fitted(self)
        return self.fit_


class Regressor(RegressorMixin, _Adapter):
    """A model as a regressor. After `fit`, `fit_` is the nlwidgets fit."""

    def __init__(
        self, model: Model[Any], family: str = "gaussian", offset: str | None = None, errors: str = "model"
    ) -> None:
        super().__init__(model, offset, errors)
        self.family = family

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._fit(X, np.asarray(y), self.family, sample_weight)
        return self

    def predict(self, X: Any) -> Floats:
        return self._fitted().predict(self._table(X))


class Classifier(ClassifierMixin, _Adapter):
    """A model as a classifier. After `fit`, `fit_` is the nlwidgets fit."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._fit(X, pd.Categorical(np.asarray(y)), None, sample_weight)
        self.classes_ = pd.Index(self.fit_.classes).to_numpy()
        return self

    def predict(self, X: Any) -> Floats:
        return self._fitted().classify(self._table(X))

    def predict_proba(self, X: Any) -> Floats:
        return self._fitted().probabilities(self._table(X)).to_numpy()
