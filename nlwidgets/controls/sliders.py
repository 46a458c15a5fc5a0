"""Sliders, choices and switches. Each can be worked from the keyboard; a slider's number can be typed over."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets
from traitlets import TraitError, validate

from ..charts.lifetime import Owner
from ..charts.style import plain_label
from ..compute.limits import MAX_DEGREE, MAX_NEIGHBOURS, number_between, one_of, whole_number


class _Stretching(Owner):
    """A value set from code widens the slider's range, where ipywidgets would change the value in silence."""

    min: Any
    max: Any

    def _stretch_to(self, value: Any) -> Any:
        if not math.isfinite(value):
            raise TraitError(f"A slider cannot show {value}. Give a finite number.")
        self.min, self.max = min(self.min, value), max(self.max, value)
        return value


class IntegerSlider(_Stretching, ipywidgets.IntSlider):
    """A whole number from `min` to `max`."""

    _value_metadata = {"echo_update": False}  # noqa: RUF012

    def __init__(self, value: int, min: int, max: int, description: str = "", **traits: Any) -> None:
        value = whole_number(description or "value", value, -(2**53), 2**53)
        low, _, high = sorted((min, value, max))
        super().__init__(value=value, min=low, max=high, description=plain_label(description), **traits)

    @validate("value")
    def _validate_value(self, proposal: dict[str, Any]) -> int:
        return self._stretch_to(proposal["value"])


class NumberSlider(_Stretching, ipywidgets.FloatSlider):
    """A number from `min` to `max`, in steps of `step`."""

    _value_metadata = {"echo_update": False}  # noqa: RUF012

    def __init__(self, value: float, min: float, max: float, step: float, description: str = "", **traits: Any) -> None:
        value = number_between(description or "value", value, -1e300, 1e300)
        low, _, high = sorted((min, value, max))
        traits = {"description": plain_label(description), "readout_format": ".8~g", **traits}
        super().__init__(value=value, min=low, max=high, step=step, **traits)

    @validate("value")
    def _validate_value(self, proposal: dict[str, Any]) -> float:
        return self._stretch_to(proposal["value"])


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


class Choice(Owner, ipywidgets.Dropdown):
    """One of several options: a list of values, or a mapping from label to value."""

    def __init__(self, options: Sequence[Any] | Mapping[str, Any], value: Any, description: str, **traits: Any) -> None:
        pairs = list(options.items()) if isinstance(options, Mapping) else [(str(option), option) for option in options]
        one_of(description.lower(), value, [option for _, option in pairs])
        super().__init__(options=pairs, description=plain_label(description), **traits)
        self.value = value


class Switch(Owner, ipywidgets.Checkbox):
    """On or off."""

    def __init__(self, value: bool, description: str, **traits: Any) -> None:
        one_of(description.lower(), value, (False, True))
        super().__init__(value=bool(value), description=plain_label(description), indent=False, **traits)
