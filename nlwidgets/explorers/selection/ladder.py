"""A list of models to step through with one slider."""

import math
from collections.abc import Sequence
from dataclasses import fields
from numbers import Real
from typing import Any

from ...base.limits import whole_number
from ...charts.chart import Chart
from ...charts.span import Span
from ...compute.evaluation.validation import read_models
from ...compute.model import Model
from ...controls.sliders import IntegerSlider

_MOST_TICKS = 10
_MOST_TICK_CHARACTERS = 22


class Ladder:
    """The `models`, numbered from 1, with a `slider` to pick one and a `span` to chart them along.

    With `named`, models that differ in one number alone, such as the degree, are charted by that number.
    """

    def __init__(self, models: Any, start: int, named: bool = True) -> None:
        self.models = read_models(models)
        numbers = list(range(1, len(self.models) + 1))
        varied = _varied_setting(self.models) if named else None
        self.setting = varied[0].rpartition("__")[2] if varied else "model"
        self.values: list[Any] = varied[1] if varied else numbers
        description = self.setting.capitalize() if self.values == numbers and self.setting != "df" else "Model"
        self.slider = IntegerSlider(whole_number("selected", start, 1, len(numbers)), 1, len(numbers), description)
        labels = [f"{value:.3g}" for value in self.values]
        crowding = max(len(labels) / _MOST_TICKS, len("".join(labels)) / _MOST_TICK_CHARACTERS)
        ticks = {float(number): labels[number - 1] for number in numbers[:: math.ceil(crowding)]}
        self.span = Span(self.setting, 0.5, len(numbers) + 0.5, ticks)

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for model in self.models for name in model.predictors))

    def place(self, selected: int) -> int:
        """Where the model with this number stands in `models`."""
        return whole_number("selected", selected, 1, len(self.models)) - 1

    def name(self, place: int) -> str:
        """Such as "degree 3"."""
        return f"{self.setting} {self.values[place]:g}"

    def attach(self, chart: Chart) -> None:
        """A click on a chart along `span` selects the nearest model."""

        def select(x: float, _: float) -> None:
            self.slider.value = min(max(round(x), 1), len(self.models))

        chart.on_click(select)


def _settings(model: Model[Any]) -> dict[str, Any]:
    """Those of a scikit-learn estimator count as the model's own."""
    settings = {field.name: getattr(model, field.name) for field in fields(model)}
    if hasattr(estimator := settings.get("estimator", ()), "get_params"):
        inner = {name: value for name, value in estimator.get_params().items() if name != "steps"}
        settings |= {"estimator": estimator} | inner
    return {name: type(value) if hasattr(value, "get_params") else value for name, value in settings.items()}


def _varied_setting(models: Sequence[Model[Any]]) -> tuple[str, list[Any]] | None:
    if len({type(model) for model in models}) > 1:
        return None
    own = list(map(_settings, models))
    settings = {name: [one.get(name) for one in own] for name in {name: None for one in own for name in one}}
    varied = [(name, values) for name, values in settings.items() if len(set(map(repr, values))) > 1]
    if len(varied) == 1 and all(isinstance(value, Real) for value in varied[0][1]):
        return varied[0]
    return None
