"""A row of sliders with one value: a tuple of coefficients."""

from collections.abc import Iterable, Sequence
from typing import Any

import traitlets

from ..base.errors import InputError
from ..base.limits import number_between
from .positions import PositionSlider
from .slider_group import SliderGroup

_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def coefficient_name(index: int) -> str:
    return f"β{index}".translate(_SUBSCRIPT)


def read_coefficients(given: Any, count: int) -> tuple[float, ...]:
    values = list(given) if isinstance(given, Iterable) else [given]
    if len(values) != count:
        raise InputError(f"coefficients={given!r} will not do. Give {count} numbers: the intercept, then one a column.")
    return tuple(number_between("A coefficient", value, -1e100, 1e100) for value in values)


class CoefficientSliders(SliderGroup):
    """β₀, β₁, …, each on a slider that runs about its `reach` to either side of 0."""

    def __init__(self, value: Sequence[float], reaches: Sequence[float]) -> None:
        ends = [max(reach, 1.5 * abs(start)) for start, reach in zip(value, reaches, strict=True)]
        sliders = [PositionSlider(value[i], -end, end, coefficient_name(i)) for i, end in enumerate(ends)]
        super().__init__(sliders, ["nl-whole-line"])

    @traitlets.validate("value")
    def _one_for_each_slider(self, proposal: dict[str, Any]) -> tuple[float, ...]:
        return read_coefficients(proposal["value"], len(self.sliders))
