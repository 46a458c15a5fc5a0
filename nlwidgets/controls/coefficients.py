"""A row of sliders with one value: a tuple of coefficients."""

from collections.abc import Iterable, Sequence
from typing import Any

import traitlets
from ipywidgets import ValueWidget

from ..base.errors import InputError
from ..base.limits import number_between
from ..charts.lifetime import Owner
from ..charts.light import HBox
from .positions import PositionSlider

_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def coefficient_name(index: int) -> str:
    return f"β{index}".translate(_SUBSCRIPT)


def read_coefficients(given: Any, count: int) -> tuple[float, ...]:
    values = list(given) if isinstance(given, Iterable) else [given]
    if len(values) != count:
        raise InputError(f"coefficients={given!r} will not do. Give {count} numbers: the intercept, then one a column.")
    return tuple(number_between("A coefficient", value, -1e100, 1e100) for value in values)


class CoefficientSliders(Owner, ValueWidget, HBox):
    """β₀, β₁, …, each on a slider that runs about its `reach` to either side of 0."""

    value = traitlets.Any()

    def __init__(self, value: Sequence[float], reaches: Sequence[float]) -> None:
        ends = [max(reach, 1.5 * abs(start)) for start, reach in zip(value, reaches, strict=True)]
        self.sliders = [PositionSlider(value[i], -end, end, coefficient_name(i)) for i, end in enumerate(ends)]
        super().__init__(self.sliders, _dom_classes=["nl-row", "nl-whole-line"])
        self._is_showing = False
        self.value = value
        self.observe(self._show, "value")
        for slider in self.sliders:
            slider.observe(self._read_sliders, "value")

    @traitlets.validate("value")
    def _one_for_each_slider(self, proposal: dict[str, Any]) -> tuple[float, ...]:
        return read_coefficients(proposal["value"], len(self.sliders))

    def _read_sliders(self, _: Any) -> None:
        if not self._is_showing:
            self.value = tuple(slider.value for slider in self.sliders)

    def _show(self, _: Any) -> None:
        self._is_showing = True
        for slider, value in zip(self.sliders, self.value, strict=True):
            slider.value = value
        self._is_showing = False
