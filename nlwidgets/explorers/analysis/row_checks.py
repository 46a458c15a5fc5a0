"""The numbers behind the diagnostic panels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from ...base.arrays import Floats, Integers
from ...compute.fit import Fit
from ...compute.local.regression import LocalRegression
from ...compute.sample import read_sample

_DRAWS = 4_000
_TREND_BINS, _FEWEST_FOR_A_TREND = 100, 10


@dataclass(frozen=True, eq=False)
class RowChecks:
    """A value for each row of a fit. A fit with no `diagnostics`, such as KNN's, has NaN for leverage and influence."""

    fit: Fit
    pearson: Floats
    """Standardised. It averages 0 in every family, which a deviance residual does not."""
    deviance: Floats
    """Standardised, as R's `rstandard`."""
    leverage: Floats
    influence: Floats
    dispersion: float

    @classmethod
    def of(cls, fit: Fit) -> Self:
        nothing = np.full(fit.n, np.nan)
        if not hasattr(fit, "diagnostics"):
            residuals = fit.residuals * np.sqrt(fit.sample.row_weights)
            variance = float(np.nanmean(np.square(residuals)))
            scaled = residuals / np.sqrt(variance) if variance > 0 else nothing
            return cls(fit, scaled, scaled, nothing, nothing, variance)
        table, dispersion = fit.diagnostics(), fit.dispersion  # type: ignore[attr-defined]
        leverage, deviance, influence = table[["leverage", "standardised", "cooks_distance"]].to_numpy().T
        if fit.is_exact:  # type: ignore[attr-defined]
            return cls(fit, nothing, nothing, leverage, nothing, dispersion)
        scale = np.sqrt(np.where(np.isnan(deviance), np.nan, dispersion * (1 - leverage)))
        return cls(fit, table["pearson"].to_numpy() / scale, deviance, leverage, influence, dispersion)

    def ranked(self, order: str) -> Integers:
        """The rows from the greatest "influence", "residual" or "leverage" down. Ties go to the larger residual."""
        size = np.nan_to_num(np.abs(self.pearson))
        # A row that the fit must pass through has no Cook's distance, and more influence than any other.
        influence = np.where(np.isnan(self.influence) & (self.leverage > 0.99), np.inf, self.influence)
        key = {"influence": influence, "residual": size, "leverage": self.leverage}[order]
        return np.lexsort((-size, -np.nan_to_num(key)))

    def expected_quantiles(self) -> tuple[Floats, Floats]:
        """Normal scores, and the deviance residuals that the family itself would give there.

        Under least squares they are equal. Small counts, for one, are not normal even when the model is right.
        """
        fit, scores = self.fit, normal_scores(np.arange(_DRAWS))
        rows = np.random.default_rng(0).integers(fit.n, size=_DRAWS)
        mean, scale = fit.fitted[rows], self.dispersion / fit.sample.row_weights[rows]
        with np.errstate(all="ignore"):  # Under separation a mean is 0.
            drawn = fit.family.quantile(scores, mean, scale)  # type: ignore[arg-type]
            residuals = np.sign(drawn - mean) * np.sqrt(fit.family.deviances(drawn, mean).clip(0) / scale)
        places = np.linspace(-3.2, 3.2, 33)
        known = np.sort(residuals[np.isfinite(residuals)])
        return places, np.interp(places, normal_scores(known), known) if len(known) else places * np.nan


def normal_scores(values: Floats) -> Floats:
    """Where each value would fall if they were all standard normal, as in R's `qqnorm`."""
    scores, count = np.full(len(values), np.nan), np.count_nonzero(~np.isnan(values))
    shift = 0.5 if count > 10 else 0.375
    scores[np.argsort(values, kind="stable")[:count]] = ndtri((np.arange(count) + 1 - shift) / (count + 1 - 2 * shift))
    return scores


class Bins:
    """Rows in about `count` groups of equal size along `x`. Equal values stay together."""

    def __init__(self, x: Floats, count: int, weights: Floats) -> None:
        if len(cuts := np.unique(x)) > count:
            cuts = np.quantile(x, np.arange(1, count) / count)
        self.of_row = np.unique(np.searchsorted(cuts, x), return_inverse=True)[1]
        self._weights, self.sizes = weights, np.bincount(self.of_row, weights)

    def means(self, values: Floats) -> Floats:
        return np.bincount(self.of_row, self._weights * values) / self.sizes


def trend(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A local line through the points, or the mean at each of a few values of `x`."""
    known = np.isfinite(x + y)
    if not known.any():
        return x[known], y[known]
    bins = Bins(x[known], _TREND_BINS, np.ones(np.count_nonzero(known)))
    x, y = bins.means(x[known]), bins.means(y[known])
    if len(x) < _FEWEST_FOR_A_TREND:
        return x, y
    sample = read_sample({"x": x}, ["x"], y, "gaussian", bins.sizes)
    span = max(0.5, min(20 / len(x), 0.8))
    return x, LocalRegression("x", span=span, degree=1).fit_sample(sample).fitted


def share_limits(shares: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Wilson's 95% interval for each share."""
    pull = ndtri(0.975) ** 2 / sizes
    reach = np.sqrt(pull * (shares * (1 - shares) + pull / 4))
    return (shares + pull / 2 - reach) / (1 + pull), (shares + pull / 2 + reach) / (1 + pull)
