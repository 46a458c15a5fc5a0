"""Choose the weight λ of one roughness penalty, from what the fit would be at any weight."""

from abc import ABC, abstractmethod
from enum import Enum, auto
from functools import cache

import numpy as np
from numpy.polynomial import chebyshev
from scipy.optimize import brentq
from scipy.special import chdtri

from ...base.arrays import Floats, Integers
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
        return self._log_gcv(log_lam, df) if self.scale is Scale.UNKNOWN else self.residual_squares(log_lam) + 2 * df

    def _log_gcv(self, log_lam: Floats, df: Floats) -> Floats:
        return np.log(self._past_rounding(self.residual_squares(log_lam))) - 2 * np.log(self.n - df)

    def _past_rounding(self, squares: Floats) -> Floats:
        return np.maximum(squares, _ROUNDING * self.total + 1e-300)

    def log_weight(self, smoothness: Smoothness) -> float:
        """The log λ that gives the df asked for, or else the best by the criterion."""
        if smoothness.df is not None:
            return self._where_df_is(smoothness.df, of_model=False)
        grid = self.grid()
        best, scores = self.best_on(grid, smoothness.criterion)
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
        return np.r_[low, np.arange(np.floor(low + 1.25), high)]

    def best_on(self, grid: Floats, criterion: str) -> tuple[int, Floats]:
        """The place on the grid of the dip to choose, and the scores."""
        if len(grid) == 1:
            return 0, np.zeros(1)
        scores = self.scores(criterion, grid)
        padded = np.r_[np.inf, scores, np.inf]
        dips = np.flatnonzero((scores <= padded[:-2]) & (scores < padded[2:]))
        dips = dips[scores[dips].argsort()]
        if len(dips) > 1 and criterion == "reml" and self.scale is not Scale.ONE:
            return int(dips[self._best_predictor(grid[dips])]), scores
        if len(dips) > 1 and criterion != "reml" and self.scale is Scale.UNKNOWN and self.size > self.n / 2:
            return self._past_chance_dips(grid, scores, dips), scores
        return int(dips[0]), scores

    def _best_predictor(self, dips: Floats) -> int:
        """REML's lowest dip, which comes first, unless another plainly predicts better.

        A trend with seasons has a dip for each, and REML may prefer to call the seasons noise.
        """
        df = self.model_df(dips)
        gcv = self._log_gcv(dips, df)
        gcv[1:] += self._margin(df[1:], 0.95)
        return int(gcv.argmin())

    def _past_chance_dips(self, grid: Floats, scores: Floats, dips: Integers) -> int:
        """Near interpolation a cross-validation score rests on few residuals, and often dips by chance.

        Such a dip is taken only if it lies downhill of the lowest upper confidence limit of the score.
        """
        df = self.model_df(grid)
        is_doubtful = df > 2 / 3 * min(self.size, self.n)
        best = int((scores + self._margin(df, 0.99)).argmin())
        for step in (-1, 1):
            while 0 <= best + step < len(grid) and scores[best + step] < scores[best]:
                best += step
        return best if is_doubtful[best] or is_doubtful[dips].all() else int(dips[~is_doubtful[dips]][0])

    def _margin(self, df: Floats, level: float) -> Floats:
        """How far a log mean square may fall short of the truth. Repeats of an x may be copies, so do not count."""
        left = np.maximum((self.size if self.n / 2 < self.size < self.n else self.n) - df, 0.1)
        return np.log(left / chdtri(left, level))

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
