"""The one fitting engine: penalised least squares that reveals rank, in one loop for every family."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from ...base.arrays import Floats
from ..bases.basis import Penalty
from ..family import Family
from ..sample import Sample
from .design import RANK_TOLERANCE, Design, Triangle, upper_factor
from .smoothness import Ridge, choose_weights, ridge_diagonal, ridge_factor

_MAX_ITERATIONS = 200
_CHOOSING_ITERATIONS = 40
_PATIENCE = 20
_MAX_HALVINGS = 40
_EPS = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats
    root: Floats
    """The covariance of the coefficients is root @ root.T, times the scale."""
    undetermined: Floats
    """Orthonormal directions in which the data say nothing about the coefficients."""
    linear_predictor: Floats
    """With the offset."""
    deviance: float
    n_parameters: float
    smooth_df: tuple[float, ...]
    smooth_weights: tuple[float, ...]
    smooth_roughness: tuple[float, ...]
    family: Family
    """The sample's, with its own parameters estimated."""
    separated: bool = False
    """Whether some means head for the edge of their range, so that no finite estimate exists."""
    converged: bool = True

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
        self, estimates: Floats, root: Floats, weights: Floats, eta: Floats, deviance: float, family: Family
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
            family,
        )


def _embedded(vectors: Floats, place: slice, size: int) -> Floats:
    """A term's coefficient vectors as the whole design's."""
    whole = np.zeros((size, vectors.shape[1]))
    whole[place] = vectors
    return whole


def solve(design: Design, sample: Sample, penalties: Sequence[tuple[slice, Penalty]]) -> Solution:
    """Weighted least squares on the working response, again and again, with smoothness chosen afresh each time."""
    family, y = sample.family, sample.y
    if family.is_least_squares:
        return _solve_once(design, sample, penalties)
    offset, n = sample.offset, design.n if family.has_scale else None
    eta, score = family.link.of(family.start(y)), family.scorer(y, sample.weights)
    _, slopes, information = score(eta)
    working, progress = eta + slopes / information, _Progress(float(information.min()), family, bool(penalties))
    # The first step heeds the prior weights alone, so the rank that it finds is the design's own.
    information = sample.row_weights * (information.sum() / sample.row_weights.sum())
    coordinates, weights, estimates, deviance, tried = None, None, None, np.inf, []
    for iteration in range(_MAX_ITERATIONS):
        triangle = design.reduce(working if offset is None else working - offset, information)
        coordinates = coordinates or _Coordinates(triangle, penalties)
        is_choosing = bool(penalties) and iteration < _CHOOSING_ITERATIONS
        proposal, root, weights = coordinates.solve(triangle, n, weights, is_choosing)
        tried.append(weights)
        if iteration == _PATIENCE and _is_cycling(np.array(tried), penalties):
            return _best_of(tried, design, sample, penalties)
        before = np.inf if estimates is None else deviance + coordinates.roughness(estimates) @ weights
        for _ in range(_MAX_HALVINGS):
            new_eta = design.times(coordinates.back(proposal))
            if offset is not None:
                new_eta += offset
            deviance, slopes, information = score(new_eta)
            gain = before - deviance - coordinates.roughness(proposal) @ weights
            if gain > -1e-10 * (progress.unit + deviance):
                break
            proposal = (proposal + estimates) / 2
        progress.record(gain, eta, new_eta, is_choosing)
        estimates, eta = proposal, new_eta
        if progress.has_settled or progress.is_diverging:
            break
        if family.figures():
            family = family.refitted(y, family.link.inverse(eta), sample.row_weights)
            score = family.scorer(y, sample.weights)
            deviance, slopes, information = score(eta)
        np.maximum(information, _EPS * progress.unit, out=information)
        working = eta + slopes / information
    assert coordinates is not None and weights is not None and estimates is not None
    solution = coordinates.solution(estimates, root, weights, eta, deviance, family)
    if progress.has_settled and deviance > 1e-5 * progress.unit:
        return solution
    on_edge = np.isinf(family.link.of(y))
    separated = bool(on_edge.all() if progress.has_settled else on_edge.any())
    return replace(solution, separated=separated, converged=progress.has_settled or separated)


def _solve_once(design: Design, sample: Sample, penalties: Sequence[tuple[slice, Penalty]]) -> Solution:
    """Under least squares the working response is the response, so the first step is the last."""
    centre = (sample.y if sample.offset is None else sample.y - sample.offset).mean()
    known = centre if sample.offset is None else centre + sample.offset
    triangle = design.reduce(sample.y - known, sample.weights)
    coordinates = _Coordinates(triangle, penalties)
    estimates, root, weights = coordinates.solve(triangle, design.n)
    fitted = design.times(coordinates.back(estimates))
    fitted += known
    residuals = sample.y - fitted
    deviance = residuals @ (residuals if sample.weights is None else residuals * sample.weights)
    solution = coordinates.solution(estimates, root, weights, fitted, deviance, sample.family)
    solution.coefficients[0] += centre
    return solution


class _Progress:
    """When to stop. Gains in deviance are measured in `unit`, the least that a row has to say."""

    def __init__(self, unit: float, family: Family, is_penalised: bool) -> None:
        self.unit = unit
        # A canonical link doubles its digits at each step, so its last step understates its accuracy.
        self._tolerance = 1e-7 if family.is_canonical or is_penalised else 1e-9
        self._idle_steps = 0
        self.has_settled = self.is_diverging = False

    def record(self, gain: float, before: Floats, after: Floats, is_choosing: bool) -> None:
        move = float((np.abs(after - before) / (1 + np.abs(after))).max())
        self._idle_steps = self._idle_steps + 1 if gain < 1e-9 * self.unit and not is_choosing else 0
        is_marching = move > 1e-3
        # Under separation the likelihood stops rising while the linear predictor marches on.
        self.is_diverging = is_marching and self._idle_steps >= 3
        is_only_rounding = not is_marching and self._idle_steps >= 30
        self.has_settled = (move < self._tolerance and np.isfinite(gain)) or is_only_rounding


def _is_cycling(tried: Floats, penalties: Sequence[tuple[slice, Penalty]]) -> bool:
    """Whether a weight that the data choose has lately both risen and fallen."""
    chosen = np.flatnonzero([penalty.is_chosen for _, penalty in penalties])
    steps = np.diff(np.log(tried[_PATIENCE // 2 :, chosen]), axis=0)
    return bool(((steps > 0.05).any(axis=0) & (steps < -0.05).any(axis=0)).any())


def _best_of(
    tried: list[Floats], design: Design, sample: Sample, penalties: Sequence[tuple[slice, Penalty]]
) -> Solution:
    """Fit with each set of weights held, and judge the fits by the criterion itself: for REML, Laplace's form."""

    def holding(weights: Floats) -> Solution:
        pairs = zip(penalties, weights.tolist(), strict=True)
        held = [(place, replace(own, lam=weight) if own.is_chosen else own) for (place, own), weight in pairs]
        return solve(design, sample, held)

    fits = list(map(holding, tried))
    scale = min(fit.deviance / max(sample.n - fit.n_parameters, 1) for fit in fits) if sample.family.has_scale else 1

    def score(fit: Solution) -> float:
        misfit = fit.deviance / scale
        if fit.family.figures():  # Deviances under different values of a family's own parameters do not compare.
            mean = fit.family.link.inverse(fit.linear_predictor)
            misfit = -2 * fit.family.log_likelihood(sample.y, mean, sample.row_weights, fit.deviance)
        if any(own.criterion == "gcv" for _, own in penalties):
            return misfit + 2 * fit.n_parameters
        sizes, weights = [own.curves.shape[1] for _, own in penalties], np.array(fit.smooth_weights)
        spread = 2 * np.log(np.abs(upper_factor(fit.root).diagonal())).sum()
        return float(misfit + weights @ fit.smooth_roughness / scale - sizes @ np.log(weights) - spread)

    return min(fits, key=score)
