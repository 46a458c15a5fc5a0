"""Local regression: a weighted polynomial in a moving window."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Points, frozen
from ...base.errors import InputError
from ...base.limits import column_name, number_between, whole_number
from ..bands import BandedFit
from ..model import Model
from ..neighbours.places import Places
from ..sample import Sample
from ..terms.knots import value_range
from .windows import Windows, tricube

_BLOCK_CELLS = 500_000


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
    places: Places

    @cached_property
    def _centre(self) -> float:
        return float(self.sample.y.mean())

    @cached_property
    def _windows(self) -> Windows:
        masses, sums = (self.places.totals(self._weights * own) for own in (1, self.sample.y - self._centre))
        return Windows(self.places.coordinates[:, 0], masses, sums, self.model.degree)

    @cached_property
    def _weights(self) -> Floats:
        """The rows' weights, in units of their mean."""
        return self.sample.row_weights / self._mean_weight

    @cached_property
    def _mean_weight(self) -> float:
        return 1.0 if self.sample.weights is None else float(self.sample.weights.mean())

    def _errors(self, variances: Floats) -> Floats:
        return np.sqrt(variances / self._mean_weight) * self.sigma

    def _reach(self, x: Floats) -> Floats:
        return self.places.reach_on_line(x, self.model.rows_in_window(self.n)) * np.sqrt(max(self.model.span, 1))

    def _smooth(self, x: Floats, with_variance: bool) -> Floats:
        centres, position = np.unique(x, return_inverse=True)
        result = self._windows.smooth(centres, self._reach(centres), with_variance)
        result[0] += self._centre
        return result[:, position]

    @cached_property
    def _training(self) -> Floats:
        return self._smooth(self._windows.x, with_variance=True)[:, self.places.of_row]

    @cached_property
    def fitted(self) -> Floats:
        return frozen(self._training[0])

    @property
    def leverage(self) -> Floats:
        return self._training[1] * self._weights

    @property
    def n_parameters(self) -> float:
        """The trace of the smoother matrix L, R's `trace.hat`."""
        return float(self._training[1] @ self._weights)

    @property
    def residual_df(self) -> float:
        """The trace of (I − L)′(I − L)."""
        return self.n - 2 * self.n_parameters + float(self._training[2] @ self._weights)

    def mean(self, points: Points) -> Floats:
        return self._smooth(points[self.model.x], with_variance=False)[0]

    def link_with_error(self, points: Points) -> tuple[Floats, Floats]:
        estimate, _, variance = self._smooth(points[self.model.x], with_variance=True)
        return estimate, self._errors(variance)

    def window(self, at: float) -> Window:
        """The window at one value of x: its half-width, each row's weight, and the local polynomial."""
        centre = self.read([at])[self.model.x]
        if np.isnan(centre[0]):
            raise InputError(f"at={at!r} is missing. Give a value of {self.model.x!r}.")
        reach, size = self._reach(centre), self.model.degree + 1
        weights = tricube(self.sample.points[self.model.x] - centre, centre, reach) * self._weights
        # The local polynomial is fixed by its values at degree + 1 places.
        nodes, across = np.linspace(-1, 1, size), np.linspace(-1, 1, 41)
        first, stop = np.searchsorted(self._windows.x, np.concatenate([centre - reach, centre + reach]))
        places = np.tile(np.arange(max(first - 1, 0), min(stop + 1, len(self.places))), (size, 1))
        values = self._windows.direct(centre.repeat(size), reach.repeat(size), places, centre + reach * nodes)[0]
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

    def changes(self, start: Points, ends: Points) -> tuple[Floats, Floats]:
        def kernels(x: Floats) -> Floats:
            return self._windows.kernels(x, self._reach(x), np.tile(np.arange(len(self.places)), (len(x), 1)))[0]

        first, x = kernels(start[self.model.x]), ends[self.model.x]
        gaps = (kernels(block) - first for block in np.array_split(x, len(x) * len(self.places) // _BLOCK_CELLS + 1))
        parts = [(gap @ self._windows.sums, np.square(gap) @ self._windows.masses) for gap in gaps]
        estimate, variance = np.concatenate(parts, axis=1)
        return estimate, self._errors(variance)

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

    takes = ("weights",)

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
        return LocalFit(self, sample, sample.notes, Places(x[:, None]))
