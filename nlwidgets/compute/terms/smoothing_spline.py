"""The smoothing spline: a natural spline with a knot at every x, and a penalty on its curvature."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.limits import MAX_KNOTS, number_between, one_of
from ..bases.basis import Penalty, Textbook
from ..bases.bsplines import natural_pieces
from ..bases.piecewise import PiecewiseBasis
from ..columns import Column
from .knots import value_range
from .splines import natural_symbols
from .term import KnotBudget, Term

# Values of x this close, as a share of their range, share a knot.
_SAME_X = 1e-7


@dataclass(eq=False)
class _SmoothBasis(PiecewiseBasis):
    roughness: Penalty | None = None
    is_thinned: bool = False

    def penalty(self) -> Penalty | None:
        return self.roughness

    def textbook(self) -> Textbook:
        symbols = natural_symbols(self.x, self.pieces.edges[1:-1].tolist())
        return PiecewiseBasis(self.title, self.x, self.pieces, symbols).textbook()


@dataclass(frozen=True, repr=False)
class SmoothingSpline(Term):
    """A curve that trades fit against roughness, as R's `smooth.spline(df = df + 1)`.

    Give `df`, or the penalty's weight `lam` (R's `lambda`: x is scaled to run from 0 to 1), or neither to
    let the data choose by `criterion`, "reml" or "gcv". In a sum, the smoothness of all is chosen jointly.

    >>> round(nl.SmoothingSpline("horsepower").fit(nl.datasets.auto(), "mpg").n_parameters)
    7
    """

    df: float | None = None
    lam: float | None = None
    criterion: str = "reml"

    is_smooth = True

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("criterion", self.criterion, ("reml", "gcv"))
        if self.df is not None and self.lam is not None:
            raise InputError(f"df={self.df!r} and lam={self.lam!r} both set the smoothness. Give only one.")
        if self.df is not None:
            self._set(df=number_between("df", self.df, 1, MAX_KNOTS))
        if self.lam is not None:
            self._set(lam=number_between("lam", self.lam, 0, np.inf, ends=False))

    def learn(self, column: Column, budget: KnotBudget) -> PiecewiseBasis:
        low, high = value_range(self.x, column.numbers())
        distinct = np.unique(column.values)
        distinct = distinct[np.r_[True, np.diff(distinct) > _SAME_X * (high - low)]]
        distinct[-1] = high
        if len(distinct) < 3:
            raise InputError(f"{self.x!r} has only 2 distinct values, and a curve needs 3. Use Linear or Factor.")
        if self.df is not None and self.df > len(distinct) - 1:
            raise InputError(
                f"df={self.df:g} is too many: {self.x!r} has only {len(distinct)} distinct values. "
                f"Give a df of at most {len(distinct) - 1}."
            )
        count = budget.knots
        if self.df is not None or self.lam is not None:  # With no search for the penalty to refine them, start finer.
            count = min(int(count * max(self.df or 0, 5) / 3), 2 * MAX_KNOTS)
        is_thinned = len(distinct) > max(budget.exact_up_to, 2 * count)
        edges = _spread_knots(distinct, count) if is_thinned else distinct
        penalty = Penalty(*_line_and_curves(edges), self.df, self.lam, self.criterion)
        inner = tuple(edges[1:-1].tolist())
        return _SmoothBasis(f"s({self.x})", self.x, natural_pieces(edges), [], inner, (), penalty, is_thinned)


def _spread_knots(distinct: Floats, count: int) -> Floats:
    """Knots halfway between even spacing and quantiles, so that sparse tails keep theirs."""
    position = np.r_[0, np.cumsum(np.sqrt(np.diff(distinct)))]
    places = np.interp(np.linspace(0, position[-1], count), position, np.arange(len(distinct)))
    return distinct[np.unique(np.floor(places + 0.501).astype(int))]


def _line_and_curves(knots: Floats) -> tuple[Floats, Floats]:
    """In `natural_pieces`: a line, and curves whose f″ are orthonormal over x scaled to [0, 1]."""
    reach = knots[-1] - knots[0]
    places, widths = (knots - knots[0]) / reach, np.diff(knots) / reach
    # A line's coefficients are its heights at these means of the knots (Greville's).
    line = np.append((places[:-2] + places[1:-1] + places[2:]) / 3, 1)
    # Where f″ is a hat over three knots, the coefficients form a tent, whose slope turns by the hat's area.
    areas = (widths[:-1] + widths[1:]) / 2
    tents = np.minimum(line[:-1, None], line) * (1 - np.maximum(line[:-1, None], line)) * areas[:, None]
    overlap_root, _ = lapack.dpbtrf([areas * (2 / 3), widths[1:] / 6], lower=True)
    return line[:, None], lapack.dtbtrs(overlap_root, tents, uplo="L")[0].T
