"""What every fit can do, whichever method made it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Points, Table, frozen
from ..base.errors import InputError
from ..base.limits import number_between
from ..base.notation import Notation, Text
from ..base.notes import counted, listed, warn
from .columns import Column, as_index, find_column
from .difference import Difference
from .family import Family
from .metrics import find_metric
from .model import Model
from .outcome import Outcomes, is_unknown, means, of_classes, of_means, probabilities, winners
from .sample import Sample, per_row, read_weights, require_same_order

QUICK_ROWS = 20_000
"""Past this, figures that must predict every row again are too slow to follow a drag."""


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
    def family(self) -> Family:
        return self.sample.family

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a prediction needs: the predictors, and any offset."""
        offset = self.sample.offset_name
        return self.model.predictors if offset is None else tuple(dict.fromkeys((*self.model.predictors, offset)))

    @property
    @abstractmethod
    def n_parameters(self) -> float:
        """The number of parameters with the intercept; the effective number for a smoother."""

    @abstractmethod
    def mean(self, points: Points) -> Floats:
        """`predict` for complete rows that are already read, without warnings."""

    def outcome(self, points: Points) -> Outcomes:
        """All that the fit says of each point."""
        mean = self.mean(points)
        if not self.classes:
            return of_means(mean)
        second_wins = np.where(np.isnan(mean), np.nan, mean > 0.5)
        # An even chance goes to the commoner class, so that the classes' names do not decide it.
        second_wins[np.abs(mean - 0.5) < 1e-10] = np.average(self.sample.y, weights=self.sample.weights) > 0.5
        return of_classes(np.column_stack([1 - mean, mean]), second_wins)

    def predict(self, new: Table) -> Floats:
        """The mean response at each row of `new`, or the probability of the second of two classes."""
        if len(self.classes) > 2:
            raise InputError(f"There are {len(self.classes)} classes. Use probabilities() or classify().")
        return self._at(self.read(new), self.mean)

    def probabilities(self, new: Table) -> pd.DataFrame:
        """A column of probabilities for each class."""
        return pd.DataFrame(probabilities(self._class_outcome(new)), columns=list(self.classes), index=index_of(new))

    def classify(self, new: Table, threshold: float | None = None) -> Floats:
        """The likeliest class of each row, or the second class where its probability exceeds `threshold`."""
        outcome = self._class_outcome(new)
        called, unknown = winners(outcome), is_unknown(outcome)
        if threshold is not None:
            if len(self.classes) > 2:
                raise InputError(f"A threshold needs two classes, not {len(self.classes)}. Leave it out.")
            called = means(outcome) > number_between("threshold", threshold, 0, 1)
        labels = pd.Index(self.classes).to_numpy()[np.where(unknown, 0, called).astype(int)]
        return np.where(unknown, np.nan, labels.astype(object)) if unknown.any() else labels

    @cached_property
    def fitted(self) -> Floats:
        """The predictions at the rows used."""
        return frozen(self.mean(self.sample.points))

    @property
    def residuals(self) -> Floats:
        """Observed minus fitted, at the rows used."""
        return self.sample.y - self.fitted

    @property
    def r_squared(self) -> float:
        """The share of the response's variance that the fit explains; in other families, of its deviance."""
        self._for_regression("r_squared")
        return 1 - self.deviance / self.null_deviance if self.null_deviance else np.nan

    @property
    def deviance(self) -> float:
        """The weighted residual sum of squares, or its like in another family."""
        self._for_regression("deviance")
        return float(self.sample.row_weights @ np.square(self.residuals))

    @cached_property
    def null_deviance(self) -> float:
        """The deviance of the intercept alone."""
        y, weights = self.sample.y, self.sample.weights
        deviances = self.family.deviances(y, np.average(y, weights=weights))
        return float(deviances.sum() if weights is None else weights @ deviances) if np.ptp(y) else 0.0

    # What a chart or a readout needs to know, so that none asks which kind of fit it has.

    @property
    def has_band(self) -> bool:
        """Whether `band` exists, and is fair to draw."""
        return False

    @property
    def band_kinds(self) -> tuple[str, ...]:
        return () if not self.has_band else ("confidence",) if self.classes else ("confidence", "prediction")

    @property
    def is_stepped(self) -> bool:
        """Whether the fit may jump, so that a picture should not join its values smoothly."""
        return True

    @property
    def link_name(self) -> str:
        """The scale of differences, derivatives and effects: "logit", "log", or "" for the response's own."""
        return ""

    def jumps(self, x: str) -> tuple[float, ...]:
        """The values of `x` at which the fit is known to jump."""
        return ()

    def grid(self, x: str, low: float, high: float) -> Floats:
        """Where to evaluate the fit so that straight segments look like it. A NaN marks each of its `jumps`."""
        return np.linspace(low, high, 700 if self.is_stepped else 160)

    def slope(self, x: str, at: Any) -> Floats:
        """The slope of `predict` in `x`; NaN if the fit has no formula for it."""
        return np.full(np.size(at), np.nan)

    def short_equation(self, style: Notation) -> str:
        """The fitted equation, if there is one of readable length."""
        return ""

    def quality(self) -> dict[str, float]:
        """How well the fit follows its rows, by name."""
        return {"training error rate" if self.classes else "training RMSE": self.score()}

    def figures(self) -> dict[str, float]:
        """The fit's size and quality by name, as far as they are quick to find."""
        if self.n > QUICK_ROWS:
            return {"rows": self.n}
        return {"rows": self.n, "effective parameters": self.n_parameters, **self.quality()}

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
        self._require_one_curve()
        column = self.sample.columns[self.predictor(x)]
        if a is None or b is None:
            if self.is_factor(x):
                raise InputError(f"{x!r} is a factor, which has no quartiles. Give two of its levels as a and b.")
            low, high = np.quantile(column.values, [0.25, 0.75]).tolist()
            a, b = low if a is None else a, high if b is None else b
        start, end = self._one_point("a", x, a, others), self._one_point("b", x, b, others)
        (estimate,), (error,) = self.changes(start, end)
        a, b, reach = column.label(start[x][0]), column.label(end[x][0]), self.critical_value(level) * error
        if np.isnan(estimate):
            warn(f"The data do not determine the fit at both {x} = {a} and {b}, so the difference is NaN.")
        numbers = float(estimate), float(error), float(estimate - reach), float(estimate + reach)
        held, terms = self._labels(start, but=x), self._change_by_term(x, start, end)
        return Difference(x, a, b, self.sample.response, level, held, *numbers, self._scale, terms)

    def contrast(
        self, x: str, reference: Any, at: Any = None, level: float = 0.95, others: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """The `difference` from `reference` to each value of `at`, by default across the data, with a band.

        On a log or a logit it is also given as a `ratio`: of means, rates or odds.

        >>> fit = nl.Polynomial("x", degree=2).fit({"x": [0, 1, 2, 3], "y": [0, 1, 4, 9]}, "y")
        >>> fit.contrast("x", reference=1, at=[2, 3])["estimate"].round(6).tolist()
        [3.0, 8.0]
        """
        level = number_between("level", level, 0, 1, ends=False)
        self._require_one_curve()
        start = self._one_point("reference", x, reference, others)
        table = self._curve_table(x, at, level, others, lambda ends: self.changes(start, ends))
        if ratio := self.family.link.ratio if self.link_name else "":
            with np.errstate(over="ignore"):  # Under separation a limit is vast.
                table[["ratio", "ratio_lower", "ratio_upper"]] = np.exp(
                    table[["estimate", "lower", "upper"]].to_numpy()
                )
        table.attrs["ratio"] = "rate ratio" if ratio == "ratio" and self.sample.offset_name else ratio
        table.attrs |= {"reference": self.sample.columns[x].label(start[x][0]), "others": self._labels(start, but=x)}
        return table

    def changes(self, start: Points, ends: Points) -> tuple[Floats, Floats]:
        """The change from one point to each of several, on the scale of `link_name`, and its standard error."""
        estimate = self.mean(ends) - self.mean(start)
        return estimate, np.full(len(estimate), np.nan)

    def critical_value(self, level: float) -> float:
        """How many standard errors an interval reaches to each side."""
        return np.nan

    def observed(
        self, data: Table | None, y: Any = None, weights: Any = None
    ) -> tuple[Floats, Outcomes, Floats | None]:
        """The response of `data` in this fit's coding, the outcomes and the weights; by default, of the rows used."""
        if data is None:
            return self.sample.y, self.outcome(self.sample.points), self.sample.weights
        name = y if isinstance(y, str) else self.sample.response
        given = {"y": per_row("y", name if y is None else y, data)}
        if (weights := self._own_weights(data) if weights is None else weights) is not None:
            given["weights"] = per_row("weights", weights, data)
        outcome = self._at(self.read(data), self.outcome)
        require_same_order(data, {repr(own): data[own] for own in self.inputs if _holds(data, own)} | given)
        coding = Column(name, self.sample.y, dict(enumerate(self.classes)), is_text=bool(self.classes))
        truth = coding.encode(given["y"])
        mass = read_weights(given["weights"]).values if "weights" in given else np.ones(len(outcome))
        for argument, values in (("y", truth), ("weights", mass)):
            if len(values) != len(outcome):
                raise InputError(f"{argument} has {len(values):,} values for {len(outcome):,} rows. Give one for each.")
        complete = np.isfinite(truth + mass) & ~is_unknown(outcome)
        if not (usable := complete & (mass > 0)).any():
            raise InputError("No row has both a response and a prediction. Give data with complete rows.")
        if not complete.all():
            warn(f"Left out {counted((~complete).sum(), 'row')} with no response or no prediction.")
        return truth[usable], outcome[usable], mass[usable] if "weights" in given else None

    def score(self, data: Table | None = None, y: Any = None, metric: Any = None, weights: Any = None) -> float:
        """A metric of `cross_validate` on new data, such as a test set; by default on the rows used.

        Rows are weighted by `weights`, or else by the fit's own column of weights if `data` holds it.
        """
        return find_metric(metric, self.sample, self.family).score(*self.observed(data, y, weights))

    def along(self, x: str, values: Any, others: Mapping[str, Any] | None = None) -> Points:
        """Points at the given values of `x`, with the other predictors typical unless given."""
        given = self._checked(others) | {self.predictor(x): values}
        points = self.sample.read_points(given, tuple(given))
        rows = len(points[x])
        return {name: points[name] if name in points else np.full(rows, self.typical(name)) for name in self.inputs}

    def typical_point(self, others: Mapping[str, Any] | None = None) -> dict[str, Floats]:
        """One point, with every predictor typical unless given."""
        given = self._checked(others)
        point = self.sample.read_points(given, tuple(given))
        if any(len(values) != 1 or np.isnan(values[0]) for values in point.values()):
            raise InputError(f"others={others!r} will not do. Give one known value for each predictor in it.")
        return {name: point[name] if name in point else np.array([self.typical(name)]) for name in self.inputs}

    def held_values(self, *varying: str) -> dict[str, float]:
        """The typical value of every predictor but those that vary."""
        return {name: self.typical(name) for name in self.inputs if name not in varying}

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
        if (offset := self.sample.offset_name) is not None and not _holds(new, offset):
            raise InputError(f"The fit has offset={offset!r}, so new rows need that column too. Give 0 for no offset.")
        return self.sample.read_points(new, self.inputs)

    def summary(self) -> Text:
        """The fit in a few lines."""
        return Text("\n".join([repr(self), *self._summary_lines(), *(f"Note: {note}" for note in self.notes)]))

    def __repr__(self) -> str:
        return f"{self.model.label} fitted to {self.sample.response!r} on {counted(self.n, 'row')}"

    def _summary_lines(self) -> list[str]:
        if self.classes:
            return [f"Training error rate {self.score():.4f}"]
        return [f"Training RMSE {self.score():.4g}, R² {self.r_squared:.4f}"]

    def _change_by_term(self, x: str, start: Points, end: Points) -> pd.DataFrame | None:
        return None

    def _checked(self, others: Mapping[str, Any] | None) -> dict[str, Any]:
        if not isinstance(others, Mapping | pd.Series | None):
            raise InputError(f"others={others!r} will not do. Give each predictor its value, as in {{'year': 2005}}.")
        given = {} if others is None else dict(others)
        for name in given.keys() - {self.sample.offset_name}:
            self.predictor(name)
        return given

    def _require_one_curve(self) -> None:
        if len(self.classes) > 2:
            raise InputError(f"There are {len(self.classes)} classes, so no single curve. Compare probabilities().")

    def _one_point(self, argument: str, x: str, value: Any, others: Mapping[str, Any] | None) -> Points:
        point = self.along(x, value, others)
        if len(point[x]) != 1 or np.isnan(sum(point.values())).any():
            also = "" if others is None else ", and one for each predictor in others"
            raise InputError(f"{argument}={value!r} will not do. Give one value of {x!r}{also}.")
        return point

    def _labels(self, point: Points, but: str) -> dict[str, Any]:
        return {name: self.sample.columns[name].label(point[name][0]) for name in self.model.predictors if name != but}

    def _curve_table(
        self,
        x: str,
        at: Any,
        level: float,
        others: Mapping[str, Any] | None,
        compute: Callable[[Points], tuple[Floats, Floats]],
    ) -> pd.DataFrame:
        """An estimate with its band at each value of `at`: by default each level of `x`, or across its range."""
        column = self.sample.columns[self.predictor(x)]
        if isinstance(at, pd.DataFrame | Mapping):
            at = find_column(at, x)
        elif at is None and self.is_factor(x):
            at = [column.label(value) for value in column.levels()]
        elif at is None:
            at = np.linspace(column.values.min(), column.values.max(), 200)
        estimate, error = self._at(self.along(x, at, others), lambda points: np.column_stack(compute(points))).T
        reach = self.critical_value(level) * error
        columns = {"estimate": estimate, "std_error": error, "lower": estimate - reach, "upper": estimate + reach}
        table = pd.DataFrame(columns, index=as_index(x, at))
        response = f"{self.sample.response} = {self.classes[1]}" if self.classes else self.sample.response
        # What a chart of the table needs to know.
        table.attrs = {"response": response, "scale": self._scale, "level": level, "is_date": column.is_date}
        return table

    @property
    def _scale(self) -> str:
        return self.link_name or ("probability" if self.classes else "response")

    def _own_weights(self, new: Table) -> str | None:
        """The name of the fit's column of weights, if `new` has it too."""
        name = self.sample.weights_name
        return name if name is not None and _holds(new, name) else None

    def _class_outcome(self, new: Table) -> Outcomes:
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


def _holds(new: Table, name: str) -> bool:
    return isinstance(new, pd.DataFrame | pd.Series | Mapping) and name in new


def index_of(new: Table) -> Any:
    """The index that a result for `new` should carry."""
    return new.index if isinstance(new, pd.DataFrame) else None
