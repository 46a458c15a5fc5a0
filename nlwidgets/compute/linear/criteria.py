"""Choose the weight λ of one roughness penalty, from what the fit would be at any weight."""

from abc import ABC, abstractmethod
from copy import copy
from enum import Enum, auto
from functools import cache, cached_property

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import chdtri

from ...base.arrays import Flags, Floats
from ..bases.penalty import Smoothness

LEAST_RESIDUAL_DF = 1
# Sums of squares below this share of the total are rounding, which must not pass for signal.
_ROUNDING = 1e-13
# Distances in log λ past the strongest and the weakest direction, at which a fit has all but reached its limit.
_NEAR_LIMIT, _AT_LIMIT = 7, 20
_PLAIN_EXCESS = 1.25
_FEWEST_TO_OVERRULE = 10
"""The residual df that GCV must rest on to overrule REML."""
_NODES = chebyshev.chebpts2(9)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))


class Scale(Enum):
    """What is known of the noise's variance at unit weight."""

    UNKNOWN = auto()
    ONE = auto()
    ONE_OR_MORE = auto()
    """Counts often vary more than their family allows, and REML must not take the excess for a curve."""


def guess_log_lam(strongest: float, df: float) -> float:
    """About the log λ that gives this df: the strength of a cubic spline's k-th curve falls as (k + ½)⁻⁴."""
    return float(strongest - 4 * np.log(max(df, 1) / 1.5))


def _downhill(scores: Floats, start: np.intp) -> int:
    place = int(start)
    for step in (-1, 1):
        while 0 <= place + step < len(scores) and scores[place + step] < scores[place]:
            place += step
    return place


class Profile(ABC):
    """A weighted least-squares problem as a function of one log λ. Methods take and give arrays."""

    n: int
    scale: Scale
    total: float
    """The response's sum of squares."""
    unpenalised: int
    """How many of the model's parameters no penalty touches."""
    size: int
    """How many parameters the model has in all."""
    weakest: float
    strongest: float
    """About the log λ that halves the roughest curve, and the one that halves the smoothest."""

    @abstractmethod
    def own_df(self, log_lam: Floats) -> Floats:
        """The effective df of the penalised term, without the intercept."""

    @abstractmethod
    def model_df(self, log_lam: Floats) -> Floats: ...

    @abstractmethod
    def residual_squares(self, log_lam: Floats) -> Floats: ...

    @abstractmethod
    def evidence(self, log_lam: Floats) -> tuple[Floats, Floats]:
        """REML's two parts: the penalised sum of squares, and log |X'WX + S| − log |S|₊ up to a constant."""

    @abstractmethod
    def row_keys(self) -> NDArray[np.complex128]:
        """A number for each row, the same for rows that agree in the response and in the term's predictors."""

    def left_out_squares(self, log_lam: Floats) -> Floats:
        """The sum of squared errors in predicting each row from the others."""
        raise NotImplementedError

    def scores(self, criterion: str, log_lam: Floats) -> Floats:
        """The criterion; lower is better. With a known scale, GCV takes Mallows's form."""
        if criterion == "reml":
            squares, complexity = self.evidence(log_lam)
            left = self.n - self.unpenalised
            if self.scale is Scale.UNKNOWN:
                return left * np.log(self._past_rounding(squares)) + complexity
            allowed = _PLAIN_EXCESS * max(left, 1)
            scale = np.maximum(squares / allowed, 1) if self.scale is Scale.ONE_OR_MORE else 1
            return squares / scale + allowed * np.log(scale) + complexity
        if criterion == "loo":  # Of weights that tie, as on data with no noise, the smoothest wins.
            return np.log(self._past_rounding(self.left_out_squares(log_lam))) - 1e-12 * log_lam
        df = self.model_df(log_lam)
        if self.scale is not Scale.UNKNOWN:
            return self.residual_squares(log_lam) + 2 * df
        return self._log_gcv(log_lam, self.n - df)

    def _log_gcv(self, log_lam: Floats, residual_df: Floats) -> Floats:
        return np.log(self._past_rounding(self.residual_squares(log_lam))) - 2 * np.log(residual_df)

    def _past_rounding(self, squares: Floats) -> Floats:
        return np.maximum(squares, _ROUNDING * self.total + 1e-300)

    def log_weight(self, smoothness: Smoothness) -> float:
        """The log λ that gives the df asked for, or else the best by the criterion."""
        if smoothness.df is not None:
            return self._where_df_is(smoothness.df, of_model=False)
        grid = self.grid()
        best, scores = self.best_on(grid, smoothness.criterion)
        if self._follows_copies(grid[best : best + 1]):
            # Copied rows predict each other, which rewards interpolation. GCV can be told to count each once.
            once = copy(self)
            once.n = self._independent_rows
            return once.log_weight(Smoothness(criterion="gcv"))
        if best == len(grid) - 1:
            return self.strongest + _AT_LIMIT
        # The criterion is so smooth in log λ that one polynomial holds it between the neighbouring grid points.
        low, high = grid[max(best - 1, 0)], grid[best + 1]
        places = low + (high - low) * (_NODES + 1) / 2
        series = _TO_SERIES @ (self.scores(smoothness.criterion, places) - scores[best])
        turns = np.r_[-1, 1, chebyshev.chebroots(chebyshev.chebder(series)).real.clip(-1, 1)]
        return float(low + (high - low) * (turns[chebyshev.chebval(turns, series).argmin()] + 1) / 2)

    def grid(self) -> Floats:
        """Values of log λ, from the roughest fit that leaves the error a degree of freedom up to the smoothest."""
        low, high = self.weakest - _NEAR_LIMIT, self.strongest + _NEAR_LIMIT
        if self.size > (most := self.n - LEAST_RESIDUAL_DF):
            low = max(low, self._where_df_is(most, of_model=True))
        return np.r_[low, high - np.arange(high - low - 0.25)[::-1]]

    def best_on(self, grid: Floats, criterion: str) -> tuple[int, Floats]:
        """The place on the grid of the dip to choose, and the scores."""
        if len(grid) == 1:
            return 0, np.zeros(1)
        scores = self.scores(criterion, grid)
        padded = np.r_[np.inf, scores, np.inf]
        dips = np.flatnonzero((scores <= padded[:-2]) & (scores < padded[2:]))
        dips = dips[scores[dips].argsort()]
        if len(dips) == 1 or self.scale is Scale.ONE or (criterion != "reml" and self.scale is not Scale.UNKNOWN):
            return int(dips[0]), scores
        if criterion == "reml":
            # A trend with seasons has a dip for each, and REML may prefer to call the seasons noise. So its lowest
            # dip gives way to another that plainly predicts better.
            gcv, limits = self._gcv_with_limit(grid, 0.95)
            limits[self.n - self.model_df(grid) < _FEWEST_TO_OVERRULE] = np.inf
            return _downhill(scores, limits.argmin()) if limits.min() < gcv[dips[0]] else int(dips[0]), scores
        # Near interpolation cross-validation rests on few residuals, and often dips by chance. Such a dip counts
        # only if it lies downhill of the fit that is surest to predict well.
        is_doubtful = self._is_near_interpolation(grid[dips])
        if is_doubtful[0] and not is_doubtful.all():
            dips = dips[~is_doubtful | (dips == _downhill(scores, self._gcv_with_limit(grid, 0.99)[1].argmin()))]
        return int(dips[0]), scores

    def _is_near_interpolation(self, log_lam: Floats) -> Flags:
        return self.model_df(log_lam) > 2 / 3 * self._independent_rows

    def _follows_copies(self, log_lam: Floats) -> bool:
        has_copies = self.scale is Scale.UNKNOWN and self._independent_rows < self.n
        return has_copies and bool(self._is_near_interpolation(log_lam)[0])

    def _gcv_with_limit(self, log_lam: Floats, level: float) -> tuple[Floats, Floats]:
        """The log of GCV, not counting copied rows, and its upper confidence limit."""
        left = np.maximum(self._independent_rows - self.model_df(log_lam), 0.1)
        gcv = self._log_gcv(log_lam, left)
        return gcv, gcv + np.log(left / chdtri(left, level))

    @cached_property
    def _independent_rows(self) -> int:
        """The rows that do not copy another's x and y, as in a bootstrap. Where most do, y is a function of x."""
        count = len(np.unique(self.row_keys())) if self.size > self.n / 4 else self.n
        return count if count > self.n / 2 else self.n

    def _where_df_is(self, df: float, of_model: bool) -> float:
        """The log λ with this df, or the nearest limit."""

        @cache
        def excess(log_lam: float) -> float:
            return float((self.model_df if of_model else self.own_df)(np.array([log_lam]))[0] - df)

        low, high = self.weakest - _AT_LIMIT, self.strongest + _AT_LIMIT
        here = min(max(guess_log_lam(self.strongest, df), low), high)
        step = 1 if excess(here) > 0 else -1
        while (there := min(max(here + step, low), high)) != here:
            if excess(here) * excess(there) <= 0:
                return brentq(excess, here, there, xtol=1e-9)
            here, step = there, 2 * step
        return here
