"""Terms with knots: steps, separate pieces, splines and natural splines."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.limits import MAX_KNOTS, MAX_SPLINE_DEGREE, whole_number
from ...base.notes import warn
from ..bases.bsplines import bspline_pieces, natural_pieces
from ..bases.piecewise import Pieces, PiecewiseBasis
from ..bases.symbols import Between, Label, NaturalCubic, Power, Symbol, Truncated
from ..columns import Column
from .knots import beside_quantiles, quantile_knots, read_knots, tidy_knots, value_range
from .simple import powers
from .term import Term


@dataclass(frozen=True, repr=False)
class _Knotted(Term):
    """Polynomial pieces between knots, which are given or else placed at quantiles."""

    knots: Sequence[Any] | None = None

    @property
    @abstractmethod
    def _shape(self) -> tuple[int, int]:
        """The degree, and the lowest derivative that may jump at a knot."""

    def turning_values(self, column: Column) -> Floats:
        df = getattr(self, "df", None)
        return np.empty(0) if df is None else beside_quantiles(column.numbers(), df - self._shape[0])

    def _check_knots(self, df: int | None, df_without_knots: int) -> None:
        if (self.knots is None) == (df is None):
            choice = "either knots or df, not both" if df is not None else "knots"
            other = ", or df=5" if hasattr(self, "df") else ""
            raise InputError(f"{type(self).__name__} needs {choice}: for example knots=[35, 65]{other}.")
        if df is None:
            self._set(knots=read_knots("knots", self.knots))
        else:
            self._set(df=whole_number("df", df, max(df_without_knots, 1), MAX_KNOTS + df_without_knots))

    def _wanted_knots(self, column: Column) -> tuple[float, ...]:
        if (df := getattr(self, "df", None)) is not None:
            return quantile_knots(column.values, df - self._shape[0])
        return tuple(sorted(map(column.position, self.knots or ())))

    def _symbols(self, knots: Sequence[float]) -> list[Symbol]:
        degree, jump = self._shape
        if degree == 0:
            inner = [Between(self.x, lower, upper) for lower, upper in pairwise(knots)]
            return [*inner, *(Truncated(self.x, knot, 0) for knot in knots[-1:])]
        truncated = [Truncated(self.x, knot, power) for knot in knots for power in range(jump, degree + 1)]
        return [*powers(self.x, degree), *truncated]

    def learn(self, column: Column) -> PiecewiseBasis:
        pieces, kept, notes = self._pieces(column)
        symbols = self._symbols(kept)
        self._require_distinct(column.values, len(symbols) + 1)
        return PiecewiseBasis(self.x, self.x, pieces, symbols, kept, notes)

    def _pieces(self, column: Column) -> tuple[Pieces, tuple[float, ...], tuple[str, ...]]:
        """The B-splines over the column's range, the knots kept, and notes on the others."""
        degree, jump = self._shape
        low, high = value_range(self.x, column.numbers())
        kept, notes = tidy_knots(self.x, self._wanted_knots(column), low, high, may_end=jump == 0)
        edges = np.array([low, *kept, high if high not in kept else 2 * high - low])
        return bspline_pieces(edges, degree, degree + 1 - jump), kept, notes

    def bspline_columns(self, column: Column, at: Floats) -> Floats:
        pieces, _, notes = self._pieces(column)
        warn(*notes)
        return pieces.at(at)

    def textbook_labels(self, column: Column) -> list[Label]:
        """Given knots all get their columns, even if the few values of a table do not reach them."""
        column.numbers()
        if self.knots is None:
            _, knots, notes = self._pieces(column)
            warn(*notes)
        else:
            knots = self._wanted_knots(column)
        return [(symbol,) for symbol in self._symbols(sorted(set(knots)))]


@dataclass(frozen=True, repr=False)
class Steps(_Knotted):
    """A constant between cuts: the `knots`, or `df` of them at quantiles. A cut belongs to the interval on its right.

    >>> nl.Steps("x", knots=[2]).fit({"x": [0, 1, 2, 3], "y": [1, 3, 7, 9]}, "y").predict([1.9, 2])
    array([2., 8.])
    """

    df: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_knots(self.df, 0)

    @property
    def _shape(self) -> tuple[int, int]:
        return 0, 0


@dataclass(frozen=True, repr=False)
class PiecewisePolynomial(_Knotted):
    """A polynomial on each interval: separate, joined (`continuity=0`), with equal slopes (1), and so on."""

    degree: int = 3
    continuity: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(degree=whole_number("degree", self.degree, 0, MAX_SPLINE_DEGREE))
        if self.continuity is not None:
            if self.degree == 0:
                raise InputError(f"continuity={self.continuity!r} would make steps one flat line. Leave it out.")
            self._set(continuity=whole_number("continuity", self.continuity, 0, self.degree - 1))
        self._check_knots(None, 0)

    @property
    def _shape(self) -> tuple[int, int]:
        return self.degree, 0 if self.continuity is None else self.continuity + 1


@dataclass(frozen=True, repr=False)
class Spline(_Knotted):
    """A regression spline, as R's `bs`. Give the interior `knots`, or `df` to place them at quantiles.

    >>> nl.Spline("age", knots=[25, 40, 60]).fit(nl.datasets.wage(), "wage").n_parameters
    7
    """

    df: int | None = None
    degree: int = 3

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(degree=whole_number("degree", self.degree, 1, MAX_SPLINE_DEGREE))
        self._check_knots(self.df, self.degree)

    @property
    def _shape(self) -> tuple[int, int]:
        return self.degree, self.degree


@dataclass(frozen=True, repr=False)
class NaturalSpline(_Knotted):
    """A cubic spline that is straight beyond its `boundary`, by default the data's range, as R's `ns`.

    >>> nl.NaturalSpline("age", df=4).fit(nl.datasets.wage(), "wage").knots
    (33.75, 42.0, 51.0)
    """

    df: int | None = None
    boundary: Sequence[Any] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_knots(self.df, 1)
        if self.boundary is not None:
            boundary = read_knots("boundary", self.boundary)
            if len(boundary) != 2 or boundary[0] == boundary[1]:
                raise InputError(f"boundary={self.boundary!r} will not do. Give two different values.")
            self._set(boundary=boundary)

    @property
    def _shape(self) -> tuple[int, int]:
        return 3, 3

    def bspline_columns(self, column: Column, at: Floats) -> Floats:
        """As R's `ns`: orthonormal mixtures of the cubic B-splines that have no curvature at the boundary."""
        edges, notes = self._all_knots(column)
        warn(*notes)
        cubic, inside = bspline_pieces(np.array(edges), 3), at.clip(edges[0], edges[-1])
        mixtures = np.linalg.qr(cubic.at(np.array([edges[0], edges[-1]]), order=2).T, "complete")[0][:, 2:]
        return (cubic.at(inside) + (at - inside)[:, None] * cubic.at(inside, order=1)) @ mixtures

    def turning_values(self, column: Column) -> Floats:
        if self.df is None:
            return np.empty(0)
        x = column.numbers()
        low, high = map(column.position, self.boundary or value_range(self.x, x))
        return np.union1d([low, high], beside_quantiles(x[(x >= low) & (x <= high)], self.df - 1))

    def _all_knots(self, column: Column) -> tuple[list[float], tuple[str, ...]]:
        x = column.numbers()
        low, high = map(column.position, self.boundary or value_range(self.x, x))
        if self.df is None:
            wanted = self._wanted_knots(column)
        else:
            if not len(inside := x[(x >= low) & (x <= high)]):
                raise InputError(f"No value of {self.x!r} lies inside boundary=[{low:g}, {high:g}]. Widen it.")
            wanted = quantile_knots(inside, self.df - 1)
        kept, notes = tidy_knots(self.x, wanted, low, high)
        return [low, *kept, high], notes

    def learn(self, column: Column) -> PiecewiseBasis:
        x = column.numbers()
        value_range(self.x, x)
        edges, notes = self._all_knots(column)
        self._require_distinct(x, len(edges))
        symbols = natural_symbols(self.x, edges)
        return PiecewiseBasis(self.x, self.x, natural_pieces(np.array(edges)), symbols, tuple(edges[1:-1]), notes)

    def textbook_labels(self, column: Column) -> list[Label]:
        edges, notes = self._all_knots(column)
        warn(*notes)
        return [(symbol,) for symbol in natural_symbols(self.x, edges)]


def natural_symbols(x: str, edges: Sequence[float]) -> list[Symbol]:
    """The reduced truncated-power basis on these knots, the two boundary knots among them."""
    return [Power(x, 1), *(NaturalCubic(x, knot, edges[-2], edges[-1]) for knot in edges[:-2])]
