"""A slider with a number box, for values that must stay exactly as given."""

import math
from typing import Any

import traitlets
from ipywidgets import FloatText, HBox, IntSlider, Layout, ValueWidget

from ..charts.lifetime import Owner
from ..charts.span import round_step, snap
from ..charts.style import plain_label
from ..compute.columns import as_number
from ..compute.limits import number_between


class ExactSlider(Owner, ValueWidget, HBox):
    """Any finite number. The slider moves from `low` to `high` in at most `steps` round steps; the box takes the rest.

    The browser rounds a `FloatSlider` to its step and sends that back, turning 33.75 into 34 and 51 into 50.99999….
    So this slider counts whole steps, and only follows the value.
    """

    value = traitlets.Any()

    def __init__(self, value: Any, low: float, high: float, description: str, steps: int = 200) -> None:
        self.description, self.step = description, round_step(high - low, steps)
        first, last = math.ceil(low / self.step - 1e-9), math.floor(high / self.step + 1e-9)
        self.min, self.max = snap(first * self.step, self.step), snap(last * self.step, self.step)
        label = plain_label(description)
        layout = Layout(width=f"{11 + 0.5 * len(label):g}em")
        self.slider = IntSlider(max=last - first, description=label, readout=False, layout=layout)
        self.box = FloatText(step=None, tooltip=label, _dom_classes=["nl-number"])
        super().__init__([self.slider, self.box], layout=Layout(flex="none"))
        self._is_showing = False
        self.observe(self._show, "value")
        self.value = self.nearest((low + high) / 2) if value is None else value
        self.slider.observe(self._slid, "value")
        self.box.observe(self._typed, "value")

    @traitlets.validate("value")
    def _finite(self, proposal: dict[str, Any]) -> float:
        return number_between(self.description, as_number(self.description, proposal["value"]), -1e300, 1e300)

    def nearest(self, x: float) -> float:
        """The nearest step within the slider's range."""
        return snap(min(max(x, self.min), self.max), self.step)

    def move_to(self, x: float) -> None:
        self.value = self.nearest(x)

    def _slid(self, change: Any) -> None:
        if not self._is_showing:
            self.move_to(self.min + change.new * self.step)

    def _typed(self, change: Any) -> None:
        if not self._is_showing and abs(change.new) < 1e300:
            self.value = change.new

    def _show(self, _: Any) -> None:
        self._is_showing = True
        self.slider.value = round((self.nearest(self.value) - self.min) / self.step)
        self.box.value = self.value
        self._is_showing = False
