"""What the fitting loop asks of the algebra: one weighted, penalised least-squares problem at a time."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.linalg import lapack

from ...base.arrays import Floats, Integers
from ..bases.penalty import Smoothness
from .design import RANK_TOLERANCE, Design, upper_factor


class Step(ABC):
    """The answer to one problem."""

    estimates: Floats
    """In the solver's own coordinates."""
    lams: Floats
    n_parameters: float
    smooth_df: tuple[float, ...]
    complexity: float
    """log |X'WX + S| − log |S|₊, up to a constant: what REML charges for flexibility."""

    @property
    @abstractmethod
    def root(self) -> Floats:
        """The covariance of the coefficients is root @ root.T, times the scale."""


class Solver(ABC):
    smoothness: list[Smoothness]
    """How each λ is set."""
    owners: Integers
    """Which smooth each λ belongs to."""
    undetermined: Floats
    """Orthonormal directions in which the data say nothing about the coefficients. Known after the first step."""

    @abstractmethod
    def solve(self, y: Floats, weights: Floats | None, lams: Floats | None = None, rounds: int = 1) -> Step:
        """Starting from `lams`, set each λ afresh up to `rounds` times, and fit."""

    @abstractmethod
    def coefficients(self, estimates: Floats) -> Floats: ...

    @abstractmethod
    def roughness(self, estimates: Floats) -> Floats:
        """What each λ multiplies."""


def semidefinite_factor(matrix: Floats) -> tuple[Floats, Integers]:
    """F with F'F = matrix and as many rows as its rank; and the columns of F that form a triangle."""
    sizes = np.sqrt(np.maximum(matrix.diagonal(), 1e-300))
    triangle, pivots, rank, _ = lapack.dpstrf(matrix / sizes / sizes[:, None])
    factor = np.empty((rank, len(matrix)))
    factor[:, pivots - 1] = np.triu(triangle[:rank])
    return factor * sizes, pivots[:rank] - 1


def split_by_rank(factor: Floats, directions: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """The combinations of `directions` that the data determine, and an orthonormal basis of those they do not."""
    _, values, turn = np.linalg.svd(factor @ directions)
    rank = int((values > tolerance * values[0]).sum())
    if rank == len(turn):
        return directions, directions[:, :0]
    return directions @ turn[:rank].T, np.linalg.qr(directions @ turn[rank:].T)[0]


class PlainSolver(Solver):
    """No penalty."""

    def __init__(self, design: Design) -> None:
        self._design, self.smoothness, self.owners = design, [], np.empty(0, dtype=int)
        self._determined: Floats | None = None

    def solve(self, y: Floats, weights: Floats | None, lams: Floats | None = None, rounds: int = 1) -> Step:
        triangle = self._design.reduce(y, weights)
        if self._determined is None:
            self._determined = np.eye(self._design.width)
            self.undetermined = self._determined[:, :0]
            if triangle.inverse is None:
                self._determined, self.undetermined = split_by_rank(triangle.factor, self._determined, RANK_TOLERANCE)
        if triangle.inverse is not None and not self.undetermined.size:
            return _PlainStep(triangle.inverse @ triangle.target, triangle.inverse)
        whole = upper_factor(np.column_stack([triangle.factor @ self._determined, triangle.target]))
        estimates, root = lapack.dtrtrs(whole[:-1, :-1], whole[:-1, -1])[0], lapack.dtrtri(whole[:-1, :-1])[0]
        return _PlainStep(self._determined @ estimates, self._determined @ root)

    def coefficients(self, estimates: Floats) -> Floats:
        return estimates.copy()

    def roughness(self, estimates: Floats) -> Floats:
        return np.empty(0)


class _PlainStep(Step):
    def __init__(self, estimates: Floats, root: Floats) -> None:
        self.estimates, self._root = estimates, root
        self.lams, self.n_parameters, self.smooth_df, self.complexity = np.empty(0), root.shape[1], (), 0

    @property
    def root(self) -> Floats:
        return self._root
