"""The one fitting engine: penalised least squares that reveals rank, in one loop for every family."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats
from ..bases.basis import Basis
from ..bases.smooth import Curve, Smooth
from ..family import Family
from ..sample import Sample
from .banded import BandedSolver
from .criteria import Scale
from .design import build_design, places
from .smoothness import RidgeSolver
from .solver import PlainSolver, Solver, Step

_MAX_ITERATIONS = 200
_CHOOSING_ITERATIONS = 40
_PATIENCE = 20
_MAX_HALVINGS = 40
_MAX_ROUNDS = 50
_SETTLED_DF = 1e-3
_FAR_ENOUGH = 25
"""A linear predictor at which a row on the edge adds nothing to the deviance."""
_EPS = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats
    undetermined: Floats
    """Orthonormal directions in which the data say nothing about the coefficients."""
    linear_predictor: Floats
    """With the offset."""
    deviance: float
    step: Step
    """The last least-squares problem solved."""
    smooth_lams: tuple[tuple[float, ...], ...]
    """Each smooth's λ in each of its directions."""
    smooth_roughness: tuple[float, ...]
    penalty: float
    """The sum of each λ times its roughness."""
    weight_unit: float
    """What λ is measured in. As in R it is the mean weight, where the weights have no unit of their own."""
    family: Family
    """The sample's, with its own parameters estimated."""
    separated: bool = False
    """Whether some means head for the edge of their range, so that no finite estimate exists."""
    converged: bool = True

    @property
    def root(self) -> Floats:
        """The covariance of the coefficients is root @ root.T, times the scale. It need not be square."""
        return self.step.root

    @property
    def n_parameters(self) -> float:
        return self.step.n_parameters

    @property
    def smooth_df(self) -> tuple[float, ...]:
        return self.step.smooth_df

    @property
    def smooth_weights(self) -> tuple[float, ...]:
        """Each smooth's λ; for a surface, along its first predictor."""
        return tuple(lams[0] for lams in self.smooth_lams)

    def determined(self, rows: Floats) -> Floats:
        """rows @ coefficients, with NaN for a row whose value the data leave open."""
        values = rows @ self.coefficients
        if self.undetermined.size:
            overlap = np.linalg.norm(rows @ self.undetermined, axis=1)
            values[overlap > 1e-8 * np.linalg.norm(rows, axis=1)] = np.nan
        return values


def scale_of(sample: Sample) -> Scale:
    return Scale.UNKNOWN if sample.family.has_scale else Scale.ONE if sample.classes else Scale.ONE_OR_MORE


def solve(bases: Sequence[Basis], sample: Sample) -> Solution:
    """Fit an intercept and the bases."""
    loop = _Loop(bases, sample)
    return loop.once() if sample.family.is_least_squares else loop.run()


class _Loop:
    def __init__(self, bases: Sequence[Basis], sample: Sample) -> None:
        self.sample, self.design = sample, build_design(bases, sample.points)
        self.smooths = [(place, b) for b, place in zip(bases, places(bases), strict=True) if isinstance(b, Smooth)]
        self.weight_unit = float(sample.weights.mean()) if sample.weights is not None and sample.family.has_scale else 1
        self.solver = self._solver(bases)
        self.solver.smoothness = [
            replace(own, lam=own.lam * self.weight_unit) if own.lam else own for own in self.solver.smoothness
        ]

    def _solver(self, bases: Sequence[Basis]) -> Solver:
        if not self.smooths:
            return PlainSolver(self.design)
        scale, sites = scale_of(self.sample), None
        if len(bases) == 1 and isinstance(curve := bases[0], Curve):
            if curve.smoothness.criterion != "loo" or not curve.smoothness.is_chosen:
                return BandedSolver(curve, self.design.local[0][1], scale)
            # As in R's smooth.spline, the rows at one x are left out together.
            sites = np.unique(self.sample.points[curve.x], return_inverse=True)[1]
        return RidgeSolver(self.design, self.smooths, scale, sites)

    def once(self) -> Solution:
        """Under least squares the working response is the response, so the first step is the last."""
        sample = self.sample
        centre = _mean(sample.y if sample.offset is None else sample.y - sample.offset, sample.weights)
        known = centre if sample.offset is None else centre + sample.offset
        step = self.solver.solve(sample.y - known, sample.weights, rounds=_MAX_ROUNDS)
        fitted = self.design.times(self.solver.coefficients(step.estimates))
        fitted += known
        residuals = sample.y - fitted
        deviance = residuals @ (residuals if sample.weights is None else residuals * sample.weights)
        solution = self._solution(step, step.estimates, fitted, deviance, sample.family)
        solution.coefficients[0] += centre
        return solution

    def run(self, held: Floats | None = None) -> Solution:
        """Weighted least squares on the working response, again and again. Each λ is set afresh, unless `held`."""
        sample, solver = self.sample, self.solver
        family, y, offset = sample.family, sample.y, sample.offset
        eta, score = family.link.of(family.start(y)), family.scorer(y, sample.weights)
        _, slopes, information = score(eta)
        working, progress = eta + slopes / information, _Progress(float(information.min()))
        # The first step heeds the prior weights alone, so the rank that it finds is the design's own.
        information = sample.row_weights * (information.sum() / sample.row_weights.sum())
        lams, estimates, deviance, tried = held, None, np.inf, []
        # A response at the end of its range would leap towards infinity, and then seem to have settled there.
        on_edge = np.isinf(family.link.of(y))
        flattest = np.where(on_edge, 0.1, 1e-6)
        may_split, has_leapt = bool(on_edge.all()) and not self.smooths and offset is None, False
        is_choosing = held is None
        dfs: list[tuple[float, ...]] = []
        for iteration in range(_MAX_ITERATIONS):
            is_choosing = is_choosing and not self._has_chosen(dfs)
            # Where a pass over the rows costs more than a round of choices, a second round saves passes.
            rounds = 0 if not is_choosing else 2 if sample.n > self.design.width**2 else 1
            step = solver.solve(working if offset is None else working - offset, information, lams, rounds)
            proposal, lams = step.estimates, step.lams
            tried.append(lams)
            dfs.append(step.smooth_df)
            if iteration == _PATIENCE and is_choosing and self._is_cycling(np.array(tried)):
                return self._best_of(tried)
            before = np.inf if estimates is None else deviance + solver.roughness(estimates) @ lams
            for _ in range(_MAX_HALVINGS):
                new_eta = self.design.times(solver.coefficients(proposal))
                if offset is not None:
                    new_eta += offset
                deviance, slopes, information = score(new_eta)
                gain = before - deviance - solver.roughness(proposal) @ lams
                if gain > -1e-10 * (progress.unit + deviance):
                    break
                proposal = (proposal + estimates) / 2
            progress.record(gain, eta, new_eta, is_choosing)
            estimates, eta = proposal, new_eta
            if progress.has_settled or progress.is_diverging or has_leapt:
                break
            if may_split and deviance < progress.unit and (margin := np.abs(eta).min()) < _FAR_ENOUGH:
                # Every row is on its own side. Further steps would each add only 1 to the margin, so leap.
                estimates, eta = estimates * (_FAR_ENOUGH / margin), eta * (_FAR_ENOUGH / margin)
                deviance, slopes, information = score(eta)
                has_leapt = True
            if family.figures():
                spent = step.n_parameters if self.smooths else 0
                family = family.refitted(y, family.link.inverse(eta), sample.row_weights, spent)
                score = family.scorer(y, sample.weights)
                deviance, slopes, information = score(eta)
            if not family.is_canonical and not is_choosing:  # Steps by the expected information may never settle.
                information *= np.maximum(family.curvature(y, family.link.inverse(eta).clip(1e-130)), flattest)
            np.maximum(information, _EPS * progress.unit, out=information)
            working = eta + slopes / information
        assert estimates is not None
        if not family.is_canonical and not is_choosing:  # As in R, standard errors come from the expected information.
            step = solver.solve(eta, np.maximum(score(eta)[2], _EPS * progress.unit), lams, 0)
        solution = self._solution(step, estimates, eta, deviance, family)
        if progress.has_settled and deviance > 1e-5 * progress.unit:
            return solution
        separated = bool(on_edge.all() if progress.has_settled else on_edge.any())
        return replace(solution, separated=separated, converged=progress.has_settled or separated)

    def _solution(self, step: Step, estimates: Floats, eta: Floats, deviance: float, family: Family) -> Solution:
        solver, roughness = self.solver, self.solver.roughness(estimates)
        owned = [solver.owners == index for index in range(len(self.smooths))]
        return Solution(
            solver.coefficients(estimates),
            solver.undetermined,
            eta,
            float(deviance),
            step,
            tuple(tuple((step.lams[own] / self.weight_unit).tolist()) for own in owned),
            tuple(float(roughness[own].sum()) for own in owned),
            float(step.lams @ roughness),
            self.weight_unit,
            family,
        )

    def _has_chosen(self, dfs: list[tuple[float, ...]]) -> bool:
        """Whether λ may now be held, given each smooth's df at each step so far."""
        if not self.smooths or len(dfs) >= _CHOOSING_ITERATIONS:
            return True
        # A given df is met at every step, whether or not its λ has settled; and a line may yet bend at the third.
        if len(dfs) < 4 or any(own.df for own in self.solver.smoothness):
            return False
        return bool(np.allclose(dfs[-1], dfs[-2], rtol=_SETTLED_DF, atol=0))

    def _is_cycling(self, tried: Floats) -> bool:
        """Whether a λ that the data choose has lately both risen and fallen."""
        chosen = np.flatnonzero([own.is_chosen for own in self.solver.smoothness])
        steps = np.diff(np.log(tried[_PATIENCE // 2 :, chosen]), axis=0)
        return bool(((steps > 0.05).any(axis=0) & (steps < -0.05).any(axis=0)).any())

    def _best_of(self, tried: list[Floats]) -> Solution:
        """Fit with each set of λ held, and judge the fits by the criterion itself: for REML, Laplace's form."""
        sample, fits = self.sample, [self.run(lams) for lams in tried]
        scales = (fit.deviance / max(sample.n - fit.n_parameters, 1) for fit in fits)
        scale = min(scales) if sample.family.has_scale else 1

        def score(fit: Solution) -> float:
            misfit = fit.deviance / scale
            if fit.family.figures():  # Deviances under different values of a family's own parameters do not compare.
                mean = fit.family.link.inverse(fit.linear_predictor)
                misfit = -2 * fit.family.log_likelihood(sample.y, mean, sample.row_weights, fit.deviance)
            if any(own.criterion != "reml" for own in self.solver.smoothness):
                return misfit + 2 * fit.n_parameters
            return misfit + fit.penalty / scale + fit.step.complexity

        best = min(fits, key=score)
        if all(own.df is None for own in self.solver.smoothness):
            return best
        # A df that was given is met only by setting its λ afresh.
        pairs = zip(self.solver.smoothness, best.step.lams.tolist(), strict=True)
        self.solver.smoothness = [replace(own, lam=lam) if own.is_chosen else own for own, lam in pairs]
        return self.run()


def _mean(values: Floats, weights: Floats | None) -> float:
    return float(values.mean() if weights is None else weights @ values / weights.sum())


class _Progress:
    """When to stop. Gains in deviance are measured in `unit`, the least that a row has to say."""

    def __init__(self, unit: float) -> None:
        self.unit = unit
        self._idle_steps = 0
        self.has_settled = self.is_diverging = False

    def record(self, gain: float, before: Floats, after: Floats, is_choosing: bool) -> None:
        move = float((np.abs(after - before) / (1 + np.abs(after))).max())
        self._idle_steps = self._idle_steps + 1 if gain < 1e-9 * self.unit and not is_choosing else 0
        is_marching = move > 1e-3
        # Under separation the likelihood stops rising while the linear predictor marches on.
        self.is_diverging = is_marching and self._idle_steps >= 3
        is_only_rounding = not is_marching and self._idle_steps >= 30
        self.has_settled = (move < 1e-7 and np.isfinite(gain)) or is_only_rounding
