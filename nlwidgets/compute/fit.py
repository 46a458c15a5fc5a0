"""What every fit can do, whichever method made it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Points, Table
from ..base.errors import InputError
from ..base.limits import number_between
from ..base.notation import Text
from ..base.notes import counted, listed, warn
from .columns import Column, find_column
from .difference import Difference
from .metrics import find_metric
from .model import Model
from .sample import Sample


@dataclass(frozen=True, eq=False, repr=False)
class Fit(ABC):
    """The frozen result of `model.fit`."""

    model: Model[Any]
    sample: Sample
    notes: tuple[str, ...]

    @property
    def n(self) -> int:
        """The number of rows used."""
        return self.sample.n

    @property
    def classes(self) -> tuple[Any, ...]:
        """The classes in order; empty for a regression."""
        return self.sample.classes

    @property
    @abstractmethod
    def n_parameters(self) -> float:
        """The number of parameters with the intercept; the effective number for a smoother."""

    @abstractmethod
    def mean(self, points: Points) -> Floats:
        """`predict` for complete rows that are already read, without warnings."""

    def outcome(self, points: Points) -> Floats:
        """For each point the mean, or else each class's probability and then the winner's position."""
        mean = self.mean(points)
        if not self.classes:
            return mean[:, None]
        second_wins = np.where(np.isnan(mean), np.nan, mean > 0.5)
        # An even chance goes to the commoner class, so that the classes' names do not decide it.
        second_wins[np.abs(mean - 0.5) < 1e-10] = self.sample.y.mean() > 0.5
        return np.column_stack([1 - mean, mean, second_wins])

    def predict(self, new: Table) -> Floats:
        """The mean response at each row of `new`, or the probability of the second of two classes."""
        if len(self.classes) > 2:
            raise InputError(f"There are {len(self.classes)} classes. Use probabilities() or classify().")
        return self._at(self.read(new), self.mean)

    def probabilities(self, new: Table) -> pd.DataFrame:
        """A column of probabilities for each class."""
        return pd.DataFrame(self._class_outcome(new)[:, :-1], columns=list(self.classes), index=index_of(new))

    def classify(self, new: Table, threshold: float | None = None) -> Floats:
        """The likeliest class of each row, or the second class where its probability exceeds `threshold`."""
        outcome = self._class_outcome(new)
        winners, unknown = outcome[:, -1], np.isnan(outcome[:, -1])
        if threshold is not None:
            if len(self.classes) > 2:
                raise InputError(f"A threshold needs two classes, not {len(self.classes)}. Leave it out.")
            winners = outcome[:, 1] > number_between("threshold", threshold, 0, 1)
        labels = pd.Index(self.classes).to_numpy()[np.where(unknown, 0, winners).astype(int)]
        return np.where(unknown, np.nan, labels.astype(object)) if unknown.any() else labels

    @cached_property
    def fitted(self) -> Floats:
        """The predictions at the rows used."""
        return self.mean(self.sample.points)

    @property
    def residuals(self) -> Floats:
        """Observed minus fitted, at the rows used."""
        return self.sample.y - self.fitted

    @property
    def r_squared(self) -> float:
        """The share of the response's variance that the fit explains."""
        self._for_regression("r_squared")
        total = float(self.sample.y.var()) * self.n
        return 1 - self.deviance / total if np.ptp(self.sample.y) else np.nan

    @property
    def deviance(self) -> float:
        """The residual sum of squares; for a logistic fit, −2 × the log likelihood."""
        self._for_regression("deviance")
        return float(np.square(self.residuals).sum())

    def difference(
        self,
        x: str,
        a: Any = None,
        b: Any = None,
        level: float = 0.95,
        others: Mapping[str, Any] | None = None,
    ) -> Difference:
        """f(b) − f(a) with its interval, by default between the quartiles of `x`.

        Other predictors stand at their median or commonest level unless given in `others`.

        >>> fit = nl.Polynomial("x", degree=2).fit({"x": [0, 1, 2, 3], "y": [0, 1, 4, 9]}, "y")
        >>> round(fit.difference("x", 1, 3).estimate, 6)
        8.0
        """
        level = number_between("level", level, 0, 1, ends=False)
        column = self.sample.columns[self.predictor(x)]
        if a is None or b is None:
            if self.is_factor(x):
                raise InputError(f"{x!r} is a factor, which has no quartiles. Give two of its levels as a and b.")
            low, high = np.quantile(column.values, [0.25, 0.75]).tolist()
            a, b = low if a is None else a, high if b is None else b
        ends = np.concatenate([self.along(x, end, others)[x] for end in (a, b)])
        if len(ends) != 2 or np.isnan(ends).any():
            raise InputError(f"a={a!r} and b={b!r} will not do. Give one value of {x!r} for each.")
        points = {name: np.repeat(values, 2) for name, values in self.along(x, a, others).items()} | {x: ends}
        held = {name: self.sample.columns[name].label(v[0]) for name, v in points.items() if name != x}
        blank = Difference(x, column.label(ends[0]), column.label(ends[1]), self.sample.response, level, held)
        difference = self._difference(blank, points)
        if np.isnan(difference.estimate):
            warn(f"The data do not determine the fit at both {x} = {blank.a} and {blank.b}, so the difference is NaN.")
        return difference

    def observed(self, data: Table | None, y: Any = None) -> tuple[Floats, Floats]:
        """The response of `data` in this fit's coding and the outcomes there; by default, of the rows used."""
        if data is None:
            return self.sample.y, self.outcome(self.sample.points)
        name = y if isinstance(y, str) else self.sample.response
        coding = Column(name, self.sample.y, dict(enumerate(self.classes)), is_text=bool(self.classes))
        truth = coding.encode(find_column(data, name) if y is None or isinstance(y, str) else y)
        outcome = self._at(self.read(data), self.outcome)
        if len(truth) != len(outcome):
            raise InputError(f"y has {len(truth):,} values for {len(outcome):,} rows. Give one for each row.")
        usable = np.isfinite(truth) & ~np.isnan(outcome[:, 0])
        if not usable.any():
            raise InputError("No row has both a response and a prediction. Give data with complete rows.")
        if not usable.all():
            warn(f"Left out {counted((~usable).sum(), 'row')} with no response or no prediction.")
        return truth[usable], outcome[usable]

    def score(self, data: Table | None = None, y: Any = None, metric: Any = None) -> float:
        """A metric of `cross_validate` on new data, such as a test set; by default on the rows used."""
        return find_metric(metric, self.sample).score(*self.observed(data, y))

    def along(self, x: str, values: Any, others: Mapping[str, Any] | None = None) -> Points:
        """Points at the given values of `x`, with the other predictors typical unless given."""
        given = {self.predictor(name): value for name, value in (others or {}).items()} | {self.predictor(x): values}
        points = self.sample.read_points(given, tuple(given))
        rows = len(points[x])
        return {
            name: points[name] if name in points else np.full(rows, self.typical(name))
            for name in self.model.predictors
        }

    def held_values(self, *varying: str) -> dict[str, float]:
        """The typical value of every predictor but those that vary."""
        return {name: self.typical(name) for name in self.model.predictors if name not in varying}

    def typical(self, name: str) -> float:
        """A predictor's median, or its commonest level."""
        column = self.sample.columns[name]
        return column.commonest() if self.is_factor(name) else column.typical()

    def is_factor(self, name: str) -> bool:
        return name in self.model.factors or self.sample.columns[name].is_text

    def predictor(self, name: str) -> str:
        """Return `name` if the model uses it."""
        if name not in self.model.predictors:
            raise InputError(f"{name!r} is not in the model. Its predictors are {listed(self.model.predictors)}.")
        return name

    def numeric(self, name: str) -> str:
        """Return `name` if the model uses it as a number."""
        if self.is_factor(self.predictor(name)):
            raise InputError(f"{name!r} is a factor, which has no slope. Compare two levels with difference().")
        return name

    def read(self, new: Table) -> Points:
        return self.sample.read_points(new, self.model.predictors)

    def summary(self) -> Text:
        """The fit in a few lines."""
        return Text("\n".join([repr(self), *self._summary_lines(), *(f"Note: {note}" for note in self.notes)]))

    def __repr__(self) -> str:
        return f"{self.model.label} fitted to {self.sample.response!r} on {counted(self.n, 'row')}"

    @abstractmethod
    def _summary_lines(self) -> list[str]: ...

    @abstractmethod
    def _difference(self, blank: Difference, points: Points) -> Difference:
        """Fill in the numbers of the difference between two points."""

    def _class_outcome(self, new: Table) -> Floats:
        if not self.classes:
            raise InputError(
                f"{self.sample.response!r} was fitted as a number, so there are no classes. Use predict(), or "
                "fit with family='binomial' or a categorical response."
            )
        return self._at(self.read(new), self.outcome)

    def _for_regression(self, member: str) -> None:
        if self.classes:
            raise AttributeError(f"This classification fit has no {member}. See nl.confusion_matrix and nl.roc.")

    def _at(self, points: Points, compute: Callable[[Points], Floats]) -> Floats:
        """Compute on the complete rows, give NaN for the rest, and warn where the data are silent."""
        missing = np.isnan(sum(points.values()))
        complete = {name: values[~missing] for name, values in points.items()} if missing.any() else points
        found = compute(complete)
        silent = np.isnan(found if found.ndim == 1 else found[:, 0])
        if silent.any():
            columns = self.sample.columns
            first = ", ".join(f"{name} = {columns[name].label(v[silent][0])}" for name, v in complete.items())
            where = f"{counted(silent.sum(), 'point')} (first at {first})"
            warn(f"The data do not determine the fit at {where}; NaN is given there.")
        if complete is points:
            return found
        result = np.full((len(missing), *found.shape[1:]), np.nan)
        result[~missing] = found
        return result


def index_of(new: Table) -> Any:
    """The index that a result for `new` should carry."""
    return new.index if isinstance(new, pd.DataFrame) else None
