"""Choose the weight of each roughness penalty.

With the other weights held, one singular value decomposition gives a term's df, REML and GCV at every
weight. The terms take turns until none moves.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ...base.arrays import Floats
from ..bases.basis import Penalty

_MAX_ROUNDS = 50
_SETTLED_DF = 1e-6
_GRID = np.linspace(0, 1, 48)


@dataclass(frozen=True, eq=False)
class Ridge:
    """A penalty in coordinates where it is the squared length of the coefficients at `place`."""

    penalty: Penalty
    place: slice

    @property
    def free(self) -> int:
        """How many of the term's functions go unpenalised: for a cubic spline, the line."""
        return self.penalty.straight.shape[1]


def ridge_diagonal(system: Floats, ridges: Sequence[Ridge], weights: Floats) -> Floats:
    """The root of the penalty on each column of `system`, which is [factor | target]."""
    diagonal = np.zeros(system.shape[1])
    for ridge, weight in zip(ridges, weights, strict=True):
        diagonal[ridge.place] = np.sqrt(weight)
    return diagonal


def ridge_factor(system: Floats, diagonal: Floats) -> Floats:
    """The R of a QR factorisation of `system` stacked under a diagonal matrix."""
    return lapack.dtpqrt(0, min(len(diagonal), 16), np.diag(diagonal).T, system, overwrite_a=True)[0]


@dataclass(frozen=True, eq=False)
class _Profile:
    """One term's problem after everything else is fitted, along its singular vectors."""

    strength: Floats
    signal: Floats
    floor: float
    """The penalised sum of squares if the term were not penalised."""

    def shrinkage(self, log_weights: Floats) -> Floats:
        weights = np.exp(log_weights)[:, None]
        return weights / (self.strength + weights)

    def df(self, log_weights: Floats) -> Floats:
        return len(self.strength) - self.shrinkage(log_weights).sum(axis=1)

    def reml(self, log_weights: Floats, residual_df: float | None) -> tuple[Floats, Floats]:
        """The criterion and its slope in the log weight. With no `residual_df` the scale is known."""
        shrink = self.shrinkage(log_weights)
        squares, slope = self.floor + shrink @ self.signal, (shrink * (1 - shrink)) @ self.signal
        if residual_df is not None:
            squares, slope = residual_df * np.log(squares), residual_df * slope / squares
        return squares - np.log(shrink).sum(axis=1), slope - (1 - shrink).sum(axis=1)

    def gcv(self, log_weights: Floats, residual_df: float | None) -> tuple[Floats, Floats]:
        """As `reml`, for generalised cross-validation; with a known scale, Mallows's form of it."""
        shrink = self.shrinkage(log_weights)
        squares, slope = self.floor + shrink**2 @ self.signal, 2 * (shrink**2 * (1 - shrink)) @ self.signal
        df, fall = (1 - shrink).sum(axis=1), (shrink * (1 - shrink)).sum(axis=1)
        if residual_df is None:
            return squares + 2 * df, slope - 2 * fall
        left = np.maximum(residual_df - df, 1e-3)
        return np.log(squares) - 2 * np.log(left), slope / squares - 2 * fall / left

    def best(self, ridge: Ridge, residual_df: float | None) -> float:
        """The log weight that the ridge's penalty asks for."""
        penalty, top = ridge.penalty, self.strength[0]
        weakest = self.strength[self.strength >= top * 1e-26][-1]
        margin = 9 if penalty.is_chosen else 20
        low, high = np.log(weakest) - margin, np.log(top) + 20
        for zoom in range(3):
            grid = low + (high - low) * _GRID
            if penalty.df is not None:
                rising = penalty.df - ridge.free - self.df(grid)
                score = np.abs(rising)
            else:
                criterion = self.gcv if penalty.criterion == "gcv" else self.reml
                score, rising = criterion(grid, residual_df)
            # Of the places where the slope turns upward, take the lowest; an end may be lower still.
            turns = np.flatnonzero((rising[:-1] < 0) & (rising[1:] >= 0))
            end = 0 if score[0] < score[-1] - 1e-9 else -1
            if not len(turns):
                return float(grid[end])
            turn = turns[score[turns].argmin()]
            if zoom == 0 and penalty.is_chosen and score[end] < score[turn : turn + 2].min():
                return float(grid[end])
            low, high = grid[turn], grid[turn + 1]
        return float(low + (high - low) * rising[turn] / (rising[turn] - rising[turn + 1]))


def choose_weights(
    system: Floats, rest: float, ridges: Sequence[Ridge], n: int | None, start: Floats | None = None
) -> Floats:
    """The weight of each ridge. `n` is the number of rows, or None where the scale is known.

    From a `start` there is one round only, for callers that iterate anyway.
    """
    size = system.shape[1] - 1
    unpenalised = size - sum(ridge.place.stop - ridge.place.start for ridge in ridges)
    first_guess = [ridge.penalty.lam or 1e-3 * np.square(system[:, ridge.place]).sum() + 1e-30 for ridge in ridges]
    weights = np.array(first_guess) if start is None else start.copy()
    open_ridges = [index for index, ridge in enumerate(ridges) if ridge.penalty.lam is None]
    df = np.zeros(len(ridges))
    # Noise-free data leave nothing but rounding, which must not pass for signal.
    rest += 1e-14 * (system[:, -1] @ system[:, -1]) + 1e-200
    for _ in range(_MAX_ROUNDS if start is None and len(open_ridges) > 1 else 1):
        before = df.copy()
        for index in open_ridges:
            ridge = ridges[index]
            profile = _profile(system, rest, ridges, weights, index)
            others_df = df.sum() - df[index] if ridge.penalty.criterion == "gcv" else 0
            log_weight = profile.best(ridge, None if n is None else n - unpenalised - others_df)
            weights[index], df[index] = np.exp(log_weight), profile.df(np.array([log_weight]))[0]
        if np.abs(df - before).max(initial=0) < _SETTLED_DF:
            break
    return weights


def _profile(system: Floats, rest: float, ridges: Sequence[Ridge], weights: Floats, index: int) -> _Profile:
    own = np.arange(system.shape[1])[ridges[index].place]
    order = np.concatenate([np.delete(np.arange(system.shape[1] - 1), own), own, [-1]])
    others = np.where(np.arange(len(ridges)) == index, 0, weights)
    diagonal = ridge_diagonal(system, ridges, others)
    corner = ridge_factor(system[:, order], diagonal[order])[-len(own) - 1 :, -len(own) - 1 :]
    if ridges[index].penalty.is_chosen:
        vectors, values, _ = np.linalg.svd(corner[:-1, :-1])
        signal = (corner[:-1, -1] @ vectors) ** 2
    else:  # A given df does not depend on the response, and the vectors are most of the work.
        values, signal = np.linalg.svd(corner[:-1, :-1], compute_uv=False), np.zeros(len(own))
    return _Profile(values**2 + 1e-100, signal, rest + corner[-1, -1] ** 2)
