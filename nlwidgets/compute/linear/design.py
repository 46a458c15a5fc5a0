"""The design matrix, and its reduction to a small triangle that holds all that least squares needs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ...base.arrays import Floats, Points
from ...base.limits import check_size
from ..bases.basis import Basis
from ..bases.piecewise import Pieces, PiecewiseBasis

# Cross-products square the condition number. Up to this one they keep ten digits; past it we use QR.
_SAFE_CONDITION = 1e3
_BLOCK_CELLS = 60_000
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


class Design(ABC):
    """The intercept and the bases' columns at the training rows."""

    n: int
    width: int

    @abstractmethod
    def times(self, coefficients: Floats) -> Floats: ...

    @abstractmethod
    def rows(self, block: slice) -> Floats: ...

    @abstractmethod
    def cross_products(self, y: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
        """X'WX and X'Wy."""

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
        step = max(_BLOCK_CELLS // self.width, 8 * self.width)
        for start in range(0, self.n, step):
            block = slice(start, start + step)
            rows = np.column_stack([self.rows(block), y[block]])
            if weights is not None:
                rows *= np.sqrt(weights[block])[:, None]
            whole = upper_factor(np.vstack([whole, rows]))
        return Triangle(whole[:-1, :-1], whole[:-1, -1], whole[-1, -1] ** 2)


class DenseDesign(Design):
    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix
        self.n, self.width = matrix.shape

    def times(self, coefficients: Floats) -> Floats:
        return self.matrix @ coefficients

    def rows(self, block: slice) -> Floats:
        return self.matrix[block]

    def cross_products(self, y: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
        weighted = self.matrix.T if weights is None else self.matrix.T * weights
        return weighted @ self.matrix, weighted @ y


class BandedDesign(Design):
    """One spline. A row touches only its own piece, so the cost does not grow with the knots."""

    def __init__(self, pieces: Pieces, x: Floats) -> None:
        self.pieces, self.x, self.n, self.width = pieces, x, len(x), pieces.width + 1
        piece = pieces.locate(x)
        self.order = np.argsort(piece.astype(np.int16), kind="stable")
        piece = piece.take(self.order)
        self.local = pieces.local(x.take(self.order), piece)
        bounds = np.searchsorted(piece, np.arange(len(pieces.series) + 1)).tolist()
        self.runs = list(map(slice, bounds, bounds[1:]))

    def times(self, coefficients: Floats) -> Floats:
        weights = coefficients + coefficients[0]  # The intercept is the sum of all the functions.
        weights[0] = coefficients[0]
        curves = (self.pieces.series @ weights[self.pieces.active, None])[:, :, 0]
        result = np.empty(self.n)
        parts = [curve @ self.local[:, run] for curve, run in zip(curves, self.runs, strict=True)]
        result[self.order] = np.concatenate(parts)
        return result

    def rows(self, block: slice) -> Floats:
        return np.insert(self.pieces.at(self.x[block]), 0, 1, axis=1)

    def cross_products(self, y: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
        right = np.vstack([self.local, y.take(self.order)])
        if weights is not None:
            right *= weights.take(self.order)
        series, active, width = self.pieces.series, self.pieces.active, self.width
        sums = series.swapaxes(1, 2) @ np.array([self.local[:, run] @ right[:, run].T for run in self.runs])
        cells = active[:, :, None] * width + active[:, None]
        gram = np.bincount(cells.ravel(), (sums[:, :, :-1] @ series).ravel()).reshape(width, width)
        moments = np.bincount(active.ravel(), sums[:, :, -1].ravel())
        gram[0], moments[0] = gram.sum(axis=0), moments.sum()
        gram[:, 0] = gram.sum(axis=1)
        return gram, moments


def design_matrix(bases: Sequence[Basis], points: Points, x: str = "", order: int = 0) -> Floats:
    """The intercept and every basis at the points, or their derivatives in `x`."""
    rows = len(next(iter(points.values())))
    matrix = np.empty((rows, 1 + sum(basis.width for basis in bases)), order="F")
    matrix[:, 0] = order == 0
    for basis, place in zip(bases, places(bases), strict=True):
        matrix[:, place] = basis.derivatives(points, x, order)
    return matrix


def places(bases: Sequence[Basis]) -> list[slice]:
    """Where each basis's columns stand in the design."""
    result, start = [], 1
    for basis in bases:
        result.append(slice(start, start + basis.width))
        start += basis.width
    return result


def build_design(bases: Sequence[Basis], points: Points) -> Design:
    rows = len(next(iter(points.values())))
    if len(bases) == 1 and isinstance(only := bases[0], PiecewiseBasis) and len(only.pieces.series) > 1:
        check_size(0, only.width + 1)
        return BandedDesign(only.pieces, points[only.x])
    check_size(rows, 1 + sum(basis.width for basis in bases))
    return DenseDesign(design_matrix(bases, points))
