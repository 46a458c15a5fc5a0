"""A strip of residuals beneath a curve."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.palette import FIT, ORANGE
from ...charts.span import Span
from ...charts.style import set_class
from ...compute.fit import Fit
from ...controls.sliders import Switch
from .curve_view import CurveView

_SLICES = 10


class ResidualPanel:
    """A `chart` on the x axis of `view`, and the `switch` that shows it.

    Where the weights or the family make the spread vary, each residual is divided by its own.
    """

    def __init__(self, view: CurveView, is_on: bool) -> None:
        self._view, sample = view, view.sample
        self._is_scaled = not sample.classes and (sample.weights is not None or not sample.family.is_least_squares)
        title = "Pearson residuals" if self._is_scaled else "Residuals: observed − fitted"
        self.chart = Chart(Span("", 0, 1), Span("", -1, 1), "strip", title)
        self.cloud, self.lines = self.chart.cloud(sample.n, keep=False), self.chart.paths(2)
        self.chart.set_legend(Key(f"mean in {_SLICES} slices", ORANGE))
        self.switch = Switch(is_on, "Residuals")
        self.switch.observe(self._reveal, "value")
        self._reveal()
        self._drawn: Any = None

    def show(self, fit: Fit) -> None:
        if self.chart.is_fresh:
            self._drawn = None
        across = replace(self._view.chart.x, label="")
        if not self.switch.value or (self._drawn == (fit, across) and self.lines.shown):
            return
        x, residuals = self._view.spots[0], fit.residuals
        if self._is_scaled:
            residuals = residuals * np.sqrt(fit.sample.row_weights / np.fmax(fit.family.variance(fit.fitted), 1e-300))
        x, residuals = x[known := np.isfinite(residuals)], residuals[known]
        # The axis only grows, so that a better fit looks better. Its floor keeps rounding from looking like noise.
        floor = 1e-3 * (1 if self._is_scaled else float(np.ptp(fit.sample.y)) or 1)
        reach, largest = floor if self._drawn is None else self.chart.y.high, float(np.abs(residuals).max(initial=0))
        reach = 1.1 * largest if largest > reach else reach
        if (spans := (across, Span("", -reach, reach))) != (self.chart.x, self.chart.y):
            self.chart.set_spans(*spans)
        self.cloud.show(x, residuals)
        slices = np.digitize(x, np.linspace(self._view.spots[0].min(), self._view.spots[0].max(), _SLICES + 1)[1:-1])
        counts = np.bincount(slices)
        centres, means = (np.bincount(slices, values)[counts > 0] / counts[counts > 0] for values in (x, residuals))
        self.lines.show(Path([across.low, across.high], [0, 0], FIT), Path(centres, means, ORANGE))
        self._drawn = fit, across

    def _reveal(self, _: Any = None) -> None:
        set_class(self.chart, "nl-hidden", not self.switch.value)
