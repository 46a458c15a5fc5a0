"""Handles that ride on a curve."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats
from ..charts.chart import Chart
from .positions import PositionSlider


class CurveHandles:
    """A diamond for each slider. Dragging one sets its slider, and it lands on the curve when let go."""

    def __init__(self, chart: Chart, sliders: Sequence[PositionSlider]) -> None:
        self._chart, self._sliders = chart, sliders
        self.handles = chart.handles(lambda index, x, _: sliders[index].move_to(x), marker="diamond")

    def show(self, heights: Floats) -> None:
        """Where the curve has a gap or leaves the chart, its handle waits at the edge, within reach."""
        across, up = self._chart.x, self._chart.y
        places = np.clip([slider.value for slider in self._sliders], across.low, across.high)
        self.handles.show(places, np.nan_to_num(heights, nan=up.low).clip(up.low, up.high))
