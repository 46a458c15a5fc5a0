"""Choose the weight λ of one roughness penalty, from what the fit would be at any weight."""

from abc import ABC, abstractmethod
from enum import Enum, auto
from functools import cache

import numpy as np
from numpy.polynomial import chebyshev
from scipy.optimize import brentq
from scipy.special import chdtri

from ...base.arrays import Floats
from ..bases.penalty import Smoothness

LEAST_RESIDUAL_DF = 1
# Sums of squares below this share of the total are rounding, which must not pass for signal.
_ROUNDING = 1e-13
# Distances in log λ past the strongest and the weakest direction, at which a fit has all but reached its limit.
_NEAR_LIMIT, _AT_LIMIT = 7, 20
_PLAIN_EXCESS = 1.25
_NODES = chebyshev.chebpts2(9)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))


class Scale(Enum):
    """What is known of the noise's variance at unit weight."""

    UNKNOWN = auto()
    ONE = auto()
    ONE_OR_MORE = auto()
    """Counts often vary more than their family allows, and REML must not take the excess for a curve."""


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

    def left_out_squares(self, log_lam: Floats) -> Floats:
        """The sum of squared errors in predicting each row from the others."""
        raise NotImplementedError

    def scores(self, criterion: str, log_lam: Floats) -> Floats:
        """The criterion; lower is better. With a known scale, GCV takes Mallows's form."""
        least = _ROUNDING * self.total + 1e-300
        if criterion == "reml":
            squares, complexity = self.evidence(log_lam)
            left = self.n - self.unpenalised
            if self.scale is Scale.UNKNOWN:
                return left * np.log(np.maximum(squares, least)) + complexity
            allowed = _PLAIN_EXCESS * max(left, 1)
            scale = np.maximum(squares / allowed, 1) if self.scale is Scale.ONE_OR_MORE else 1
            return squares / scale + allowed * np.log(scale) + complexity
        if criterion == "loo":  # Of weights that tie, as on data with no noise, the smoothest wins.
            return np.log(np.maximum(self.left_out_squares(log_lam), least)) - 1e-12 * log_lam
        squares, df = np.maximum(self.residual_squares(log_lam), least), self.model_df(log_lam)
        return np.log(squares) - 2 * np.log(self.n - df) if self.scale is Scale.UNKNOWN else squares + 2 * df

    def log_weight(self, smoothness: Smoothness) -> float:
        """The log λ that gives the df asked for, or else the best by the criterion."""
        if smoothness.df is not None:
            return self._where_df_is(smoothness.df, of_model=False)
        grid = self.grid(step=1)
        best, scores = self.best_on(grid, smoothness.criterion)
        if best == len(grid) - 1:
            return self.strongest + _AT_LIMIT
        # The criterion is so smooth in log λ that one polynomial holds it between the neighbouring grid points.
        low, high = grid[max(best - 1, 0)], grid[best + 1]
        places = low + (high - low) * (_NODES + 1) / 2
        series = _TO_SERIES @ (self.scores(smoothness.criterion, places) - scores[best])
        turns = np.r_[-1, 1, chebyshev.chebroots(chebyshev.chebder(series)).real.clip(-1, 1)]
        return float(low + (high - low) * (turns[chebyshev.chebval(turns, series).argmin()] + 1) / 2)

    def grid(self, step: float) -> Floats:
        """Values of log λ, from the roughest fit that leaves the error a degree of freedom up to the smoothest."""
        low, high = self.weakest - _NEAR_LIMIT, self.strongest + _NEAR_LIMIT
        if self.size > (most := self.n - LEAST_RESIDUAL_DF):
            low = max(low, self._where_df_is(most, of_model=True))
        return np.r_[low, step * np.arange(np.floor(low / step + 1.25), high / step)]

    def best_on(self, grid: Floats, criterion: str) -> tuple[int, Floats]:
        """The place on the grid of the dip to choose, and the scores."""
        if len(grid) == 1:
            return 0, np.zeros(1)
        scores = self.scores(criterion, grid)
        if criterion == "reml" or self.scale is not Scale.UNKNOWN or self.size < self.n / 2:
            return int(scores.argmin()), scores
        # Near interpolation a cross-validation score rests on few residuals, and often dips by chance. So start
        # where its upper 99% confidence limit is lowest, and walk downhill from there.
        left = self.n - self.model_df(grid)
        best = int((scores + np.log(left / chdtri(left, 0.99))).argmin())
        for step in (-1, 1):
            while 0 <= best + step < len(grid) and scores[best + step] < scores[best]:
                best += step
        return best, scores

    def _where_df_is(self, df: float, of_model: bool) -> float:
        """The log λ with this df, or the nearest limit."""

        @cache
        def excess(log_lam: float) -> float:
            return float((self.model_df if of_model else self.own_df)(np.array([log_lam]))[0] - df)

        low, high = self.weakest - _AT_LIMIT, self.strongest + _AT_LIMIT
        # A cubic spline's k-th curve has about (k + ½)⁻⁴ of the strength.
        here = float(np.clip(self.strongest - 4 * np.log(max(df, 1) / 1.5), low, high))
        step = 1 if excess(here) > 0 else -1
        while (there := min(max(here + step, low), high)) != here:
            if excess(here) * excess(there) <= 0:
                return brentq(excess, here, there, xtol=1e-9)
            here, step = there, 2 * step
        return here
