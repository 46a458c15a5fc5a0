"""Piecewise polynomials, stored as Legendre series on each interval.

Lines, polynomials, steps and every spline take this form, so evaluating, differentiating and converting
to the textbook's basis are each written once.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from math import factorial

import numpy as np
from numpy.polynomial import legendre

from ...base.arrays import Floats, Integers, Points
from .basis import Basis, Textbook
from .local_columns import LocalColumns, sparse_rows
from .symbols import Between, Label, NaturalCubic, Power, Symbol, Truncated

_FEW_POINTS = 1_500


def legendre_rows(u: Floats, degree: int) -> Floats:
    """The Legendre polynomials at `u`, one to a row."""
    rows = np.empty((degree + 1, len(u)))
    rows[0] = 1
    rows[1:2] = u
    for k in range(2, degree + 1):
        row = np.multiply(rows[k - 1], u, out=rows[k])
        row *= (2 * k - 1) / (k - 1)
        row -= rows[k - 2]
        row *= (k - 1) / k
    return rows


@cache
def _taylor_matrices(degree: int) -> Floats:
    """For each k, the matrix from the Legendre polynomials to their k-th derivatives over k!."""
    matrices = np.zeros((degree + 1, degree + 1, degree + 1))
    for k in range(degree + 1):
        matrices[k, :, : degree + 1 - k] = legendre.legder(np.eye(degree + 1), k).T / factorial(k)
    return matrices


@dataclass(frozen=True, eq=False)
class Pieces:
    """Several functions of one variable. The first and last pieces continue beyond their `edges`.

    Function 0 is left out of every result, for the intercept to supply. With several pieces, they all add up to 1.
    """

    edges: Floats
    series: Floats
    """Pieces × Legendre degree × the few functions that are not zero on the piece."""
    active: Integers
    """Which functions those are: pieces × few."""

    @property
    def degree(self) -> int:
        return self.series.shape[1] - 1

    @cached_property
    def width(self) -> int:
        """The number of functions after the first."""
        return int(self.active.max())

    def locate(self, x: Floats) -> Integers:
        """The piece that holds each x. A point on a knot belongs to the piece on its right."""
        knots = self.edges[1:-1]
        if len(knots) > 20 or len(x) < 500:
            return np.searchsorted(knots, x, side="right")
        piece = np.zeros(len(x), dtype=np.int8)
        for knot in knots:  # No branch to mispredict, so several times faster than a binary search.
            piece += x >= knot
        return piece.astype(np.intp)

    def local(self, x: Floats, piece: Integers | int, order: int = 0) -> Floats:
        """The Legendre polynomials of each point's own piece, or their derivatives: degree × points."""
        stretch = (2 / (self.edges[1:] - self.edges[:-1])).take(piece)
        u = x - self.edges.take(piece)
        u *= stretch
        u -= 1
        rows = legendre_rows(u, self.degree)
        if order > self.degree:
            return np.zeros_like(rows)
        return _taylor_matrices(self.degree)[order] @ rows * (factorial(order) * stretch**order) if order else rows

    def at(self, x: Floats, piece: Integers | None = None, order: int = 0) -> Floats:
        """Points × functions, or their `order`-th derivatives, from the given pieces if not each point's own."""
        if len(self.series) == 1:
            return (self.series[0, :, 1:].T @ self.local(x, 0, order)).T
        piece = self.locate(x) if piece is None else piece
        return self._spread(self._active_values(x, piece, order), piece)

    def local_columns(self, x: Floats, order: int = 0) -> LocalColumns:
        """As `at`, with function 0 and without the zeros."""
        piece = self.locate(x)
        return LocalColumns(self._active_values(x, piece, order), piece, self.active, self.width + 1)

    def _active_values(self, x: Floats, piece: Integers, order: int) -> Floats:
        pieces, size, few = self.series.shape
        local = self.local(x, piece, order)
        if len(x) < _FEW_POINTS:
            return np.einsum("kn,nkf->nf", local, self.series.take(piece, axis=0), order="C")
        places = np.arange(pieces * size, dtype=np.int32).reshape(pieces, size).take(piece, axis=0)
        return sparse_rows(local.T, places, pieces * size) @ self.series.reshape(-1, few)

    def taylor(self, x: Floats, piece: Integers) -> Floats:
        """Taylor coefficients of the given pieces about the points: points × power × functions."""
        stretch = (2 / np.diff(self.edges)).take(piece)
        local = _taylor_matrices(self.degree) @ self.local(x, piece)
        local *= stretch ** np.arange(size := self.degree + 1)[:, None, None]
        values = local.transpose(2, 0, 1) @ self.series[piece]
        return self._spread(values.reshape(len(x) * size, -1), piece.repeat(size)).reshape(len(x), size, -1)

    def _spread(self, values: Floats, piece: Integers) -> Floats:
        """From a column for each active function of a point's piece to a column for each function."""
        table = np.zeros((self.width + 1, len(piece)))
        table.ravel()[(self.active * len(piece)).take(piece, axis=0) + np.arange(len(piece))[:, None]] = values
        return table[1:].T


@dataclass(eq=False)
class PiecewiseBasis(Basis):
    """The columns of a term in one numeric predictor, with the textbook columns that span the same curves."""

    title: str
    x: str
    pieces: Pieces
    symbols: list[Symbol]
    knots: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.predictors = (self.x,)

    @property
    def width(self) -> int:
        return self.pieces.width

    def columns(self, points: Points) -> Floats:
        return self.pieces.at(points[self.x])

    def local_columns(self, points: Points) -> LocalColumns:
        return self.pieces.local_columns(points[self.x])

    def _differentiate(self, points: Points, x: str, order: int) -> Floats:
        return self.pieces.at(points[x], order=order)

    def polynomial_form(self, x: str) -> tuple[tuple[float, ...], int]:
        return (tuple(self.pieces.edges[1:-1].tolist()), self.pieces.degree) if x == self.x else ((), 0)

    def jumps(self, x: str) -> tuple[float, ...]:
        has_steps = any(isinstance(symbol, Truncated) and symbol.exponent == 0 for symbol in self.symbols)
        return self.knots if has_steps and x == self.x else ()

    def textbook(self) -> Textbook:
        """Powers come from the first piece's expansion about 0, truncated powers from the jumps at knots."""
        knots = self.pieces.edges[1:-1]
        left = np.arange(len(knots))
        expansions = self.pieces.taylor(np.concatenate([[0], knots, knots]), np.concatenate([[0], left, left + 1]))
        first, before, after = expansions[0], expansions[1 : len(knots) + 1], expansions[len(knots) + 1 :]
        place = {knot: index for index, knot in enumerate(knots.tolist())}
        is_steps = self.pieces.degree == 0

        def coefficient(symbol: Symbol) -> Floats:
            match symbol:
                case Power(exponent=power):
                    return first[power]
                case Between(lower=knot) | Truncated(knot=knot) if is_steps:
                    return after[place[knot], 0] - first[0]
                case Truncated(knot=knot, exponent=power):
                    return after[place[knot], power] - before[place[knot], power]
                case NaturalCubic(knot=knot, last=last):
                    return (after[place[knot], 3] - before[place[knot], 3]) * (last - knot)
            raise TypeError(symbol)

        labels: list[Label] = [(), *((symbol,) for symbol in self.symbols)]
        return labels, np.array([first[0], *map(coefficient, self.symbols)])
