"""The design matrix, and its reduction to a small triangle that holds all that least squares needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ...base.arrays import Floats, Integers, Points
from ...base.limits import check_size
from ..bases.basis import Basis
from ..bases.local_columns import LocalColumns, dense
from ..bases.piecewise import PiecewiseBasis
from ..bases.smooth import Smooth

# Cross-products square the condition number. Up to this one they keep ten digits; past it we use QR.
_SAFE_CONDITION = 1e3
_CELLS_IN_CACHE = 60_000
_CELLS_AT_ONCE = 2_000_000
_FEWEST_ROWS_AT_ONCE = 4_000
_WIDEST_DENSE_SPLINE = 12
RANK_TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False)
class Triangle:
    """The weighted sum of squares at coefficients b is |target − factor @ b|² + rest."""

    factor: Floats
    target: Floats
    rest: float
    inverse: Floats | None = None
    """The inverse of `factor`, where that is well conditioned."""

    def full_rank_inverse(self) -> Floats | None:
        """The inverse of `factor`, unless that is anywhere near losing rank."""
        if self.inverse is not None:
            return self.inverse
        inverse, singular = lapack.dtrtri(self.factor)
        condition = lapack.dlange("F", self.factor) * lapack.dlange("F", inverse)
        return inverse if not singular and condition * RANK_TOLERANCE < 1 else None


def upper_factor(matrix: Floats) -> Floats:
    """The square R of a QR factorisation."""
    size = matrix.shape[1]
    top = lapack.dgeqrf(matrix, lwork=64 * size)[0][:size]
    factor = np.zeros((size, size))
    factor[: len(top)] = np.triu(top)
    return factor


def row_blocks(rows: int, width: int, cells: int = _CELLS_AT_ONCE) -> Iterator[slice]:
    step = max(cells // width, 2 * width)
    return (slice(start, start + step) for start in range(0, rows, step))


class Design:
    """The intercept and the bases' columns at the training rows.

    Splines with many knots are held as `local` columns, each with its place in the design; the rest fill `matrix`.
    A place that is one short leaves out a spline's first function, which the intercept supplies.
    """

    def __init__(self, matrix: Floats, local: Sequence[tuple[slice, LocalColumns]] = ()) -> None:
        self.matrix, self.local, self.n = matrix, local, len(matrix)
        self.width = matrix.shape[1] + sum(place.stop - place.start for place, _ in local)
        self._is_dense = np.ones(self.width, dtype=bool)
        for place, _ in local:
            self._is_dense[place] = False

    def times(self, coefficients: Floats) -> Floats:
        result = self.matrix @ coefficients[self._is_dense]
        for place, columns in self.local:
            result += columns.combined(coefficients[place])
        return result

    def rows(self, which: slice | Integers) -> Floats:
        if not self.local:
            return self.matrix[which]
        rows = np.empty((len(part := self.matrix[which]), self.width))
        rows[:, self._is_dense] = part
        for place, columns in self.local:
            rows[:, place] = columns.matrix[which].toarray()[:, _kept(place)]
        return rows

    def cross_products(self, y: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
        """X'WX and X'Wy."""
        own, own_moments = self._dense_products(y, weights)
        if not self.local:
            return own, own_moments
        gram, moments = np.empty((self.width, self.width)), np.empty(self.width)
        gram[np.ix_(self._is_dense, self._is_dense)], moments[self._is_dense] = own, own_moments
        for index, (place, columns) in enumerate(self.local):
            weighted, kept = columns.weighted(weights), _kept(place)
            as_matrix = columns.with_values(weighted).T
            moments[place] = (as_matrix @ y)[kept]
            gram[place, self._is_dense] = (as_matrix @ self.matrix)[kept]
            gram[place, place] = dense(columns.own_products(weighted), columns.count)[kept, kept]
            for other_place, other in self.local[index + 1 :]:
                gram[place, other_place] = columns.products(weighted, other)[kept, _kept(other_place)]
            gram[:, place] = gram[place].T
        return gram, moments

    def _dense_products(self, y: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
        if weights is None:
            return self.matrix.T @ self.matrix, y @ self.matrix
        size = self.matrix.shape[1]
        gram, moments = np.zeros((size, size)), np.zeros(size)
        for block in row_blocks(self.n, size, _CELLS_IN_CACHE):
            weighted = self.matrix[block].T * weights[block]
            gram += weighted @ self.matrix[block]
            moments += weighted @ y[block]
        return gram, moments

    def reduce(self, y: Floats, weights: Floats | None = None) -> Triangle:
        gram, moments = self.cross_products(y, weights)
        factor, failed = lapack.dpotrf(gram)
        if not failed:
            inverse, _ = lapack.dtrtri(factor)
            if lapack.dlange("M", factor) * lapack.dlange("M", inverse) < _SAFE_CONDITION:
                target = moments @ inverse
                total = y @ (y if weights is None else y * weights)
                return Triangle(factor, target, max(total - target @ target, 0.0), inverse)
        whole = np.empty((0, self.width + 1))
        for block in row_blocks(self.n, self.width, _CELLS_IN_CACHE):
            rows = np.column_stack([self.rows(block), y[block]])
            if weights is not None:
                rows *= np.sqrt(weights[block])[:, None]
            whole = upper_factor(np.vstack([whole, rows]))
        return Triangle(whole[:-1, :-1], whole[:-1, -1], whole[-1, -1] ** 2)


def _kept(place: slice) -> slice:
    """The functions that have a column: the last ones, as many as the place holds."""
    return slice(place.start - place.stop, None)


def design_matrix(bases: Sequence[Basis], points: Points, x: str = "", order: int = 0, layout: str = "F") -> Floats:
    """The intercept and every basis at the points, or their derivatives in `x`."""
    rows, width = len(next(iter(points.values()))), 1 + sum(basis.width for basis in bases)
    matrix = np.empty((rows, width), order="F" if layout == "F" else "C")
    matrix[:, 0] = order == 0
    for block in row_blocks(rows, width, max(_CELLS_IN_CACHE, min(_FEWEST_ROWS_AT_ONCE * width, _CELLS_AT_ONCE))):
        some = {name: values[block] for name, values in points.items()}
        for basis, place in zip(bases, places(bases), strict=True):
            matrix[block, place] = basis.derivatives(some, x, order)
    return matrix


def places(bases: Sequence[Basis]) -> list[slice]:
    """Where each basis's columns stand in the design."""
    result, start = [], 1
    for basis in bases:
        result.append(slice(start, start + basis.width))
        start += basis.width
    return result


def build_design(bases: Sequence[Basis], points: Points) -> Design:
    local: list[tuple[slice, Smooth | PiecewiseBasis]] = []
    others = []
    for basis, place in zip(bases, places(bases), strict=True):
        if isinstance(basis, Smooth) or (isinstance(basis, PiecewiseBasis) and _has_many_pieces(basis)):
            local.append((place, basis))
        else:
            others.append(basis)
    check_size(0, 1 + sum(basis.width for basis in bases))
    check_size(len(next(iter(points.values()))), 1 + sum(basis.width for basis in others) + 6 * len(local))
    matrix = design_matrix(others, points, layout="C" if local else "F")  # Sparse products read a row at a time.
    return Design(matrix, [(place, basis.local_columns(points)) for place, basis in local])


def _has_many_pieces(basis: PiecewiseBasis) -> bool:
    return basis.width > _WIDEST_DENSE_SPLINE and len(basis.pieces.series) > 1
