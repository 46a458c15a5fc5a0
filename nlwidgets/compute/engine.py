"""The one fitting engine: penalised least squares that reveals rank, in a loop for the binomial."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from .arrays import Floats
from .bases import Penalty
from .design import RANK_TOLERANCE, Design, Triangle, upper_factor
from .smoothness import Ridge, choose_weights, with_ridge_rows

_MAX_ITERATIONS = 200
_CHOOSING_ITERATIONS = 40
_EPS = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats
    root: Floats
    """The covariance of the coefficients is root @ root.T, times the scale."""
    undetermined: Floats
    """Orthonormal directions in which the data say nothing about the coefficients."""
    linear_predictor: Floats
    deviance: float
    n_parameters: float
    smooth_df: tuple[float, ...]
    smooth_weights: tuple[float, ...]
    separated: bool

    def determined(self, rows: Floats) -> Floats:
        """rows @ coefficients, with NaN for a row whose value the data leave open."""
        values = rows @ self.coefficients
        if self.undetermined.size:
            overlap = np.linalg.norm(rows @ self.undetermined, axis=1)
            values[overlap > 1e-8 * np.linalg.norm(rows, axis=1)] = np.nan
        return values


class _Coordinates:
    """Coordinates in which the problem has full rank and each penalty is a plain ridge."""

    def __init__(self, triangle: Triangle, penalties: Sequence[tuple[slice, Penalty]]) -> None:
        size = len(triangle.factor)
        self.ridges: list[Ridge] = []
        self.undetermined = np.empty((size, 0))
        self.to_coefficients: Floats | None = None
        if triangle.inverse is not None and not penalties:
            return
        plain = np.ones(size, dtype=bool)
        straight, wiggly = [], []
        for place, penalty in penalties:
            plain[place] = False
            line, curves = _split_by_penalty(penalty.root)
            embed = np.eye(size)[:, place]
            straight.append(embed @ line)
            wiggly.append(embed @ curves)
        free = np.hstack([np.eye(size)[:, plain], *straight])
        if triangle.inverse is None:
            _, values, directions = np.linalg.svd(triangle.factor @ free, full_matrices=False)
            if (lost := values <= RANK_TOLERANCE * values[0]).any():
                free, self.undetermined = free @ directions[~lost].T, free @ directions[lost].T
        start = free.shape[1]
        for (_, penalty), line, curves in zip(penalties, straight, wiggly, strict=True):
            self.ridges.append(Ridge(penalty, slice(start, start + curves.shape[1]), line.shape[1]))
            start += curves.shape[1]
        self.to_coefficients = np.hstack([free, *wiggly])

    def system(self, triangle: Triangle) -> Floats:
        factor = triangle.factor if self.to_coefficients is None else triangle.factor @ self.to_coefficients
        return np.column_stack([factor, triangle.target])

    def choose(self, triangle: Triangle, n: int | None, start: Floats | None = None) -> Floats:
        if not self.ridges:
            return np.empty(0)
        return choose_weights(self.system(triangle), triangle.rest, self.ridges, n, start)

    def solve(self, triangle: Triangle, weights: Floats) -> tuple[Floats, Floats]:
        """The estimates and their covariance's root, both in these coordinates."""
        if self.to_coefficients is None and triangle.inverse is not None:
            return triangle.inverse @ triangle.target, triangle.inverse
        whole = upper_factor(with_ridge_rows(self.system(triangle), self.ridges, weights))
        root, _ = lapack.dtrtri(whole[:-1, :-1])
        return lapack.dtrtrs(whole[:-1, :-1], whole[:-1, -1])[0], root

    def back(self, values: Floats) -> Floats:
        return values if self.to_coefficients is None else self.to_coefficients @ values

    def roughness(self, estimates: Floats, weights: Floats) -> float:
        pairs = zip(self.ridges, weights, strict=True)
        return sum(weight * (estimates[ridge.place] @ estimates[ridge.place]) for ridge, weight in pairs)

    def solution(
        self,
        coefficients: Floats,
        root: Floats,
        weights: Floats,
        eta: Floats,
        deviance: float,
        separated: bool,
    ) -> Solution:
        pairs = list(zip(self.ridges, weights, strict=True))
        spent = [float(weight * np.square(root[ridge.place]).sum()) for ridge, weight in pairs]
        df = [r.free + r.place.stop - r.place.start - lost for r, lost in zip(self.ridges, spent, strict=True)]
        return Solution(
            coefficients,
            self.back(root),
            self.undetermined,
            eta,
            float(deviance),
            len(root) - sum(spent),
            tuple(df),
            tuple(weights.tolist()),
            separated,
        )


def _split_by_penalty(root: Floats) -> tuple[Floats, Floats]:
    """Coefficient vectors that cost nothing, and ones that each cost 1."""
    lengths = np.linalg.norm(root, axis=1)
    q, r = np.linalg.qr(root.T / lengths, mode="complete")
    rank = len(root)
    return q[:, rank:], q[:, :rank] @ lapack.dtrtri(r[:rank])[0].T / lengths


def solve_least_squares(design: Design, y: Floats, penalties: Sequence[tuple[slice, Penalty]]) -> Solution:
    centre = y.mean()
    triangle = design.reduce(y - centre)
    coordinates = _Coordinates(triangle, penalties)
    weights = coordinates.choose(triangle, design.n)
    estimates, root = coordinates.solve(triangle, weights)
    coefficients = coordinates.back(estimates)
    coefficients[0] += centre
    fitted = design.times(coefficients)
    residuals = y - fitted
    return coordinates.solution(coefficients, root, weights, fitted, residuals @ residuals, False)


def _binomial_terms(eta: Floats, sign: Floats) -> tuple[float, Floats, Floats]:
    """The deviance, the weights and the working response, from one exponential. `sign` is ±1 by class."""
    odds_against = sign * eta
    np.exp(np.negative(odds_against, out=odds_against).clip(max=700, out=odds_against), out=odds_against)
    deviance = 2 * np.log1p(odds_against).sum()
    hit = 1 / (1 + odds_against)
    miss = np.multiply(odds_against, hit, out=odds_against)
    variance = np.maximum(np.multiply(hit, miss, out=hit), _EPS, out=hit)
    return deviance, variance, eta + np.divide(miss, variance, out=miss) * sign


def solve_logistic(design: Design, y: Floats, penalties: Sequence[tuple[slice, Penalty]]) -> Solution:
    """Newton's method with step halving. Smoothness is chosen afresh on each step's working problem."""
    sign = 2 * y - 1
    eta = sign * np.log(3)
    _, variance, working = _binomial_terms(eta, sign)
    coordinates, weights, estimates = None, None, None
    deviance, stalls = np.inf, 0
    for iteration in range(_MAX_ITERATIONS):
        triangle = design.reduce(working, variance)
        # The first step weighs all rows alike, so the rank that it finds is the design's own.
        coordinates = coordinates or _Coordinates(triangle, penalties)
        if weights is None or iteration < _CHOOSING_ITERATIONS:
            weights = coordinates.choose(triangle, None, weights)
        proposal, root = coordinates.solve(triangle, weights)
        before = np.inf if estimates is None else deviance + coordinates.roughness(estimates, weights)
        for _ in range(40):
            new_eta = design.times(coordinates.back(proposal))
            deviance, variance, working = _binomial_terms(new_eta, sign)
            gain = before - deviance - coordinates.roughness(proposal, weights)
            if gain > -1e-10 * (1 + deviance):
                break
            proposal = (proposal + estimates) / 2
        settled = gain < 1e-3 and (np.abs(new_eta - eta) / (1 + np.abs(new_eta))).max() < 1e-7
        estimates, eta = proposal, new_eta
        # Under separation the likelihood stops rising while the logits march on.
        marching = gain < 1e-9 and np.abs(eta).max() > 15 and not (penalties and iteration < _CHOOSING_ITERATIONS)
        stalls = stalls + 1 if marching else 0
        if settled or stalls == 3:
            break
    assert coordinates is not None and weights is not None and estimates is not None
    separated = not settled or deviance < 1e-6
    return coordinates.solution(coordinates.back(estimates), root, weights, eta, deviance, separated)
