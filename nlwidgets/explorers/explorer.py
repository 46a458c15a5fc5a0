"""Any controls, any model."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ipywidgets import ValueWidget, interactive

from ..base.arrays import Table
from ..base.errors import InputError
from ..base.limits import column_names, one_of
from ..base.notes import listed
from ..charts.span import read_limits
from ..compute.model import Model
from ..compute.neighbours.knn import KNN
from ..compute.sample import Sample, read_sample
from ..controls.knot_picker import KnotPicker
from .dashboard import Dashboard
from .views.curve_view import MOST_CURVES, CurveView
from .views.readouts import equation, fit_facts
from .views.region_view import RegionView

BANDS = {"confidence": "confidence", "prediction": "prediction", "none": None}


def choose_axes(model: Model[Any], sample: Sample, x: Sequence[str] | None) -> tuple[Sequence[str], str | None]:
    """Two predictors for classes, or if two are named; otherwise one. Then a factor to draw a curve for each level."""
    numeric = [name for name in model.predictors if not _is_factor(model, sample, name)]
    x = x or (numeric[:2] if sample.classes else numeric[:1]) or model.predictors[:1]
    if len(x) > 2 or not set(x) <= set(sample.columns):
        raise InputError(f"x={list(x)!r} will not do. Give one or two of the predictors: {listed(model.predictors)}.")
    factors = [name for name in model.predictors if name not in numeric and name != x[0]]
    return x, next((name for name in factors if len(sample.columns[name].levels()) <= MOST_CURVES), None)


def _choose_view(model: Model[Any], sample: Sample, x: Sequence[str] | None) -> CurveView | RegionView:
    x, group = choose_axes(model, sample, x)
    if len(x) == 2:
        return RegionView(sample, x[0], x[1])
    return CurveView(sample, x[0], group, as_levels=x[0] in model.predictors and _is_factor(model, sample, x[0]))


def _is_factor(model: Model[Any], sample: Sample, name: str) -> bool:
    return name in model.factors or sample.columns[name].is_text


class Explorer(Dashboard):
    """Explore the models that `build` makes from the controls' values.

    Each keyword is a control, or one of `interact`'s short forms such as `(1, 10)` or `["a", "b"]`. A
    `KnotPicker` appears on the chart. `x` names the predictor to draw along, or two for regions. `visible`,
    `weights`, `offset` and `errors` are as for any explorer, and `ylim` fixes the y axis, unless `build` has an
    argument of that name.

    >>> def spline(degree, knots):
    ...     return nl.Spline("age", degree=degree, knots=knots)
    >>> wage = nl.datasets.wage()
    >>> nl.Explorer(spline, wage, y="wage", degree=nl.DegreeSlider(2), knots=nl.KnotPicker(wage["age"], [40])).code
    "nl.Spline('age', knots=[40], degree=2)"
    """

    def __init__(
        self,
        build: Callable[..., Model[Any]],
        data: Table,
        y: Any,
        x: str | Sequence[str] | None = None,
        family: str | None = None,
        band: str | None = "confidence",
        large: bool = False,
        **controls: Any,
    ) -> None:
        one_of("band", band, BANDS.values())
        options = _take_options(build, controls)
        visible = options.pop("visible", None)
        self._ylim = read_limits("ylim", options.pop("ylim", None))
        self._build, self._band = build, band
        self._read = lambda names: read_sample(data, names, y, family, **options)
        self._x = () if x is None else column_names("x", x)
        self.borrowed = [control for control in controls.values() if isinstance(control, ValueWidget)]
        controls = {name: _as_control(name, control) for name, control in controls.items()}
        self._named_pickers = {name: control for name, control in controls.items() if isinstance(control, KnotPicker)}
        self._pickers = list(self._named_pickers.values())
        try:
            first = self._model_from({name: control.value for name, control in controls.items()})
        except Exception:
            # The widget will explain the failure, provided that there is something to draw in the meantime.
            if not (names := self._x or [picker.name for picker in self._pickers[:1] if picker.name in data]):
                raise
            first = KNN(names)
        self._sample = self._read(dict.fromkeys((*first.predictors, *self._x)))
        self.view = _choose_view(first, self._sample, self._x)
        if self._ylim:
            self._redraw_data(first, self._sample)
        for picker in self._pickers:
            if picker.name in (self.view.x, "x") or picker.name not in self._sample.columns:
                picker.attach(self.view.chart)
        self.launch(controls, [self.view.chart], large, visible=visible)

    def update(self, /, **values: Any) -> Iterator[str]:
        self.model = model = self._model_from(values)
        if set(names := dict.fromkeys((*model.predictors, *self._x))) != set(self._sample.predictors):
            sample = self._read(names)
            self._redraw_data(model, sample)
            self._sample = sample
        fit = self.use(model, self._sample)
        if isinstance(self.view, CurveView):
            self.view.show(fit, self._band)
        else:
            self.view.show(fit)
        self.note(*self.view.notes)
        yield equation(fit)
        yield fit_facts(fit)

    def close(self) -> None:
        for picker in getattr(self, "_pickers", ()) if hasattr(self, "view") else ():
            picker.detach(self.view.chart)
        super().close()

    def _model_from(self, values: dict[str, Any]) -> Model[Any]:
        values = values | {name: picker.for_model for name, picker in self._named_pickers.items()}
        if not isinstance(model := self._build(**values), Model):
            raise InputError(f"The function returned {model!r}. Return an unfitted model, such as nl.Linear('x').")
        return model

    def _redraw_data(self, model: Model[Any], sample: Sample) -> None:
        """The controls have changed the predictors: keep the axes that are still in use, and replace the rest."""
        view = self.view
        on_axes = [view.x] if isinstance(view, CurveView) else [view.x, view.y]
        spare = sorted(
            (name for name in sample.predictors if name not in on_axes),
            key=lambda name: _is_factor(model, sample, name),
        )
        if sum(name not in sample.columns for name in on_axes) > len(spare):
            raise InputError(f"This chart needs two predictors, and {model.label} has one. Name the axes with x=[…].")
        axes = [name if name in sample.columns else spare.pop(0) for name in on_axes]
        label = axes[1] if isinstance(view, RegionView) else view.chart.y.label
        y_span = self._ylim and replace(self._ylim, label=label)
        if isinstance(view, RegionView):
            view.set_data(sample, axes[0], axes[1], y_span=y_span)
        else:
            view.set_data(sample, axes[0], axes[0] in model.factors, y_span=y_span)


def _take_options(build: Any, controls: dict[str, Any]) -> dict[str, Any]:
    """Remove and return the keywords that are not controls, and check that `build` takes the rest."""
    if not callable(build):
        raise InputError(
            f"Explorer needs a function that returns a model, and got {build!r}. To draw a fit, use plot()."
        )
    signature = inspect.signature(build)
    options: dict[str, Any] = {
        name: controls.pop(name)
        for name in ("visible", "ylim", "weights", "offset", "errors")
        if name in controls and name not in signature.parameters and not isinstance(controls[name], ValueWidget)
    }
    try:
        signature.bind(**controls)
    except TypeError as error:
        raise InputError(
            f"The controls ({listed(controls) or 'none'}) do not match the function's arguments: {error}."
        ) from None
    return options


def _as_control(name: str, given: Any) -> ValueWidget:
    control = given if isinstance(given, ValueWidget) else interactive.widget_from_abbrev(given)
    if not isinstance(control, ValueWidget):
        raise InputError(
            f"{name}={given!r} is not a control. Give a widget, a range such as (1, 10), or a list of options."
        )
    if not getattr(control, "description", None):
        control.description = name
    return control
