"""Fits that have standard errors, and so bands."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from ..base.arrays import Floats, Points, Table
from ..base.errors import InputError
from ..base.limits import number_between, one_of
from ..base.notes import counted, warn
from .diagnostics import spread_notes
from .fit import Fit, index_of
from .sample import read_weights

FEWEST_RESIDUAL_DF = 1 - 1e-6
"""With fewer, t reaches absurdly far, and the scale counts as unknown."""
NO_ERRORS_NOTE = "The fit leaves less than one degree of freedom for the error, so it has no standard errors."
FULL_LEVERAGE = 1 - 1e-8
_VAST_BAND = 1_000
_BAND_COLUMNS = pd.Index(["estimate", "std_error", "lower", "upper"])


@dataclass(frozen=True, eq=False, repr=False)
class BandedFit(Fit):
    @property
    @abstractmethod
    def residual_df(self) -> float:
        """The degrees of freedom left for the error."""

    @property
    @abstractmethod
    def leverage(self) -> Floats:
        """How far each row's fitted value follows its own response."""

    @abstractmethod
    def link_with_error(self, points: Points) -> tuple[Floats, Floats]:
        """The mean on the scale of the link, and its standard error."""

    @abstractmethod
    def derivative(self, x: str, at: Any, order: int = 1) -> Floats:
        """The slope in `x`, or a higher derivative, on the scale of the link."""

    @property
    def has_band(self) -> bool:
        return True

    @property
    def is_stepped(self) -> bool:
        return any(self.jumps(name) for name in self.model.predictors)

    @property
    def link_name(self) -> str:
        return self.family.link.name

    @property
    def pearson_chi_squared(self) -> float:
        """The weighted sum of squared residuals, each over the variance that the family gives it."""
        return self.deviance

    @property
    def dispersion(self) -> float:
        """The factor on the family's variance: σ² under least squares, and 1 where the family fixes it."""
        if not self.family.has_scale:
            return 1.0
        return self.pearson_chi_squared / self.residual_df if self.residual_df > FEWEST_RESIDUAL_DF else np.nan

    @property
    def is_exact(self) -> bool:
        """Whether the scale would have to be estimated from residuals that are only rounding."""
        return self.family.has_scale and not self.deviance > 1e-22 * self.null_deviance > 0

    @property
    def sigma(self) -> float:
        """The residual standard error: the root of the dispersion."""
        self._for_regression("sigma")
        return float(np.sqrt(self.dispersion))

    def quality(self) -> dict[str, float]:
        if self.family.is_least_squares:
            return {"R²": self.r_squared, "σ": self.sigma}
        scale = {"dispersion": self.dispersion} if self.family.has_scale else {}
        return {"deviance": self.deviance, **scale, **self.family.figures()}

    def slope(self, x: str, at: Any) -> Floats:
        link = self.family.link
        return self.derivative(x, at) * link.slope(link.of(self.mean(self.along(x, at))))

    def critical_value(self, level: float) -> float:
        tail = (1 + level) / 2
        return float(stdtrit(self.residual_df, tail) if self.family.has_scale else ndtri(tail))

    def band(
        self, points: Points, level: float = 0.95, kind: str = "confidence", weights: Floats | None = None
    ) -> Floats:
        """`interval` as an array, for complete rows that are already read, without warnings.

        A prediction is for rows of these `weights`, by default the median of the fit's own.
        """
        link, critical = self.family.link, self.critical_value(level)
        eta, error = self.link_with_error(points)
        mean, below = link.inverse(eta), critical * error
        above, error = below, error * link.slope(eta)
        if kind != "prediction":
            return np.column_stack([mean, error, link.inverse(eta - below), link.inverse(eta + above)])
        if weights is None:
            weights = np.array(1.0 if self.sample.weights is None else np.median(self.sample.weights))
        scale = np.broadcast_to(np.maximum(self.dispersion / weights, 1e-300), mean.shape)
        # On each side, the doubt about the mean and the response's own scatter add as independent errors do.
        with np.errstate(all="ignore"):  # Far beyond the data a mean may be 0 or vast.
            low, high = (link.of(self.family.quantile(z, mean, scale)) for z in (-critical, critical))
            error = np.hypot(error, np.sqrt(scale * self.family.variance(mean)))
        ends = eta - np.hypot(below, np.fmax(eta - low, 0)), eta + np.hypot(above, np.fmax(high - eta, 0))
        return np.column_stack([mean, error, *(self.family.observable(link.inverse(end), weights) for end in ends)])

    def interval(self, new: Table, level: float = 0.95, kind: str = "confidence") -> pd.DataFrame:
        """The estimate at each row, its standard error, and a band for the mean or for a new observation.

        A band is built on the scale of the link, so it stays within the response's range.
        """
        level = number_between("level", level, 0, 1, ends=False)
        one_of("kind", kind, ("confidence", "prediction"))
        if kind == "prediction" and self.classes:
            raise InputError("kind='prediction' needs a numeric response: a class has no band. Use 'confidence'.")
        points, weights = self.read(new), None
        if kind == "prediction":
            is_complete = ~np.isnan(sum(points.values()))
            weights = self._new_weights(new, len(is_complete))[is_complete]
            warn(*self.prediction_notes)
        band = self._at(points, lambda complete: self.band(complete, level, kind, weights))
        estimate, _, lower, upper = band.T
        if (is_vast := upper - lower > _VAST_BAND * np.maximum(np.abs(estimate), np.abs(self.sample.y).max())).any():
            warn(
                f"At {counted(is_vast.sum(), 'point')} the band is over {_VAST_BAND:,} times as wide as the largest "
                "response, so the data say next to nothing there. Use more rows, or a simpler model."
            )
        return pd.DataFrame(band, columns=_BAND_COLUMNS.view(), index=index_of(new), copy=False)

    def diagnostics(self) -> pd.DataFrame:
        """For each row used, under its label in the data: its fitted value, residuals, leverage and influence.

        `standardised` is R's `rstandard`. It and Cook's distance are NaN at a row that the fit must pass through.
        """
        sample, mean, residual, leverage = self.sample, self.fitted, self.residuals, self.leverage
        pearson = self._pearson
        deviance = np.sign(residual) * np.sqrt(sample.row_weights * self.family.deviances(sample.y, mean).clip(0))
        left, scale = np.where(leverage > FULL_LEVERAGE, np.nan, 1 - leverage), self.dispersion or np.nan
        table = {
            "fitted": mean,
            "residual": residual,
            "pearson": pearson,
            "deviance": deviance,
            "standardised": deviance / np.sqrt(scale * left),
            "leverage": leverage,
            "cooks_distance": np.square(pearson / left) * leverage / (scale * self.n_parameters),
        }
        return pd.DataFrame(table, index=sample.rows if sample.index is None else sample.index[sample.rows])

    @cached_property
    def prediction_notes(self) -> tuple[str, ...]:
        """Why a prediction interval may mislead."""
        if not self.family.has_scale or self.is_exact:
            return ()
        against = {repr(name): self.sample.points[name] for name in self.model.predictors if not self.is_factor(name)}
        residuals = self._pearson / np.sqrt(1 - np.minimum(self.leverage, 0.99))
        return tuple(spread_notes(residuals, against | {"the fitted values": self.fitted}))

    @property
    def _pearson(self) -> Floats:
        return self.residuals * np.sqrt(self.sample.row_weights / np.maximum(self.family.variance(self.fitted), 1e-300))

    def _new_weights(self, new: Table, rows: int) -> Floats:
        if (name := self._own_weights(new)) is None:
            if self.sample.weights is not None:
                warn(
                    "The fit is weighted, and the prediction interval is for a row of weight 1. For other weights, "
                    "the new rows must hold the column that weights= names."
                )
            return np.ones(rows)
        weights = read_weights(new[name]).values
        if len(weights) not in (1, rows):
            raise InputError(f"{name!r} has {len(weights):,} values for {rows:,} rows. Give one for each.")
        return np.broadcast_to(np.where(weights > 0, weights, np.nan), rows)
