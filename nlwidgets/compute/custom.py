"""Models of the user's own: a function that trains, or any scikit-learn estimator."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Points
from ..base.errors import InputError
from ..base.limits import MAX_LEVELS, column_names
from .columns import Column
from .fit import Fit
from .model import Model, UserDefined
from .outcome import Outcomes, blank, means, of_classes, of_means
from .sample import Sample

Predictor: TypeAlias = Callable[[pd.DataFrame], Any]


@dataclass(frozen=True, eq=False, repr=False)
class CustomFit(Fit):
    """`trained` is what the model's `train` returned."""

    trained: Predictor
    levels: Mapping[str, Floats]
    """The training rows' levels of each text predictor."""

    @property
    def n_parameters(self) -> float:
        return float(getattr(self.trained, "n_parameters", np.nan))

    @property
    def estimator(self) -> Any:
        """The fitted scikit-learn estimator, for the fit of an `Estimator`."""
        return self.trained.estimator  # type: ignore[attr-defined]

    def mean(self, points: Points) -> Floats:
        return means(self.outcome(points))

    def outcome(self, points: Points) -> Outcomes:
        known = np.ones(len(points[self.model.predictors[0]]), dtype=bool)
        for name, levels in self.levels.items():
            known &= np.isin(points[name], levels)
        outcome = blank(known.shape, len(self.classes))
        outcome[~known] = np.nan
        if not known.any():
            return outcome
        columns = {name: self.sample.columns[name] for name in self.model.predictors}
        found = np.asarray(self.trained(_frame(columns, self.levels, points)[known]), dtype=float)
        if len(self.classes) == 2 and found.ndim == 1:
            found = np.column_stack([1 - found, found])
        wanted = (int(known.sum()), len(self.classes)) if self.classes else (int(known.sum()),)
        if found.shape != wanted:
            raise InputError(f"{self.model.label} predicted an array of shape {found.shape}, and should give {wanted}.")
        outcome[known] = of_classes(found, found.argmax(axis=1)) if self.classes else of_means(found)
        return outcome


def _frame(columns: Mapping[str, Column], levels: Mapping[str, Floats], points: Points) -> pd.DataFrame:
    table = {name: points[name] for name in columns}
    for name, codes in levels.items():
        table[name] = pd.Categorical(table[name], codes).rename_categories(list(map(columns[name].label, codes)))
    return pd.DataFrame(table)


@dataclass(frozen=True, repr=False)
class _Trainable(Model[CustomFit]):
    def __post_init__(self) -> None:
        self._set(predictors=column_names("predictors", self.predictors))

    @abstractmethod
    def train(self, x: pd.DataFrame, y: Floats) -> Predictor:
        """Learn from the complete rows `x`, and return a function from such a table to its predictions.

        Text columns are categorical, and dates are days. For classes, `y` holds integers from 0 and the function
        gives a column of probabilities for each. With `takes = ("weights",)`, `train` also gets any `weights=`.
        """

    def _fit(self, sample: Sample) -> CustomFit:
        columns = {name: sample.columns[name] for name in self.predictors}
        levels = {name: column.levels() for name, column in columns.items() if column.is_text}
        if crowded := [name for name, own in levels.items() if len(own) > MAX_LEVELS]:
            raise InputError(f"{crowded[0]!r} has more than {MAX_LEVELS} levels. Leave it out, or merge its rare ones.")
        extra: dict[str, Any] = {} if sample.weights is None else {"weights": sample.weights.copy()}
        y = sample.y.astype(int if sample.classes else float)
        trained = self._train_for(sample)(_frame(columns, levels, sample.points), y, **extra)
        if not callable(trained):
            raise InputError(f"train() of {self.label} must return a function that predicts.")
        return CustomFit(self, sample, sample.notes, trained, levels)

    def _train_for(self, sample: Sample) -> Callable[..., Predictor]:
        return self.train


@dataclass(frozen=True, repr=False)
class CustomModel(UserDefined, _Trainable):
    """Subclass this, with your settings as annotated attributes, and write `train`.

    >>> class Middle(nl.CustomModel):
    ...     share: float = 0.5
    ...     def train(self, x, y):
    ...         return lambda new: np.full(len(new), np.quantile(y, self.share))
    >>> Middle(["x"]).fit({"x": [1, 2, 3], "y": [4, 5, 9]}, "y").predict([7])
    array([5.])
    """

    predictors: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False, eq=False)
class Estimator(_Trainable):
    """A scikit-learn regressor, classifier or pipeline as a model. Each fit trains its own copy, `fit.estimator`.

    Text predictors become indicators, unless a pipeline encodes them itself. An unset `random_state` is taken as 0.
    """

    estimator: Any
    predictors: tuple[str, ...] = ()

    takes = ("weights",)

    def __post_init__(self) -> None:
        super().__post_init__()
        methods = ("fit", "predict", "get_params")
        if isinstance(self.estimator, type) or not all(hasattr(self.estimator, name) for name in methods):
            raise InputError(
                f"estimator={self.estimator!r} will not do. Give a scikit-learn estimator that predicts, such as "
                "Lasso(alpha=0.1), with its brackets."
            )
        from sklearn.base import clone

        self._set(estimator=clone(self.estimator))

    @cached_property
    def _identity(self) -> tuple[str, Sequence[str]]:
        return " ".join(self.estimator.__repr__(N_CHAR_MAX=10**6).split()), self.predictors

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Estimator) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def as_code(self, prefix: str) -> str:
        return f"{prefix}Estimator({self._identity[0]}, {list(self.predictors)!r})"

    def _train_for(self, sample: Sample) -> Callable[..., Predictor]:
        from sklearn.base import is_classifier

        if is_classifier(self.estimator) != bool(sample.classes):
            found = "holds classes. Use a classifier" if sample.classes else "is fitted as a number. Use a regressor"
            remedy = "." if sample.classes else ", or give family='binomial' for 0 and 1."
            raise InputError(f"{self.label} does not suit {sample.response!r}, which {found}{remedy}")
        return lambda x, y, weights=None: self.train(x, y, weights, len(sample.classes))

    def train(self, x: pd.DataFrame, y: Floats, weights: Floats | None = None, classes: int = 0) -> Predictor:
        from sklearn.base import clone
        from sklearn.pipeline import Pipeline
        from sklearn.utils.validation import has_fit_parameter

        estimator = clone(self.estimator)
        settings = estimator.get_params()
        estimator.set_params(
            **{key: 0 for key, own in settings.items() if key.endswith("random_state") and own is None}
        )
        last, route = estimator, ""
        while isinstance(last, Pipeline):
            route, last = f"{route}{last.steps[-1][0]}__", last.steps[-1][1]
        if weights is not None and not has_fit_parameter(last, "sample_weight"):
            raise InputError(f"{type(last).__name__} cannot use weights. Leave them out.")
        encodes = any(type(own).__name__.endswith(("Encoder", "ColumnTransformer")) for own in settings.values())
        trained = _Trained(estimator, last, classes, encodes)
        try:
            estimator.fit(trained.table(x), y, **({} if weights is None else {f"{route}sample_weight": weights}))
        except ValueError as error:  # How scikit-learn refuses a setting, or too few rows.
            raise InputError(f"{self.label} could not be fitted: {error}") from error
        return trained


@dataclass(frozen=True)
class _Trained:
    estimator: Any
    last_step: Any
    classes: int
    encodes: bool

    @property
    def n_parameters(self) -> float:
        """The coefficients that are not 0 with the intercept, or a tree's leaves; otherwise unknown."""
        if hasattr(self.last_step, "coef_"):
            return int(np.count_nonzero(self.last_step.coef_)) + np.size(getattr(self.last_step, "intercept_", ()))
        return self.last_step.get_n_leaves() if hasattr(self.last_step, "get_n_leaves") else np.nan

    def table(self, x: pd.DataFrame) -> pd.DataFrame:
        return x if self.encodes else pd.get_dummies(x, dtype=float)

    def __call__(self, x: pd.DataFrame) -> Floats:
        table = self.table(x)
        if not self.classes:
            return np.ravel(self.estimator.predict(table))
        if not hasattr(self.estimator, "predict_proba"):
            return np.eye(self.classes)[self.estimator.predict(table)]
        shares = np.zeros((len(x), self.classes))  # A fold may lack a rare class.
        shares[:, self.estimator.classes_] = self.estimator.predict_proba(table)
        return shares
