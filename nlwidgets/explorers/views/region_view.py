"""The shared chart of a fit over two predictors: the data on top of coloured regions."""

import numpy as np

from ...base.arrays import Points
from ...charts.chart import Chart
from ...charts.contours import ColourBar, show_contours
from ...charts.legend import class_keys
from ...charts.span import Span
from ...compute.fit import Fit
from ...compute.outcome import Outcomes, means, winners
from ...compute.sample import Sample
from .curve_view import held_notes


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

    def set_data(self, sample: Sample, x: str, y: str) -> None:
        self.sample, self.x, self.y = sample, x, y
        spans = [Span.of_column(sample.columns[name]) for name in (x, y)]
        self.chart.set_spans(*spans)
        self.cloud.show(sample.columns[x].numbers(), sample.columns[y].numbers(), sample.y if sample.classes else None)
        self.axes = [span.low + span.width * (np.arange(self.cells) + 0.5) / self.cells for span in spans]
        self.keys = class_keys(sample.response, sample.classes)
        self.chart.set_legend(*self.keys)
        self._reach: list[float] = []

    def grid(self, fit: Fit) -> Points:
        """The centre of every cell, row by row from the bottom, with other predictors at their typical values."""
        held = fit.held_values(self.x, self.y)
        self.notes = held_notes(fit, held)
        across, up = (values.ravel() for values in np.meshgrid(*self.axes))
        return {name: np.full(len(up), value) for name, value in held.items()} | {self.x: across, self.y: up}

    def show(self, fit: Fit) -> None:
        """The colour bar spans the first fit, as far as the data reach, and from then on only grows."""
        outcome = fit.outcome(self.grid(fit))
        if not self.sample.classes:
            known, heights = means(outcome)[np.isfinite(means(outcome))], self.sample.heights
            ends = np.quantile(known if len(known) else heights, [0.02, 0.98]).clip(heights.min(), heights.max())
            ends = np.r_[ends, [] if self.chart.is_fresh else self._reach]
            self.set_reach(float(ends.min()), float(ends.max()))
        self.show_outcome(outcome, is_smooth=not fit.is_stepped)

    def set_reach(self, low: float, high: float) -> None:
        """Set the values that the colour bar spans."""
        self._reach = [low, high]
        self.chart.colour_bar = self.bar = ColourBar.over(f"fitted {self.sample.response}", low, high)
        self.chart.set_legend(*self.chart.legend)

    def show_outcome(self, outcome: Outcomes, is_smooth: bool = False) -> None:
        """Draw a `Fit.outcome` at the `grid`. For a number, `set_reach` comes first."""
        self.values = (winners if self.sample.classes else means)(outcome).reshape(self.cells, self.cells)
        if self.sample.classes:
            self.regions.show_classes(self.values)
        else:
            show_contours(self.regions, self.values, self.bar, is_smooth)
        if np.isnan(self.values).any():
            self.notes.append("The chart is blank where the data do not determine the fit.")
