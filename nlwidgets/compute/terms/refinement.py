"""Give each smooth the knots that it needs.

A smoothing spline has a knot at every x, but a few knots for each df give the same curve. So a fit starts with few.
Then each smooth's partial residuals are smoothed again on the most knots allowed, which shows any signal that the few
could not, and a smooth that proves to need more knots gets them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import chdtrc, ndtr
from threadpoolctl import ThreadpoolController

from ...base.arrays import Floats, Integers, Points
from ...base.limits import MAX_COLUMNS
from ..bases.basis import Basis
from ..bases.penalty import Smoothness
from ..bases.smooth import Curve, Cycle, Smooth, Surface, WithinGroup
from ..bases.symbols import Level
from ..linear.banded import BandedSolver
from ..linear.criteria import LEAST_RESIDUAL_DF
from ..linear.design import design_matrix, places
from ..linear.engine import scale_of
from ..linear.fit import LinearFit

_MARGIN_KNOTS, _FEWEST_MARGIN_KNOTS, _SURFACE_COLUMNS = 8, 5, 625
_RIPPLE_BANDS = np.array([1, 2, 4, 7, 10, 14, 19, 26, 36, 50])
"""Edges of the bands of frequency in which a surface's residuals are searched, in half-waves along a side."""
_RIPPLE_KNOTS = 2 * _RIPPLE_BANDS[1:]
# How unlikely a pattern in the residuals must be as noise, to try more knots and to call for a note.
_SUSPICIOUS, _BEYOND_DOUBT = 2e-4, 1e-7
_FINEST_CELLS = 20_000
_USELESS_ERROR = 10


@dataclass(frozen=True, eq=False)
class KnotChoice:
    """The `sites` where a smooth could have knots. Those of a cycle end with the first, one period later."""

    x: str
    sites: Floats
    smoothness: Smoothness
    is_cyclic: bool

    def curve(self, count: int) -> Curve:
        return (Cycle if self.is_cyclic else Curve)(self.x, self._spread(count), self.smoothness)

    def _spread(self, count: int) -> Floats:
        """Halfway between even spacing and quantiles, so that sparse tails keep their knots."""
        if count >= len(self.sites):
            return self.sites
        steps = np.sqrt(np.diff(self.sites))
        for _ in range(20):  # No gap can use more than one knot, however wide it is.
            if steps.max() <= 1.01 * (share := steps.sum() / (count - 1)):
                break
            steps = np.minimum(steps, share)
        position = np.r_[0, np.cumsum(steps)]
        ranks = np.interp(np.linspace(0, position[-1], count), position, np.arange(len(self.sites)))
        return self.sites[np.unique(np.floor(ranks + 0.501).astype(int))]


@dataclass(frozen=True)
class Allowance:
    """A knot at every x up to `exact_up_to` distinct values; beyond that `fewest`, or `per_df` for each df."""

    exact_up_to: int
    fewest: int
    per_df: float

    def first_count(self, choice: KnotChoice) -> int:
        # A df that is given is matched more closely than one that is estimated anyway.
        given = 0 if choice.smoothness.is_chosen else 3 * max(choice.smoothness.df or 0, 5)
        # The df that data choose grows slowly with their number, and starting large enough saves a second fit.
        growth = max(len(choice.sites) / 3_000, 1) ** 0.2 if choice.smoothness.is_chosen else 1
        count = int(max(self.fewest * growth, self.per_df * given))
        return len(choice.sites) if len(choice.sites) <= max(self.exact_up_to, 2 * count) else count


LONE_CURVE, IN_COMPANY = Allowance(250, 60, 4), Allowance(50, 20, 2)


@dataclass(frozen=True, eq=False)
class _Outcome:
    """What a fit says of one smooth."""

    fit: LinearFit
    basis: Smooth
    coefficients: Floats
    df: float
    lam: float


class Plan(ABC):
    """A smooth whose number of knots is still open. Its `size` is about its number of columns."""

    size: int
    limit = f"{MAX_COLUMNS:,} columns in a model"
    is_short = False
    """Whether the last review found that the knots were too few to show the signal."""

    @abstractmethod
    def basis(self) -> Smooth: ...

    @abstractmethod
    def review(self, outcome: _Outcome) -> int:
        """The size that the smooth should have."""


class CurvePlan(Plan):
    def __init__(self, choice: KnotChoice, allowance: Allowance, level: Level | None = None) -> None:
        self.choice, self.allowance, self.level = choice, allowance, level
        self.size = allowance.first_count(choice)

    def basis(self) -> Smooth:
        curve = self.choice.curve(self.size)
        return curve if self.level is None else WithinGroup(curve, self.level)

    def review(self, outcome: _Outcome) -> int:
        self.is_short, most = False, len(self.choice.sites)
        if self.size >= most or self.choice.smoothness.df is not None:
            return self.size
        df, is_finer_still = self._survey(outcome) if self.choice.smoothness.is_chosen else (0, False)
        df = max(df, outcome.df)
        self.is_short = is_finer_still or df > 0.7 * self.size
        if self.allowance.per_df * df <= self.size:
            return self.size
        return min(most, int(1.3 * self.allowance.per_df * df))

    def _survey(self, outcome: _Outcome) -> tuple[float, bool]:
        """The df that the partial residuals ask for on the most knots, and whether there is detail finer than those."""
        sample, (scores, information) = outcome.fit.sample, outcome.fit.working
        rows = slice(None) if self.level is None else sample.points[self.level.x] == self.level.code
        points = {name: sample.points[name][rows] for name in outcome.basis.predictors}
        scores, weights = scores[rows], np.maximum(information[rows], 1e-12 * information.max())
        partial = outcome.basis.local_columns(points).combined(outcome.coefficients) + scores / weights
        fine = self.choice.curve(MAX_COLUMNS)
        solver = BandedSolver(fine, fine.local_columns(points), scale_of(sample))
        profile = solver.profile(partial - np.average(partial, weights=weights), weights)
        grid = profile.grid()
        grid = grid[: np.searchsorted(grid, np.log(outcome.lam)) + 1]  # The fit has already seen the smoother ones.
        best, _ = profile.best_on(grid, "reml" if fine.smoothness.criterion == "reml" else "gcv")
        df = float(profile.own_df(grid[best : best + 1])[0])
        if len(self.choice.sites) <= MAX_COLUMNS:
            return df, False
        cells = _cells(fine, points, _FINEST_CELLS)
        return df, _chance_of_likeness(np.bincount(cells, scores)[np.bincount(cells) > 0]) < _BEYOND_DOUBT


class SurfacePlan(Plan):
    limit = f"{_SURFACE_COLUMNS} columns in a surface"

    def __init__(self, first: KnotChoice, second: KnotChoice, points: Points) -> None:
        self.choices, self.points, self._wanted = (first, second), points, np.zeros(2, dtype=int)
        self.size = self._ask_for(np.full(2, _MARGIN_KNOTS))

    def _ask_for(self, counts: Floats) -> int:
        """Raise the knots wanted in each direction, and return the size that they need."""
        most = [len(choice.sites) for choice in self.choices]
        self._wanted = np.maximum(self._wanted, np.minimum(counts, most).astype(int))
        return min(int(self._wanted.prod()), _SURFACE_COLUMNS)

    def basis(self) -> Smooth:
        counts = self._wanted.copy()
        while counts.prod() > self.size and counts.max() > _FEWEST_MARGIN_KNOTS:
            counts[counts.argmax()] -= 1
        first, second = (choice.curve(count) for choice, count in zip(self.choices, counts, strict=True))
        return Surface(first, second, Smoothness(criterion=first.smoothness.criterion), self.points)

    def review(self, outcome: _Outcome) -> int:
        assert isinstance(outcome.basis, Surface)
        margins = outcome.basis.margins
        counts = np.array([len(margin.edges) for margin in margins])
        chances = _ripple_chances(margins, self.points, outcome.fit.working[0])
        most = [len(choice.sites) for choice in self.choices]
        needs = np.minimum(np.dstack(np.meshgrid(_RIPPLE_KNOTS, _RIPPLE_KNOTS, indexing="ij")), most)
        self.is_short = bool((chances[(needs > 2 * counts).any(axis=2)] < _BEYOND_DOUBT).any())
        # A ripple that is too fine leaks into other bands, so heed only the plainest.
        chances[(needs <= counts).all(axis=2)] = 1
        if chances.min() < _SUSPICIOUS:
            return max(self.size, self._ask_for(needs.reshape(-1, 2)[chances.argmin()]))
        return max(self.size, self._ask_for(1.5 * counts)) if outcome.df > self.size / 2 else self.size


def _ripple_chances(margins: Sequence[Curve], points: Points, scores: Floats) -> Floats:
    """For each band of frequencies across and each band up, the chance that noise would ripple as the residuals do."""
    side = 3 * _RIPPLE_BANDS[-1]
    across, up = (_cells(margin, points, side) for margin in margins)
    sums, squares = (np.bincount(across * side + up, v, side**2).reshape(side, side) for v in (scores, scores**2))
    waves = np.cos(np.pi * np.arange(_RIPPLE_BANDS[-1])[:, None] * (np.arange(side) + 0.5) / side)
    power = np.square(waves @ sums @ waves.T) / (waves**2 @ squares @ waves.T**2 + 1e-300)
    starts, widths = _RIPPLE_BANDS[:-1], np.diff(_RIPPLE_BANDS)
    return chdtrc(np.outer(widths, widths), np.add.reduceat(np.add.reduceat(power, starts), starts, axis=1))


def _cells(curve: Curve, points: Points, count: int) -> Integers:
    """Which of `count` cells each point is in, if each of the curve's pieces holds equally many."""
    position = np.interp(curve.position(points), curve.edges, np.linspace(0, count, len(curve.edges)))
    return np.minimum(position.astype(int), count - 1)


def _chance_of_likeness(sums: Floats) -> float:
    """The chance that neighbouring sums of noise, whatever its spread, would agree as well as these do."""
    products = sums[1:] * sums[:-1]
    return float(ndtr(-products.sum() / (np.linalg.norm(products) + 1e-300)))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def fit_with_enough_knots(parts: Sequence[Basis | Plan], fit_bases: Callable[[list[Basis]], LinearFit]) -> LinearFit:
    plans = [part for part in parts if isinstance(part, Plan)]
    room = MAX_COLUMNS - 1 - sum(part.width for part in parts if isinstance(part, Basis))
    _share(plans, [plan.size for plan in plans], [min(plan.size, 10) for plan in plans], room)
    # numpy and scipy each bring a pool of BLAS threads. Taking turns on small matrices, they stall each other.
    with _blas().limit(limits=1):
        while True:
            fit = fit_bases([part.basis() if isinstance(part, Plan) else part for part in parts])
            if fit.solution.separated:
                return fit
            sizes = [plan.size for plan in plans]
            wanted = [plan.review(outcome) for plan, outcome in zip(plans, _outcomes(fit), strict=True)]
            _share(plans, wanted, sizes, room)
            if [plan.size for plan in plans] == sizes:
                return replace(fit, notes=(*fit.notes, *_notes(fit, plans)))


def _share(plans: Sequence[Plan], wanted: list[int], least: list[int], room: int) -> None:
    """Give each plan the size that it wants, or as much beyond its `least` as there is room for."""
    share = min(max(room - sum(least), 0) / max(sum(wanted) - sum(least), 1), 1)
    for plan, want, floor in zip(plans, wanted, least, strict=True):
        plan.size = floor + int(share * (want - floor))


def _outcomes(fit: LinearFit) -> list[_Outcome]:
    solution = fit.solution
    smooths = [(b, place) for b, place in zip(fit.bases, places(fit.bases), strict=True) if isinstance(b, Smooth)]
    figures = zip(smooths, solution.smooth_df, solution.smooth_weights, strict=True)
    return [
        _Outcome(fit, basis, solution.coefficients[place], df, lam * solution.weight_unit)
        for (basis, place), df, lam in figures
    ]


def _widest_error(fit: LinearFit) -> float:
    """The larger standard error, on the link, of the lowest and the highest fitted value."""
    ends = [fit.solution.linear_predictor.argmin(), fit.solution.linear_predictor.argmax()]
    rows = design_matrix(fit.bases, {name: values[ends] for name, values in fit.sample.points.items()})
    return float(np.linalg.norm(rows @ fit.solution.root, axis=1).max() * np.sqrt(fit.dispersion))


def _notes(fit: LinearFit, plans: Sequence[Plan]) -> list[str]:
    smooths = [basis for basis in fit.bases if isinstance(basis, Smooth)]
    notes = [
        f"{basis.title} has finer detail than the limit of {plan.limit} lets it follow, or else neighbouring rows "
        "share their noise. To see the detail, fit a shorter stretch, or give a period."
        for basis, plan in zip(smooths, plans, strict=True)
        if plan.is_short
    ]
    for basis, df in zip(smooths, fit.solution.smooth_df, strict=True):
        if (given := basis.smoothness.df) is not None and abs(df - given) > 0.02 * given:
            notes.append(f"{basis.title} has {df:.3g} df: beside the other terms, {given:g} could not be met.")
    if fit.family.link.name and _widest_error(fit) > _USELESS_ERROR:
        notes.append(
            "In part of the data the response stays at the end of its range, such as one class or a count of 0, and "
            "the smooth runs off towards it. The band there is too wide to use. Give a small df."
        )
    if fit.is_adaptive and fit.family.has_scale and fit.residual_df < LEAST_RESIDUAL_DF + 0.01:
        notes.append(
            "The smooth passes almost through every point, because the data show no noise that it can tell from the "
            "curve. Its band rests on one degree of freedom. If there is noise, give a df."
        )
    return notes
