"""A place on a chart: dragged there, or set with sliders."""

import math
from typing import Any

import traitlets

from ..base.errors import InputError
from ..charts.chart import Chart
from ..charts.span import Span, snap
from ..compute.columns import as_number
from .date_box import NUMBERS, place_step
from .rules import Rules
from .slider_group import SliderGroup
from .sliders import NumberSlider


class PositionSlider(NumberSlider):
    """One x, in round steps from `low` to `high`. After `attach` it is also a line to drag on a chart."""

    def __init__(self, value: Any, low: float, high: float, description: str = "x", axis: Span = NUMBERS) -> None:
        self.axis, step = axis, place_step(high - low, axis.is_date)
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        start = snap((low + high) / 2, step) if value is None else as_number(description, value)
        super().__init__(start, snap(first * step, step), snap(last * step, step), step, description)

    def attach(self, chart: Chart, click: bool = False) -> None:
        """With `click`, a click on the chart moves it too."""
        rules = Rules(chart, (self.min, self.max), lambda _, x: self.move_to(x), self.move_to if click else None)
        self.observe(lambda change: rules.show([change.new]), "value")
        rules.show([self.value])


class PointPicker(SliderGroup):
    """A point `(x, y)` within two spans: a slider for each and, after `attach`, a handle on a chart."""

    def __init__(self, x: Span, y: Span, value: Any = None, description: str = "") -> None:
        start = (None, None) if value is None else _pair(value)
        self.description = description
        sliders = [
            PositionSlider(own, span.low, span.high, f"{description} {span.label}".strip(), span)
            for own, span in zip(start, (x, y), strict=True)
        ]
        super().__init__(sliders)

    @traitlets.validate("value")
    def _two_numbers(self, proposal: dict[str, Any]) -> tuple[float, ...]:
        return _pair(proposal["value"])

    def move_to(self, x: float, y: float) -> None:
        self.value = self.sliders[0].nearest(x), self.sliders[1].nearest(y)

    def attach(self, chart: Chart, click: bool = False) -> None:
        handles = chart.handles(lambda _, x, y: self.move_to(x, y), marker="diamond")
        if click:
            chart.on_click(self.move_to)
        self.observe(lambda change: handles.show(*change.new), "value")
        handles.show(*self.value)


def _pair(value: Any) -> tuple[float, ...]:
    pair = tuple(as_number("The point", own) for own in value) if hasattr(value, "__len__") else ()
    if len(pair) != 2 or not all(map(math.isfinite, pair)):
        raise InputError(f"{value!r} is not a point. Give two finite numbers, such as (60, 1.5).")
    return pair
