"""The shared chart of a fit over two predictors: the data on top of coloured regions."""

from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...base.arrays import Floats, Points
from ...charts.chart import Chart
from ...charts.contours import ColourBar, show_contours
from ...charts.layers import Dots
from ...charts.legend import class_keys
from ...charts.span import Span
from ...compute.fit import Fit
from ...compute.outcome import Outcomes, means, winners
from ...compute.sample import Sample
from .curve_view import held_notes, with_held


class RegionView:
    """A `chart` of two predictors. Classes get their colour; a number is drawn as contours, under a colour bar."""

    def __init__(
        self, sample: Sample, x: str, y: str, shape: str = "square", title: str = "", cells: int = 160
    ) -> None:
        self.chart = Chart(Span(x, 0, 1), Span(y, 0, 1), shape, title)
        self.regions = self.chart.regions()
        self.cloud = self.chart.cloud(sample.n, len(sample.classes))
        self.cells = cells
        self.notes: list[str] = []
        self.set_data(sample, x, y)

    def set_data(self, sample: Sample, x: str, y: str, x_span: Span | None = None, y_span: Span | None = None) -> None:
        """Draw the points, on axes that fit them unless given."""
        self.sample, self.x, self.y = sample, x, y
        spans = x_span or Span.of_column(sample.columns[x]), y_span or Span.of_column(sample.columns[y])
        self.chart.set_spans(*spans)
        self.cloud.show(sample.columns[x].numbers(), sample.columns[y].numbers(), sample.y if sample.classes else None)
        self.axes = [span.low + span.width * (np.arange(self.cells) + 0.5) / self.cells for span in spans]
        self.keys = class_keys(sample.response, sample.classes)
        self.chart.set_legend(*self.keys)
        self._reach: list[float] = []
        self._outcomes: WeakKeyDictionary[Fit, tuple[dict[str, float], Outcomes]] = WeakKeyDictionary()

    def rings(self, **style: Any) -> Dots:
        """A layer beneath the data, so that a crowd of rings hides no point."""
        rings, figure = self.chart.dots(**style), self.chart.figure
        figure.marks = [self.regions.mark, rings.mark, *(mark for mark in figure.marks[1:] if mark is not rings.mark)]
        return rings

    def grid(self, fit: Fit, others: Mapping[str, float] | None = None) -> Points:
        """The centre of every cell, row by row from the bottom. Other predictors are typical, or at `others`."""
        given = {name: value for name, value in (others or {}).items() if name not in (self.x, self.y)}
        self._held = held = fit.held_values(self.x, self.y, *given) | given
        self.notes = held_notes(fit, held)
        across, up = (values.ravel() for values in np.meshgrid(*self.axes))
        return with_held({self.x: across, self.y: up}, held)

    def show(self, fit: Fit, others: Mapping[str, float] | None = None) -> None:
        """The colour bar spans the first fit, as far as the data reach, and from then on only grows."""
        points = self.grid(fit, others)
        if fit not in self._outcomes or self._outcomes[fit][0] != self._held:
            self._outcomes[fit] = self._held, fit.outcome(points)
        _, outcome = self._outcomes[fit]
        if not self.sample.classes:
            known, heights = means(outcome)[np.isfinite(means(outcome))], self.sample.heights
            ends = np.quantile(known if len(known) else heights, [0.02, 0.98]).clip(heights.min(), heights.max())
            ends = np.r_[ends, [] if self.chart.is_fresh else self._reach]
            self._reach = [float(ends.min()), float(ends.max())]
        self.show_outcome(outcome, self._reach, is_smooth=not fit.is_stepped)

    def show_outcome(self, outcome: Outcomes, reach: Sequence[float], is_smooth: bool = False) -> None:
        """Draw a `Fit.outcome` at the `grid`. A number's colour bar spans `reach`, low then high."""
        if self.sample.classes:
            self.values = winners(outcome).reshape(self.cells, self.cells)
            self.regions.show_classes(self.values)
        else:
            self.show_values(means(outcome), f"fitted {self.sample.response}", reach[0], reach[1], is_smooth)
        if np.isnan(self.values).any():
            self.notes.append("The chart is blank where the data do not determine the fit.")

    def show_values(self, values: Floats, label: str, low: float, high: float, is_smooth: bool = True) -> None:
        """Draw any number at the `grid` as contours, blank at NaN, under a colour bar from `low` to `high`."""
        self.values = values.reshape(self.cells, self.cells)
        self.chart.colour_bar = bar = ColourBar.over(label, low, high)
        self.chart.set_legend(*self.chart.legend)
        show_contours(self.regions, self.values, bar, is_smooth)
