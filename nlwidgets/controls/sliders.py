"""Sliders, choices and switches. Each can be worked from the keyboard; a slider's number can be typed over."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import ipywidgets
import traitlets

from ..base.limits import MAX_DEGREE, MAX_NEIGHBOURS, number_between, one_of, whole_number
from ..charts.lifetime import Owner
from ..charts.light import HBox, Light
from ..charts.style import plain_label
from ..compute.columns import as_number
from .date_box import NUMBERS, place_box


class IntegerSlider(Owner, Light, ipywidgets.IntSlider):
    """A whole number from `min` to `max`. A value set from code widens the range, and is never changed to fit."""

    min: Any
    max: Any
    _value_metadata = {"echo_update": False}  # noqa: RUF012

    def __init__(self, value: int, min: int, max: int, description: str = "", **traits: Any) -> None:
        value = whole_number(description or "value", value, -(2**53), 2**53)
        low, _, high = sorted((min, value, max))
        super().__init__(value=value, min=low, max=high, description=plain_label(description), **traits)

    @traitlets.validate("value")
    def _validate_value(self, proposal: dict[str, Any]) -> int:
        self.min, self.max = min(self.min, proposal["value"]), max(self.max, proposal["value"])
        return proposal["value"]


class NumberSlider(Owner, ipywidgets.ValueWidget, HBox):
    """Any finite number: a slider from `min` to `max` in steps of `step`, and a box for values off those steps.

    The browser rounds ipywidgets' own `FloatSlider` to its step and sends that back, turning 33.75 into 34 and 51
    into 50.99999…. So this slider counts whole steps, and only follows the value.
    """

    value = traitlets.Any()
    description = traitlets.Unicode()
    axis = NUMBERS

    def __init__(self, value: Any, min: float, max: float, step: float, description: str = "") -> None:
        self.min, self.max = float(min), number_between("max", max, min, math.inf)
        self.step = number_between("step", step, 0, math.inf, ends=False)
        self.slider = IntegerSlider(0, 0, int((max - min) / step + 1e-6), readout=False)
        self.box = place_box(self.axis)
        super().__init__([self.slider, self.box], _dom_classes=["nl-pair"])
        self.observe(self._show, ["value", "description"])
        self.value, self.description = value, description
        self.slider.observe(self._slid, "value")
        self.box.observe(self._typed, "value")

    @traitlets.validate("value")
    def _finite(self, proposal: dict[str, Any]) -> float:
        name = self.description or "value"
        return number_between(name, self.axis.position(as_number(name, proposal["value"])), -1e300, 1e300)

    def nearest(self, x: float) -> float:
        """The nearest step within the slider's range."""
        return self._at_stop(self._stop_of(x))

    def move_to(self, x: float) -> None:
        self.value = self.nearest(x)

    def _stop_of(self, x: float) -> int:
        return min(max(round((x - self.min) / self.step), 0), self.slider.max)

    def _at_stop(self, stop: int) -> float:
        return float(Decimal(repr(self.min)) + stop * Decimal(f"{self.step:.12g}"))

    def _slid(self, change: Any) -> None:
        if change.new != self._stop_of(self.value):  # Otherwise it is only following the value.
            self.value = self._at_stop(change.new)

    def _typed(self, change: Any) -> None:
        if abs(change.new) < 1e300:
            self.value = change.new

    def _show(self, _: Any) -> None:
        self.slider.value, self.box.value = self._stop_of(self.value), self.value
        self.slider.description = self.box.tooltip = plain_label(self.description)


class DegreeSlider(IntegerSlider):
    """The degree of a polynomial or a spline.

    >>> nl.DegreeSlider(3).value
    3
    """

    def __init__(self, value: int = 3, min: int = 1, max: int = 10, description: str = "Degree", **traits: Any) -> None:
        super().__init__(whole_number("degree", value, 0, MAX_DEGREE), min, max, description, **traits)


class KSlider(IntegerSlider):
    """The number of neighbours."""

    def __init__(self, value: int = 5, min: int = 1, max: int = 30, description: str = "K", **traits: Any) -> None:
        super().__init__(whole_number("k", value, 1, MAX_NEIGHBOURS), min, max, description, **traits)


class Choice(Owner, Light, ipywidgets.Dropdown):
    """One of several options: a list of values, or a mapping from label to value."""

    def __init__(self, options: Sequence[Any] | Mapping[str, Any], value: Any, description: str, **traits: Any) -> None:
        pairs = list(options.items()) if isinstance(options, Mapping) else [(str(option), option) for option in options]
        one_of(description.lower(), value, [option for _, option in pairs])
        index = [option for _, option in pairs].index(value)
        super().__init__(options=pairs, index=index, description=plain_label(description), **traits)

    @traitlets.observe("value")
    def _propagate_value(self, change: Any) -> None:
        """ipywidgets takes None to mean no choice, even where it is an option."""
        self.index = self._options_values.index(change.new) if change.new in self._options_values else None


class Switch(Owner, Light, ipywidgets.Checkbox):
    """On or off."""

    def __init__(self, value: bool, description: str, **traits: Any) -> None:
        one_of(description.lower(), value, (False, True))
        super().__init__(value=bool(value), description=plain_label(description), indent=False, **traits)
