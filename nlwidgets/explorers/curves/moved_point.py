"""Lift or lower one data point, in a copy of the sample."""

from dataclasses import replace

import numpy as np

from ...base.limits import whole_number
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.palette import HANDLE
from ...compute.sample import Sample
from ...controls.positions import PositionSlider
from ...controls.sliders import IntegerSlider


class MovedPoint:
    """The slider `point` counts the points from the left, and `shift` is added to that one's response.

    On the chart a click chooses the nearest point, and its handle sets the shift.
    """

    def __init__(self, chart: Chart, sample: Sample, x: str, point: int | None, shift: float) -> None:
        self._chart, self._sample, self._column = chart, sample, sample.columns[x]
        self._heights = sample.heights
        self._order = np.lexsort((self._heights, self._column.values))
        start = sample.n if point is None else whole_number("point", point, 1, sample.n)
        self.point = IntegerSlider(start, 1, sample.n, "Point, from the left")
        self.shift = PositionSlider(shift, -chart.y.width, chart.y.width, "Move it by")
        self.handles = chart.handles(self._dragged, along="y")

    @property
    def row(self) -> int:
        return int(self._order[whole_number("point", self.point.value, 1, self._sample.n) - 1])

    def sample(self) -> Sample:
        if not self.shift.value:
            return self._sample
        y = self._sample.y.copy()
        y[self.row] += self.shift.value
        return replace(self._sample, y=y)

    def choose_nearest(self, x: float, y: float) -> None:
        # A unit of the chart's width is about twice as long on screen as one of its height.
        across = 2 * (self._column.values - x) / self._chart.x.width
        distances = np.hypot(across, (self._heights - y) / self._chart.y.width)
        self.point.value, self.shift.value = int(distances[self._order].argmin()) + 1, 0

    def show(self) -> Path:
        """Place the handle, and return the line that leads back to where the point was."""
        x, y = self._column.values[self.row], self._heights[self.row]
        self.handles.show(x, np.clip(y + self.shift.value, self._chart.y.low, self._chart.y.high))
        return Path([x, x], [y, y + self.shift.value], HANDLE)

    def describe(self) -> str:
        x, y = self._column.label(self._column.values[self.row]), self._sample.y[self.row]
        place = f"{x:.5g}" if isinstance(x, float) else x
        return (
            f"The point at {self._column.name} = {place} is moved from {y:.4g} to {y + self.shift.value:.4g}, "
            "in this widget only."
        )

    def _dragged(self, _index: int, _x: float, y: float) -> None:
        self.shift.move_to(y - self._heights[self.row])
