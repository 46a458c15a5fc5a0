"""Smooths among other terms, in coordinates where every penalty is a ridge.

With the other weights held, one singular value decomposition gives the whole fit at every value of one weight. The
weights take turns until none moves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag, lapack, solve_triangular

from ...base.arrays import Floats, Integers
from ..bases.smooth import Smooth
from .criteria import Profile, Scale, guess_log_lam
from .design import Design, row_blocks
from .solver import Solver, Step, semidefinite_factor, split_by_rank

_SETTLED_DF = 1e-4
# These designs are reduced by cross-products alone, which cannot tell a weaker direction from none.
_RANK_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class _Problem:
    """In ridge coordinates, the weighted sum of squares at θ is |target − factor @ θ|² + rest."""

    system: Floats
    """[factor | target]"""
    rest: float
    y: Floats
    weights: Floats | None


def _ridge_factor(system: Floats, ridge: Floats) -> Floats:
    """The R of a QR factorisation of [factor | target] stacked under the root of a diagonal penalty."""
    return lapack.dtpqrt(0, min(len(ridge), 16), np.diag(np.sqrt(np.r_[ridge, 0])).T, system, overwrite_a=True)[0]


class RidgeSolver(Solver):
    """`sites` numbers the rows so that those with the same number are left out together by `criterion="loo"`."""

    def __init__(
        self, design: Design, smooths: Sequence[tuple[slice, Smooth]], scale: Scale, sites: Integers | None
    ) -> None:
        self.design, self.scale, self.sites = design, scale, sites
        forms = [smooth.ridge_form() for _, smooth in smooths]
        self.smoothness = [smooth.smoothness for (_, smooth), f in zip(smooths, forms, strict=True) for _ in f.prices]
        self.owners = np.repeat(np.arange(len(forms)), [len(form.prices) for form in forms])
        self.sizes = np.array([form.straight.shape[1] + form.curves.shape[1] for form in forms])
        self.prices = block_diag(*(form.prices for form in forms))
        """What each λ charges for each penalised coordinate. These come last."""
        identity = np.eye(design.width)
        plain = np.delete(identity, np.r_[tuple(place for place, _ in smooths)], axis=1)
        placed = [(identity[:, place], form) for (place, _), form in zip(smooths, forms, strict=True)]
        self._free = np.hstack([plain, *(columns @ form.straight for columns, form in placed)])
        self._curves = np.hstack([columns @ form.curves for columns, form in placed])
        self.to_coefficients = np.empty(0)

    def _reduce(self, y: Floats, weights: Floats | None) -> _Problem:
        gram, moments = self.design.cross_products(y, weights)
        factor, triangle = semidefinite_factor(gram)
        target = solve_triangular(factor[:, triangle], moments[triangle], trans="T", check_finite=False)
        if not self.to_coefficients.size:
            free, self.undetermined = split_by_rank(factor, self._free, _RANK_TOLERANCE)
            self.to_coefficients = np.hstack([free, self._curves])
            self.prices = np.pad(self.prices, ((0, 0), (free.shape[1], 0)))
        rest = max(y @ (y if weights is None else y * weights) - target @ target, 0)
        return _Problem(np.column_stack([factor @ self.to_coefficients, target]), rest, y, weights)

    def solve(self, y: Floats, weights: Floats | None, lams: Floats | None = None, rounds: int = 1) -> Step:
        problem = self._reduce(y, weights)
        lams = self._first_lams(problem) if lams is None else lams.copy()
        open_lams = [index for index, own in enumerate(self.smoothness) if own.lam is None]
        df = np.zeros(len(lams))
        for _ in range(min(rounds, 1) if len(open_lams) == 1 else rounds):
            before = df.copy()
            for index in open_lams:
                profile = _RidgeProfile(self, problem, lams, index)
                log_lam = profile.log_weight(self.smoothness[index])
                lams[index], df[index] = np.exp(log_lam), profile.own_df(np.array([log_lam]))[0]
            if np.allclose(df, before, rtol=_SETTLED_DF, atol=_SETTLED_DF):
                break
        return _RidgeStep(self, problem, lams)

    def _first_lams(self, problem: _Problem) -> Floats:
        """Those given, and otherwise ones that let each smooth use about half of its columns.

        From a smoother start, what one term has yet to fit would pass for noise and hide another's signal.
        """
        strengths, lams = np.square(problem.system[:, :-1]).sum(axis=0), []
        for own, prices, owner in zip(self.smoothness, self.prices, self.owners, strict=True):
            halving = strengths[prices > 0] / prices[prices > 0] + 1e-300
            df = min(len(halving), self.design.n / len(self.sizes)) / 2
            is_surface = np.count_nonzero(self.owners == owner) > 1
            guess = np.median(halving) if is_surface else np.exp(guess_log_lam(np.log(halving.sum()), df))
            lams.append(own.lam or guess)
        return np.array(lams)

    def coefficients(self, estimates: Floats) -> Floats:
        return self.to_coefficients @ estimates

    def roughness(self, estimates: Floats) -> Floats:
        return self.prices @ np.square(estimates)


class _RidgeStep(Step):
    def __init__(self, solver: RidgeSolver, problem: _Problem, lams: Floats) -> None:
        self.lams, self._to_coefficients = lams, solver.to_coefficients
        ridge = lams @ solver.prices
        whole = _ridge_factor(problem.system, ridge)
        self._root, _ = lapack.dtrtri(whole[:-1, :-1])
        self.estimates = lapack.dtrtrs(whole[:-1, :-1], whole[:-1, -1])[0]
        self.complexity = 2 * np.log(np.abs(whole.diagonal()[:-1])).sum() - np.log(ridge[ridge > 0]).sum()
        spent = np.bincount(solver.owners, lams * (solver.prices @ np.square(self._root).sum(axis=1)))
        self.n_parameters, self.smooth_df = float(len(ridge) - spent.sum()), tuple((solver.sizes - spent).tolist())

    @cached_property
    def root(self) -> Floats:
        return self._to_coefficients @ self._root


class _RidgeProfile(Profile):
    """The problem along the singular vectors of one penalty's columns, after everything else is fitted."""

    def __init__(self, solver: RidgeSolver, problem: _Problem, lams: Floats, index: int) -> None:
        self._solver, self._problem, self.scale, self.n = solver, problem, solver.scale, solver.design.n
        prices = solver.prices[index]
        self.size, self.unpenalised = len(prices), int((~solver.prices.any(axis=0)).sum())
        self.total = problem.rest + problem.system[:, -1] @ problem.system[:, -1]
        # Put this penalty's coordinates last, in units where it charges 1 for each.
        self._order = np.argsort(prices > 0, kind="stable")
        self._others = others = int((prices == 0).sum())
        self._units = np.where(prices > 0, prices, 1)[self._order] ** -0.5
        self._system = problem.system[:, np.r_[self._order, -1]] * np.r_[self._units, 1]
        ridge = (np.delete(lams, index) @ np.delete(solver.prices, index, axis=0))[self._order] * self._units**2
        self._shared = ridge[others:]
        """What other penalties charge for the same coordinates, as across a surface."""
        self._whole = _ridge_factor(self._system, ridge)
        left, self._values, self._right = np.linalg.svd(self._whole[others:-1, others:-1])
        self._strength, self._signal = self._values**2 + 1e-300, self._whole[others:-1, -1] @ left
        self._straight = solver.sizes[solver.owners[index]] - len(self._values)
        # The range to search is set by the data alone: with another λ's share in it, the two would raise each other.
        strength = np.square(self._system[:, others:-1]).sum(axis=0) + 1e-300 if self._shared.any() else self._strength
        self.strongest, self.weakest = np.log([strength.max(), strength[strength >= strength.max() * 1e-26].min()])

    def _variances(self, log_lam: Floats) -> Floats:
        """Of the estimate along each singular vector: weights × vectors."""
        return 1 / (self._strength + np.exp(log_lam)[:, None])

    def own_df(self, log_lam: Floats) -> Floats:
        return self._straight + self._variances(log_lam) @ self._strength

    def evidence(self, log_lam: Floats) -> tuple[Floats, Floats]:
        lam, variances = np.exp(log_lam)[:, None], self._variances(log_lam)
        squares = self._problem.rest + self._whole[-1, -1] ** 2 + (lam * variances) @ self._signal**2
        return squares, -np.log(variances * (self._shared + lam)).sum(axis=1)

    @cached_property
    def _directions(self) -> Floats:
        """Directions in θ whose estimates are uncorrelated at any weight: the others', then the singular vectors."""
        others = self._others
        inverse, _ = lapack.dtrtri(self._whole[:others, :others])
        directions = block_diag(inverse, self._right.T)
        directions[:others, others:] = -inverse @ self._whole[:others, others:-1] @ self._right.T
        return directions

    def _along_directions(self, log_lam: Floats) -> tuple[Floats, Floats]:
        """The estimates and their variances: directions × weights."""
        variances = np.vstack([np.ones((self._others, len(log_lam))), self._variances(log_lam).T])
        return variances * np.r_[self._whole[: self._others, -1], self._values * self._signal][:, None], variances

    @cached_property
    def _effects(self) -> Floats:
        return self._system[:, :-1] @ self._directions

    def model_df(self, log_lam: Floats) -> Floats:
        return np.square(self._effects).sum(axis=0) @ self._along_directions(log_lam)[1]

    def residual_squares(self, log_lam: Floats) -> Floats:
        misses = self._system[:, -1:] - self._effects @ self._along_directions(log_lam)[0]
        return self._problem.rest + np.square(misses).sum(axis=0)

    def row_keys(self) -> NDArray[np.complex128]:
        curve = self._solver.to_coefficients[:, self._order[self._others :]].sum(axis=1)
        return self._problem.y + 1j * self._solver.design.times(curve)

    def left_out_squares(self, log_lam: Floats) -> Floats:
        solver, y = self._solver, self._problem.y
        rows, weights = np.arange(self.n), np.ones(self.n) if self._problem.weights is None else self._problem.weights
        if solver.sites is not None:
            rows, totals = np.unique(solver.sites, return_index=True)[1], np.bincount(solver.sites, weights)
            y, weights = np.bincount(solver.sites, weights * y) / totals, totals
        directions = (solver.to_coefficients[:, self._order] * self._units) @ self._directions
        (estimates, variances), squares = self._along_directions(log_lam), np.zeros(len(log_lam))
        for block in row_blocks(len(rows), solver.design.width):
            effects = solver.design.rows(rows[block]) @ directions
            leverage = weights[block, None] * (np.square(effects) @ variances)
            squares += weights[block] @ np.square((y[block, None] - effects @ estimates) / (1 - leverage).clip(1e-10))
        return squares
