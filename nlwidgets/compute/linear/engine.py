"""The one fitting engine: penalised least squares that reveals rank, in a loop for the binomial."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from ...base.arrays import Floats
from ..bases.basis import Penalty
from .design import RANK_TOLERANCE, Design, Triangle, upper_factor
from .smoothness import Ridge, choose_weights, ridge_diagonal, ridge_factor

_MAX_ITERATIONS = 200
_CHOOSING_ITERATIONS = 40
_PATIENCE = 20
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
    smooth_roughness: tuple[float, ...]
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
        for place, _ in penalties:
            plain[place] = False
        straight = [_embedded(penalty.straight, place, size) for place, penalty in penalties]
        free = np.hstack([np.arange(size)[:, None] == np.flatnonzero(plain), *straight], dtype=float)
        if triangle.inverse is None:
            _, values, directions = np.linalg.svd(triangle.factor @ free, full_matrices=False)
            if (lost := values <= RANK_TOLERANCE * values[0]).any():
                free, self.undetermined = free @ directions[~lost].T, free @ directions[lost].T
        start = free.shape[1]
        for _, penalty in penalties:
            self.ridges.append(Ridge(penalty, slice(start, start := start + penalty.curves.shape[1])))
        self.to_coefficients = np.hstack([free, *(_embedded(own.curves, place, size) for place, own in penalties)])

    def solve(
        self, triangle: Triangle, n: int | None, start: Floats | None = None, choose: bool = True
    ) -> tuple[Floats, Floats, Floats]:
        """The estimates and their covariance's root, both in these coordinates, and the penalties' weights."""
        if self.to_coefficients is None and triangle.inverse is not None:
            return triangle.inverse @ triangle.target, triangle.inverse, np.empty(0)
        factor = triangle.factor if self.to_coefficients is None else triangle.factor @ self.to_coefficients
        system = np.column_stack([factor, triangle.target])
        weights = choose_weights(system, triangle.rest, self.ridges, n, start) if choose or start is None else start
        whole = ridge_factor(system, ridge_diagonal(system, self.ridges, weights))
        root, _ = lapack.dtrtri(whole[:-1, :-1])
        return lapack.dtrtrs(whole[:-1, :-1], whole[:-1, -1])[0], root, weights

    def back(self, values: Floats) -> Floats:
        return values if self.to_coefficients is None else self.to_coefficients @ values

    def roughness(self, estimates: Floats) -> Floats:
        return np.array([estimates[ridge.place] @ estimates[ridge.place] for ridge in self.ridges])

    def solution(
        self, estimates: Floats, root: Floats, weights: Floats, eta: Floats, deviance: float, separated: bool
    ) -> Solution:
        pairs = list(zip(self.ridges, weights, strict=True))
        spent = [float(weight * np.square(root[ridge.place]).sum()) for ridge, weight in pairs]
        df = [r.free + r.place.stop - r.place.start - lost for r, lost in zip(self.ridges, spent, strict=True)]
        return Solution(
            self.back(estimates),
            self.back(root),
            self.undetermined,
            eta,
            float(deviance),
            len(root) - sum(spent),
            tuple(df),
            tuple(weights.tolist()),
            tuple(self.roughness(estimates).tolist()),
            separated,
        )


def _embedded(vectors: Floats, place: slice, size: int) -> Floats:
    """A term's coefficient vectors as the whole design's."""
    whole = np.zeros((size, vectors.shape[1]))
    whole[place] = vectors
    return whole


def solve_least_squares(design: Design, y: Floats, penalties: Sequence[tuple[slice, Penalty]]) -> Solution:
    centre = y.mean()
    triangle = design.reduce(y - centre)
    coordinates = _Coordinates(triangle, penalties)
    estimates, root, weights = coordinates.solve(triangle, design.n)
    fitted = design.times(coordinates.back(estimates))
    fitted += centre
    residuals = y - fitted
    solution = coordinates.solution(estimates, root, weights, fitted, residuals @ residuals, False)
    solution.coefficients[0] += centre
    return solution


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
    deviance, stalls, tried = np.inf, 0, []
    for iteration in range(_MAX_ITERATIONS):
        triangle = design.reduce(working, variance)
        # The first step weighs all rows alike, so the rank that it finds is the design's own.
        coordinates = coordinates or _Coordinates(triangle, penalties)
        proposal, root, weights = coordinates.solve(triangle, None, weights, iteration < _CHOOSING_ITERATIONS)
        tried.append(weights)
        if iteration == _PATIENCE and _is_cycling(np.array(tried), penalties):
            return _best_of(tried, design, y, penalties)
        before = np.inf if estimates is None else deviance + coordinates.roughness(estimates) @ weights
        for _ in range(40):
            new_eta = design.times(coordinates.back(proposal))
            deviance, variance, working = _binomial_terms(new_eta, sign)
            gain = before - deviance - coordinates.roughness(proposal) @ weights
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
    return coordinates.solution(estimates, root, weights, eta, deviance, separated)


def _is_cycling(tried: Floats, penalties: Sequence[tuple[slice, Penalty]]) -> bool:
    """Whether a weight that the data choose has lately both risen and fallen."""
    chosen = np.flatnonzero([penalty.is_chosen for _, penalty in penalties])
    steps = np.diff(np.log(tried[_PATIENCE // 2 :, chosen]), axis=0)
    return bool(((steps > 0.05).any(axis=0) & (steps < -0.05).any(axis=0)).any())


def _best_of(tried: list[Floats], design: Design, y: Floats, penalties: Sequence[tuple[slice, Penalty]]) -> Solution:
    """Fit with each set of weights held, and judge the fits by the criterion itself: for REML, Laplace's form."""

    def holding(weights: Floats) -> Solution:
        pairs = zip(penalties, weights.tolist(), strict=True)
        held = [(place, replace(own, lam=weight) if own.is_chosen else own) for (place, own), weight in pairs]
        return solve_logistic(design, y, held)

    def score(fit: Solution) -> float:
        if any(own.criterion == "gcv" for _, own in penalties):
            return fit.deviance + 2 * fit.n_parameters
        sizes, weights = [own.curves.shape[1] for _, own in penalties], np.array(fit.smooth_weights)
        spread = 2 * np.log(np.abs(upper_factor(fit.root).diagonal())).sum()
        return float(fit.deviance + weights @ fit.smooth_roughness - sizes @ np.log(weights) - spread)

    return min(map(holding, tried), key=score)
