"""Local regression: a weighted polynomial in a moving window."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Points
from ...base.errors import InputError
from ...base.limits import column_name, number_between, whole_number
from ..bands import BandedFit
from ..difference import Difference
from ..model import Model
from ..neighbours.search import Sites
from ..sample import Sample
from ..terms.knots import value_range
from .windows import Windows, tricube


@dataclass(frozen=True, eq=False)
class Window:
    """What a local regression does at one x. `weights` has one entry for each row used."""

    centre: float
    reach: float
    weights: Floats
    estimate: float
    curve_x: Floats
    curve_y: Floats
    """The local polynomial across the window."""


@dataclass(frozen=True, eq=False, repr=False)
class LocalFit(BandedFit):
    model: "LocalRegression"
    sites: Sites

    @cached_property
    def _centre(self) -> float:
        return float(self.sample.y.mean())

    @cached_property
    def _windows(self) -> Windows:
        sums = self.sites.totals(self.sample.y - self._centre)
        return Windows(self.sites.coordinates[:, 0], self.sites.counts.astype(float), sums, self.model.degree)

    def _reach(self, x: Floats) -> Floats:
        return self.sites.reach_on_line(x, self.model.rows_in_window(self.n)) * np.sqrt(max(self.model.span, 1))

    def _smooth(self, x: Floats, with_variance: bool) -> Floats:
        centres, position = np.unique(x, return_inverse=True)
        result = self._windows.smooth(centres, self._reach(centres), with_variance)
        result[0] += self._centre
        return result[:, position]

    @cached_property
    def _training(self) -> Floats:
        return self._smooth(self._windows.x, with_variance=True)[:, self.sites.of_row]

    @cached_property
    def fitted(self) -> Floats:
        return self._training[0].copy()

    @property
    def n_parameters(self) -> float:
        """The trace of the smoother matrix L, R's `trace.hat`."""
        return float(self._training[1].sum())

    @property
    def residual_df(self) -> float:
        """The trace of (I − L)′(I − L)."""
        return self.n - 2 * self.n_parameters + float(self._training[2].sum())

    def mean(self, points: Points) -> Floats:
        return self._smooth(points[self.model.x], with_variance=False)[0]

    def link_with_error(self, points: Points) -> tuple[Floats, Floats]:
        estimate, _, variance = self._smooth(points[self.model.x], with_variance=True)
        return estimate, np.sqrt(variance) * self.sigma

    def window(self, at: float) -> Window:
        """The window at one value of x: its half-width, each row's weight, and the local polynomial."""
        centre = self.read([at])[self.model.x]
        if np.isnan(centre[0]):
            raise InputError(f"at={at!r} is missing. Give a value of {self.model.x!r}.")
        reach, size = self._reach(centre), self.model.degree + 1
        weights = tricube(self.sample.points[self.model.x] - centre, centre, reach)
        # The local polynomial is fixed by its values at degree + 1 places.
        nodes, across = np.linspace(-1, 1, size), np.linspace(-1, 1, 41)
        first, stop = np.searchsorted(self._windows.x, np.concatenate([centre - reach, centre + reach]))
        sites = np.tile(np.arange(max(first - 1, 0), min(stop + 1, len(self.sites))), (size, 1))
        values = self._windows.direct(centre.repeat(size), reach.repeat(size), sites, centre + reach * nodes)[0]
        curve = np.vander(across, size) @ np.linalg.solve(np.vander(nodes, size), values) + self._centre
        estimate = float(self.mean({self.model.x: centre})[0])
        return Window(float(centre[0]), float(reach[0]), weights, estimate, centre + reach * across, curve)

    def derivative(self, x: str, at: Floats, order: int = 1) -> Floats:
        """The slope of the fitted curve, or its second derivative, by central differences."""
        order = whole_number("order", order, 1, 2)

        def differences(points: Points) -> Floats:
            step = self._reach(points[x]) * (1e-5, 1e-3)[order - 1]
            step[step == 0] = np.nan
            offsets = np.nan_to_num(step) * np.array([[-1], [0], [1]])
            below, middle, above = self.mean({x: (points[x] + offsets).ravel()}).reshape(3, -1)
            return (above - below) / (2 * step) if order == 1 else (above - 2 * middle + below) / step**2

        return self._at(self.along(x, at), differences)

    def _difference(self, blank: Difference, points: Points) -> Difference:
        ends = points[self.model.x]
        every_site = np.tile(np.arange(len(self.sites)), (2, 1))
        at_a, at_b = self._windows.kernels(ends, self._reach(ends), every_site)[0]
        error = np.sqrt((at_b - at_a) ** 2 @ self._windows.counts) * self.sigma
        return blank.measured((at_b - at_a) @ self._windows.sums, error, self.critical_value(blank.level))

    def _summary_lines(self) -> list[str]:
        return [
            f"{self.n_parameters:.2f} effective parameters; {self.model.rows_in_window(self.n):,} rows in each window",
            f"Residual standard error {self.sigma:.4g}; R² {self.r_squared:.4f}",
        ]


@dataclass(frozen=True, repr=False)
class LocalRegression(Model[LocalFit]):
    """A polynomial fitted around each x to the nearest `span` of the rows, as R's `loess(surface = "direct")`.

    >>> nl.LocalRegression("age", span=0.5).fit(nl.datasets.wage(), "wage").predict([40]).round(1)
    array([119.1])
    """

    x: str
    span: float = field(default=0.75, metadata={"shown": True})
    degree: int = 2

    def __post_init__(self) -> None:
        self._set(
            x=column_name("x", self.x),
            span=number_between("span", self.span, 0, np.inf, ends=False),
            degree=whole_number("degree", self.degree, 0, 2),
        )

    @property
    def predictors(self) -> tuple[str, ...]:
        return (self.x,)

    def rows_in_window(self, n: int) -> int:
        return min(n, int(n * self.span + 1e-5))

    def _fit(self, sample: Sample) -> LocalFit:
        if sample.classes:
            raise InputError(
                f"LocalRegression needs a numeric response, and {sample.response!r} holds classes. "
                "Use SmoothingSpline or KNN."
            )
        x = sample.columns[self.x].numbers()
        value_range(self.x, x)
        self._require_distinct(x, self.degree + 1)
        # The farthest row of a window has no weight, so a polynomial needs one more than its parameters.
        if (rows := self.rows_in_window(sample.n)) < (needed := self.degree + 2):
            raise InputError(
                f"span={self.span:g} puts {rows} of the {sample.n:,} rows in a window, and degree {self.degree} "
                f"needs {needed}. Raise the span or lower the degree."
            )
        return LocalFit(self, sample, sample.notes, Sites(x[:, None]))
