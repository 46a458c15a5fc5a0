"""Judge a classifier, and find where it changes its mind."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...base.arrays import Floats, Table
from ...base.errors import InputError
from ...base.limits import number_between
from ..fit import Fit
from ..metrics import area_under_roc, roc_counts
from ..outcome import means, winners

_GRID = 200


def _require_classes(fit: Fit, what: str, *, two: bool) -> None:
    if not isinstance(fit, Fit):
        raise InputError(f"{what} needs a fit, and got a {type(fit).__name__}. Give it model.fit(data, y).")
    if not fit.classes or (two and len(fit.classes) > 2):
        found = (
            f"has {len(fit.classes)}" if fit.classes else "was fitted as a number; for 0 and 1 give family='binomial'"
        )
        raise InputError(f"{what} needs {'two classes' if two else 'classes'}, and {fit.sample.response!r} {found}.")


def confusion_matrix(
    fit: Fit, data: Table | None = None, y: Any = None, threshold: float | None = None
) -> pd.DataFrame:
    """Counts of rows by true class (rows) and predicted class (columns), on `data` or else the rows used."""
    _require_classes(fit, "A confusion matrix" if threshold is None else "A threshold", two=threshold is not None)
    truth, outcome, weights = fit.observed(data, y)
    called = winners(outcome) if threshold is None else means(outcome) > number_between("threshold", threshold, 0, 1)
    size = len(fit.classes)
    counts = np.bincount((truth * size + called).astype(int), weights, minlength=size**2).reshape(size, size)
    return pd.DataFrame(counts, pd.Index(fit.classes, name="true"), pd.Index(fit.classes, name="predicted"))


@dataclass(frozen=True, eq=False, repr=False)
class Roc:
    """The area under the curve, and a `table` of the rates when rows at or above each threshold are positive."""

    auc: float
    table: pd.DataFrame

    def __repr__(self) -> str:
        return f"ROC curve through {len(self.table):,} points, AUC {self.auc:.4f}"


def roc(fit: Fit, data: Table | None = None, y: Any = None) -> Roc:
    """The ROC curve for the second class, on `data` or else the rows used."""
    _require_classes(fit, "An ROC curve", two=True)
    truth, outcome, weights = fit.observed(data, y)
    if np.ptp(truth) == 0:
        raise InputError(f"Every row is of class {fit.classes[int(truth[0])]!r}. An ROC curve needs rows of both.")
    thresholds, negatives, positives = roc_counts(truth, means(outcome), weights)
    table = {
        "threshold": np.r_[np.inf, thresholds],
        "false_positive_rate": np.r_[0, negatives / negatives[-1]],
        "true_positive_rate": np.r_[0, positives / positives[-1]],
    }
    return Roc(area_under_roc(truth, outcome, weights), pd.DataFrame(table))


def decision_boundary(
    fit: Fit, x: str, y: str | None = None, threshold: float = 0.5, others: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """Points, within the data's range, where the probability of the second class equals `threshold`.

    With one predictor these are single values of `x`. With `y` too, they trace curves, numbered in `piece`.
    """
    from contourpy import contour_generator

    _require_classes(fit, "A decision boundary", two=True)
    threshold = number_between("threshold", threshold, 0, 1, ends=False)
    names = [fit.numeric(name) for name in ([x] if y is None else [x, y])]
    if x == y:
        raise InputError(f"x and y are both {x!r}. Give two different predictors, or leave y out.")

    held = fit.typical_point(others)

    def excess(places: Floats) -> Floats:
        points = {name: values.repeat(len(places)) for name, values in held.items()}
        return fit.mean(points | dict(zip(names, places.T, strict=True))) - threshold

    steps = _GRID if y else 10 * _GRID
    axes = [np.linspace(fit.sample.points[name].min(), fit.sample.points[name].max(), steps) for name in names]
    grid = np.stack(np.meshgrid(*axes), axis=-1)
    heights = excess(grid.reshape(-1, len(names))).reshape(grid.shape[:-1])
    if y is None:
        crossings = np.flatnonzero(((heights[:-1] > 0) != (heights[1:] > 0)) & ~np.isnan(np.diff(heights)))
        curves = [np.array([[index + 0.5]]) for index in crossings]
    else:
        curves = [np.asarray(line) for line in contour_generator(z=heights).lines(0.0)]
    cells = np.concatenate([np.empty((0, len(names))), *curves])
    # Each point lies on a grid line between two nodes on opposite sides; bisection makes it exact.
    origin, spacing = np.array([axis[0] for axis in axes]), np.array([axis[1] - axis[0] for axis in axes])
    low, high = (origin + spacing * end(cells.round(9)) for end in (np.floor, np.ceil))
    low_is_above = excess(low) > 0
    for _ in range(40):
        middle = (low + high) / 2
        same_side = ((excess(middle) > 0) == low_is_above)[:, None]
        low, high = np.where(same_side, middle, low), np.where(same_side, high, middle)
    table = pd.DataFrame((low + high) / 2, columns=names)
    table.insert(
        len(names),
        "piece",
        np.repeat(np.arange(len(curves)), [len(c) for c in curves]),
        allow_duplicates=True,
    )
    return table
