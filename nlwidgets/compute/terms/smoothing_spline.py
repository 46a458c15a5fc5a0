"""The smoothing spline: a natural spline with a knot at every x, and a penalty on its curvature."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.limits import MAX_KNOTS, number_between, one_of
from ..bases.penalty import Smoothness
from ..bases.smooth import Curve
from ..bases.symbols import Label
from ..columns import Column
from .knots import SAME_KNOT, value_range
from .refinement import LONE_CURVE, KnotChoice
from .splines import natural_symbols
from .term import Term

# Values of x this close share a knot: as a share of the middle half of their range, which no outlier sets, or of a
# period, which rounded dates only roughly hit.
_SAME_X, _SAME_PHASE = 2e-7, 1e-4


@dataclass(frozen=True, repr=False)
class SmoothingSpline(Term):
    """A curve that trades fit against roughness, as R's `smooth.spline(df = df + 1)`.

    Give `df`, or the penalty's weight `lam` (R's `lambda`: x is scaled to run from 0 to 1), or neither to
    let the data choose by `criterion`: "reml", "gcv" or "loo". In a sum, the smoothness of all is chosen jointly.
    With a `period` the curve repeats, as a season does. The product of two is a smooth surface.

    >>> round(nl.SmoothingSpline("horsepower").fit(nl.datasets.auto(), "mpg").n_parameters)
    7
    """

    df: float | None = None
    lam: float | None = None
    criterion: str = "reml"
    period: float | None = None

    is_smooth = True

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("criterion", self.criterion, ("reml", "gcv", "loo"))
        if self.df is not None and self.lam is not None:
            raise InputError(f"df={self.df!r} and lam={self.lam!r} both set the smoothness. Give only one.")
        if self.df is not None:
            self._set(df=number_between("df", self.df, 1, MAX_KNOTS))
        if self.lam is not None:
            self._set(lam=number_between("lam", self.lam, 0, np.inf, ends=False))
        if self.period is not None:
            self._set(period=number_between("period", self.period, 0, np.inf, ends=False))

    def learn(self, column: Column) -> Curve:
        choice = self.knot_choice(column)
        return choice.curve(LONE_CURVE.first_count(choice))

    def knot_choice(self, column: Column) -> KnotChoice:
        low, _ = value_range(self.x, column.numbers())
        if self.period is None:
            sites, fewest, what = _sites(column.values), 3, "distinct values"
        else:
            sites, fewest, what = low + self._phases(column.values - low), 4, f"places in a period of {self.period:g}"
        count = len(sites) - (self.period is not None)
        if count < fewest:
            raise InputError(
                f"A curve needs {fewest} {what}, and {self.x!r} has only {count}. Use Linear or Factor"
                + ("." if self.period is None else ", or check that the period is in the units of x (days, for dates).")
            )
        if self.df is not None and self.df > count - 1:
            raise InputError(
                f"df={self.df:g} is too many: {self.x!r} has only {count} {what}. Give a df of at most {count - 1}."
            )
        return KnotChoice(self.x, sites, Smoothness(self.df, self.lam, self.criterion), self.period is not None)

    def _phases(self, elapsed: Floats) -> Floats:
        """The distinct places within one period, and then the period itself."""
        assert self.period is not None
        grain = _SAME_PHASE * self.period
        phases = np.unique(elapsed % self.period)
        phases = phases[phases < self.period - grain]
        # Where phases are denser than the grain, keep one to a grain; then merge those that straddle two.
        return np.append(_apart(phases[np.diff(phases // (3 * grain), prepend=-1) > 0], grain), self.period)

    def textbook_labels(self, column: Column) -> list[Label]:
        if self.period is not None:
            raise InputError(f"{self.label} repeats, and has no textbook columns. Fit it, and use partial_effect().")
        curve = self.learn(column)
        symbols = natural_symbols(self.x, curve.edges.tolist())
        return [(symbol,) for symbol in symbols]


def _sites(x: Floats) -> Floats:
    distinct = np.unique(x)
    quarter = len(distinct) // 4
    gap = max(_SAME_X * (distinct[-1 - quarter] - distinct[quarter]), SAME_KNOT * (distinct[-1] - distinct[0]))
    return np.append(_apart(distinct, gap)[:-1], distinct[-1])


def _apart(distinct: Floats, gap: float) -> Floats:
    return distinct[np.r_[True, np.diff(distinct) > gap]]
