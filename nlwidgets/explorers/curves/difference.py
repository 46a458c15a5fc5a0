"""Drag a and b along a fit: the secant, f(b) − f(a) term by term, and the quotient closing on the slope."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...base.arrays import Floats, Table
from ...base.errors import InputError
from ...base.limits import column_name
from ...base.notes import listed
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.light import Button
from ...charts.markup import Markup, facts, table
from ...charts.palette import HANDLE, SECOND_FIT, TRUTH
from ...charts.span import Span
from ...compute.difference import Difference
from ...compute.fit import Fit
from ...compute.model import Model
from ...compute.sample import read_sample
from ...compute.terms.simple import Polynomial
from ...controls.curve_handles import CurveHandles
from ...controls.positions import PositionSlider
from ...controls.sliders import Switch
from ..dashboard import Dashboard
from ..views.beyond import extrapolation_notes
from ..views.curve_view import CurveView
from ..views.readouts import equation
from ..views.residual_panel import ResidualPanel


class DifferenceExplorer(Dashboard):
    """The change in a fit as `x` goes from `a` to `b`, by default its quartiles.

    `model` is any model that uses `x`; by default a quadratic. Other predictors stand at their median or commonest
    level. `zoom` fits the y axis to the curve. After each move `difference`, `quotient` and `slope` hold what is on
    screen. `family`, `weights`, `offset` and `errors` are as for `fit`.

    >>> explorer = nl.DifferenceExplorer({"x": [0, 1, 2, 3], "y": [0, 1, 4, 9]}, x="x", y="y", a=1, b=3)
    >>> round(explorer.difference.estimate, 6), round(explorer.quotient, 6), round(explorer.slope, 6)
    (8.0, 4.0, 2.0)
    """

    def __init__(
        self,
        data: Table,
        x: str,
        y: Any,
        model: Model[Any] | None = None,
        a: Any = None,
        b: Any = None,
        zoom: bool = False,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        *,
        residuals: bool = False,
        weights: Any = None,
        offset: str | None = None,
        errors: str = "model",
    ) -> None:
        self._given = _checked(Polynomial(x, 2) if model is None else model, column_name("x", x))
        self.sample = read_sample(data, self._given.predictors, y, family, weights, offset, errors)
        lower, upper = np.quantile(self.sample.columns[x].numbers(), [0.25, 0.75]).tolist()
        self.view = view = CurveView(self.sample, x)
        sliders = {
            "a": PositionSlider(lower if a is None else a, view.low, view.high, "a", view.chart.x),
            "b": PositionSlider(upper if b is None else b, view.low, view.high, "b", view.chart.x),
        }
        self.residual_panel = ResidualPanel(view, residuals)
        controls = {**sliders, "zoom": Switch(zoom, "Zoom to the curve"), "residuals": self.residual_panel.switch}
        self.lines = view.chart.paths(2)
        self._names = view.chart.labels(HANDLE, offset=(0, -22))
        self.ends = CurveHandles(view.chart, list(sliders.values()))
        self.strip = Chart(replace(view.chart.x, label=""), Span("", 0, 1), "strip", "Difference quotient")
        self.strip_lines, self.strip_dot = self.strip.paths(2), self.strip.dots(SECOND_FIT, size=90)
        self.strip.set_legend(
            Key("for every b", SECOND_FIT), Key("this b", SECOND_FIT, "circle"), Key("slope at a", TRUTH)
        )
        halve = Button(description="Halve the gap", tooltip="Move b halfway to a")
        halve.on_click(lambda _: self.halve_the_gap())
        self._drawn: Any = None
        charts = [view.chart, self.residual_panel.chart, self.strip]
        self.launch(controls, charts, large, "Drag a ◆ along the curve.", [halve], visible=visible)

    def halve_the_gap(self) -> None:
        a, b = self.controls["a"], self.controls["b"]
        middle = (a.value + b.value) / 2
        if abs(middle - a.value) > 1e-7 * self.view.chart.x.width:  # Any closer, the quotient is rounding error.
            b.value = middle

    def update(self, a: float, b: float, zoom: bool, **_: Any) -> Iterator[str]:
        fit, x = self.use(self._given, self.sample), self.view.x
        self.difference = fit.difference(x, a, b)
        if (fit, zoom) != self._drawn:
            self._draw_fit(fit, zoom)
        self.note(*self.view.notes, *extrapolation_notes(self.sample.columns[x], a, b))
        self.residual_panel.show(fit)
        heights = fit.mean(fit.along(x, [a, b]))
        self.quotient = float(heights[1] - heights[0]) / (b - a) if a != b else np.nan
        self.slope = self._slope(fit, a, float(heights[0]))
        if a == b:
            self.note("a and b are equal, so the quotient is 0 / 0. The slope is its limit as b comes close to a.")
        self._draw_ends(a, b, heights)
        yield equation(fit)
        yield _term_table(self.difference)
        yield _interval(self.difference)
        if fit.link_name:
            with np.errstate(over="ignore"):  # Under separation a ratio is vast.
                ratio = {fit.family.link.ratio: np.exp(self.difference.estimate)}
            drawn = "probability" if fit.classes else "mean"
            yield facts({**ratio, f"change in the {drawn}, which the charts show": heights[1] - heights[0]})
        yield facts({"b − a": b - a, "difference quotient": self.quotient, "slope at a": self.slope})

    def caption(self) -> list[str]:
        return super().caption() + ([] if self.error else repr(replace(self.difference, terms=None)).splitlines())

    def _slope(self, fit: Fit, a: float, height: float) -> float:
        before, slope = fit.slope(self.view.x, [a - 1e-8 * self.view.chart.x.width, a]).tolist()
        if np.isnan(slope) and not np.isnan(height):
            self.note(f"{type(fit.model).__name__} has no formula for its slope, so only the quotient is given.")
        elif a in fit.jumps(self.view.x) or abs(slope - before) > 1e-4 * self.strip.y.width:
            self.note("a is on a knot. The slope given is that of the piece on its right.")
        return float(slope)

    def _draw_fit(self, fit: Fit, zoom: bool) -> None:
        self.view.show(fit, keys=[Key("secant", SECOND_FIT), Key("tangent at a", TRUTH)])
        grid, curve = self.view.grid, self.view.curves[0][0]
        self.view.set_data(
            self.sample, self.view.x, y_span=Span.around(self.view.chart.y.label, curve, 0.3) if zoom else None
        )
        # No quotient is steeper than the steepest stretch of the curve, so this axis serves every a and b.
        slopes = np.diff(curve) / np.diff(grid)
        overall = Span.around("", curve, 0).width / (self.view.high - self.view.low)
        usual = np.nanquantile(np.append(slopes, 0), [0.1, 0.9] if fit.is_stepped else [0, 1])
        reach = 1 if np.ptp(usual) > overall else 4
        self.strip.set_spans(y=Span.around("", np.append(usual, [-reach * overall, reach * overall]), 0.1))
        self._drawn = fit, zoom

    def _draw_ends(self, a: float, b: float, heights: Floats) -> None:
        across = np.array([self.view.chart.x.low, self.view.chart.x.high])
        near = a + np.array([-0.2, 0.2]) * self.view.chart.x.width
        self.lines.show(
            Path([a, b, b], heights[[0, 0, 1]], SECOND_FIT, 0.45),
            Path(near, heights[0] + self.slope * (near - a), TRUTH),
            Path([a, b], heights, SECOND_FIT),
        )
        self.ends.show(heights)
        is_close = abs(b - a) < 0.03 * self.view.chart.x.width
        if is_close:
            self._names.show(a, heights[0], ["a, b" if a <= b else "b, a"])
        else:
            self._names.show([a, b], heights, ["a", "b"])
        grid, curve = self.view.grid, self.view.curves[0][0]
        apart = ~(np.abs(grid - a) < 1e-6 * self.view.chart.x.width)
        quotients = (curve[apart] - heights[0]) / (grid[apart] - a)
        self.strip_lines.show(Path(across, [self.slope] * 2, TRUTH), Path(grid[apart], quotients, SECOND_FIT))
        self.strip_dot.show(b, self.quotient)


def _checked(model: Any, x: str) -> Model[Any]:
    if not isinstance(model, Model):
        raise InputError(
            f"model={model!r} will not do. Give an unfitted model, such as nl.Polynomial({x!r}, degree=4)."
        )
    if x not in model.predictors or x in model.factors:
        raise InputError(f"x={x!r} is not a numeric predictor of the model, which uses {listed(model.predictors)}.")
    return model


def _term_table(difference: Difference) -> Markup:
    if difference.terms is None or not 0 < len(difference.terms) <= 20:
        return Markup()
    terms = difference.terms[["coefficient", "change", "contribution"]] + 0.0
    rows = [*terms.itertuples(name=None), ("sum", "", "", difference.estimate)]
    return table(["", "β", "change", "β × change"], rows, "Column by column", lit=len(terms))


def _interval(difference: Difference) -> Markup:
    name = "f(b) − f(a)" if difference.scale == "response" else f"f(b) − f(a), in the {difference.scale}"
    values: dict[str, object] = {name: difference.estimate}
    if not np.isnan(difference.std_error):
        interval = f"{difference.lower:.4g} to {difference.upper:.4g}".replace("-", "−")
        values |= {"standard error": difference.std_error, "95% interval": interval}
    return facts(values)
