"""A smooth surface's partial effect in an additive model."""

import numpy as np
from scipy.ndimage import distance_transform_edt

from ...base.arrays import Floats
from ...charts.chart import Chart
from ...charts.contours import ColourBar, show_contours
from ...charts.span import Span
from ...compute.linear.effects import contribution, effect_at_rows
from ...compute.linear.fit import LinearFit
from ...compute.sample import Sample
from ..views.small_axes import with_few_dates

_CELLS = 120
_NEAR = 0.1
"""How far from a row the surface is drawn, as a share of the axes: mgcv's `too.far`."""


class SurfacePanel:
    """A `chart` of contours under the rows. It is blank far from them, where the surface is only a guess."""

    def __init__(self, names: tuple[str, ...], sample: Sample, shape: str) -> None:
        values = [sample.columns[name].numbers() for name in names]
        across, up = (Span.of_column(sample.columns[name]) for name in names)
        self.chart = Chart(with_few_dates(across, shape), up, shape)
        self.regions = self.chart.regions()
        self.chart.cloud(sample.n).show(*values)
        edges = [np.linspace(span.low, span.high, _CELLS + 1) for span in (across, up)]
        is_empty = np.histogram2d(values[0], values[1], edges)[0].T == 0
        self._is_near = distance_transform_edt(is_empty) <= _NEAR * _CELLS
        centres = np.meshgrid(*((own[1:] + own[:-1]) / 2 for own in edges))
        self.points = {name: own[self._is_near] for name, own in zip(names, centres, strict=True)}

    def effect(self, fit: LinearFit) -> Floats:
        """At the `points`, centred on 0 over the rows."""
        found = contribution(fit.bases, fit.solution.coefficients, self.points)
        return found - effect_at_rows(fit, self.points).mean()

    def show(self, effect: Floats, label: str) -> None:
        """The colour bar holds still while it spans the surface. It appears with the next legend."""
        bar, (low, high) = self.chart.colour_bar, np.quantile(effect, [0.02, 0.98]).tolist()
        if bar is None or self.chart.is_fresh or low < self._ends[0] or high > self._ends[1]:
            room = 0.05 * (high - low)
            self._ends: tuple[float, float] = low - room, high + room
            self.chart.colour_bar = bar = ColourBar.over(label, *self._ends)
        cells = np.full(self._is_near.shape, np.nan)
        cells[self._is_near] = effect
        show_contours(self.regions, cells, bar, is_smooth=True)
