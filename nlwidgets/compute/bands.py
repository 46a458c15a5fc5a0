"""Fits that have standard errors, and so bands."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri, stdtrit

from ..base.arrays import Floats, Points, Table
from ..base.errors import InputError
from ..base.limits import number_between, one_of
from .fit import Fit, index_of

_BAND_COLUMNS = pd.Index(["estimate", "std_error", "lower", "upper"])


@dataclass(frozen=True, eq=False, repr=False)
class BandedFit(Fit):
    @property
    @abstractmethod
    def residual_df(self) -> float:
        """The degrees of freedom left for the error."""

    @abstractmethod
    def link_with_error(self, points: Points) -> tuple[Floats, Floats]:
        """The mean, or the logit, and its standard error."""

    @property
    def sigma(self) -> float:
        """The residual standard error."""
        self._for_regression("sigma")
        return float(np.sqrt(self.deviance / self.residual_df)) if self.residual_df > 1e-6 else np.nan

    def critical_value(self, level: float) -> float:
        """How many standard errors an interval reaches to each side."""
        tail = (1 + level) / 2
        return float(ndtri(tail) if self.classes else stdtrit(self.residual_df, tail))

    def band(self, points: Points, level: float = 0.95, kind: str = "confidence") -> Floats:
        """`interval` as an array, for complete rows that are already read, without warnings."""
        estimate, error = self.link_with_error(points)
        if kind == "prediction":
            error = np.hypot(error, self.sigma)
        reach = self.critical_value(level) * error
        band = np.column_stack([estimate, error, estimate - reach, estimate + reach])
        if self.classes:
            band = expit(band)
            band[:, 1] = error * expit(estimate) * expit(-estimate)
        return band

    def interval(self, new: Table, level: float = 0.95, kind: str = "confidence") -> pd.DataFrame:
        """The estimate at each row, its standard error, and a band for the mean or for a new observation.

        A logistic band is built on the logit, so it stays between 0 and 1.
        """
        level = number_between("level", level, 0, 1, ends=False)
        one_of("kind", kind, ("confidence", "prediction"))
        if kind == "prediction" and self.classes:
            raise InputError("kind='prediction' needs a numeric response: a class has no band. Use 'confidence'.")
        band = self._at(self.read(new), lambda points: self.band(points, level, kind))
        return pd.DataFrame(band, columns=_BAND_COLUMNS.view(), index=index_of(new), copy=False)
