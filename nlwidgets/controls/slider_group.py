"""Several sliders with one value."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import traitlets
from ipywidgets import ValueWidget

from ..charts.lifetime import Owner
from ..charts.light import HBox
from .sliders import NumberSlider


class SliderGroup(Owner, ValueWidget, HBox):
    """`value` is a tuple with an entry for each of the `sliders`. Setting it is one change, not one for each."""

    value = traitlets.Any()

    def __init__(self, sliders: Sequence[NumberSlider], classes: Sequence[str] = ()) -> None:
        self.sliders = list(sliders)
        super().__init__(self.sliders, _dom_classes=["nl-row", *classes])
        self.value = tuple(slider.value for slider in sliders)
        self.observe(self._show, "value")
        for index, slider in enumerate(sliders):
            slider.observe(partial(self._slid, index), "value")

    def _slid(self, index: int, change: Any) -> None:
        self.value = (*self.value[:index], change.new, *self.value[index + 1 :])

    def _show(self, _: Any) -> None:
        for slider, value in zip(self.sliders, self.value, strict=True):
            slider.value = value
