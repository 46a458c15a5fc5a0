"""Local regression: the moving window, its weights and its own small fit."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...base.arrays import Table
from ...charts.chart import Chart
from ...charts.layers import Path, shaded
from ...charts.legend import Key
from ...charts.markup import facts
from ...charts.palette import HANDLE, ORANGE, SECOND_FIT
from ...charts.span import Span
from ...compute.local.regression import LocalRegression, Window
from ...compute.local.windows import tricube
from ...controls.positions import PositionSlider
from ...controls.sliders import DegreeSlider, NumberSlider
from ..dashboard import Dashboard
from ..views.curve_view import CurveView
from ..views.numeric_axes import read_numeric
from ..views.readouts import fit_facts
from ..views.residual_panel import ResidualPanel

_MOST_LIT_ROWS = 500


class LocalExplorer(Dashboard):
    """Local regression, with the window around `at` to drag. `window` holds its weights and its polynomial.

    The rows' own `weights` multiply the window's.

    >>> explorer = nl.LocalExplorer(nl.datasets.auto(), x="horsepower", y="mpg", at=100, span=0.4)
    >>> explorer.window.reach
    16.0
    """

    def __init__(
        self,
        data: Table,
        x: str,
        y: Any,
        at: Any = None,
        span: float = 0.4,
        degree: int = 1,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        *,
        residuals: bool = False,
        weights: Any = None,
    ) -> None:
        LocalRegression(x, span, degree)  # Refuses bad starting values by name.
        self.sample = read_numeric(data, [x], y, family, weights=weights)
        self.view = CurveView(self.sample, x)
        chart, across = self.view.chart, self.view.chart.x
        self.lit = chart.dots(ORANGE, size=44)
        self.local = chart.paths(3)
        self.estimate = chart.dots(HANDLE, "diamond", 130)
        self.weight_chart = Chart(
            Span("", across.low, across.high, across.ticks), Span("weight", -0.05, 1.1, {0: "0", 1: "1"}), "strip"
        )
        self.weights = self.weight_chart.paths(2)
        own = "" if weights is None else ", times its own"
        self.weight_chart.set_legend(Key(f"the weight of a row at each x{own}", ORANGE, "band"))
        self.residual_panel = ResidualPanel(self.view, residuals)
        controls: dict[str, Any] = {
            "at": PositionSlider(at, across.low, across.high, "Window at", across),
            "span": NumberSlider(span, 0.05, 1, 0.05, "Span"),
            "degree": DegreeSlider(degree, 0, 2, "Local degree"),
            "residuals": self.residual_panel.switch,
        }
        controls["at"].attach(chart, click=True)
        self._curve_facts = ""
        self.launch(
            controls,
            [chart, self.weight_chart, self.residual_panel.chart],
            large,
            "Drag the handle, or click, to move the window.",
            visible=visible,
        )

    def update(self, at: float, span: float, degree: int, **_: Any) -> Iterator[str]:
        earlier, column = self.fit, self.sample.columns[self.view.x]
        fit = self.use(LocalRegression(self.view.x, span, degree), self.sample)
        if fit is not earlier:
            keys = [Key("window", ORANGE, "band"), Key("local fit", SECOND_FIT), Key("estimate", HANDLE, "diamond")]
            lit = [Key("weighted rows", ORANGE, "circle")] if self._is_lit else []
            self.view.show(fit, None, keys=[*lit, *keys])
            self._curve_facts = fit_facts(fit)
        self.residual_panel.show(fit)
        self.note(*self.view.notes)
        self.window = window = fit.window(at)
        self._draw_window(window)
        if np.isnan(window.estimate):
            self.note("Too few distinct values have any weight here to determine the local fit. Raise the span.")
        elif not self.view.low <= at <= self.view.high:
            self.note("The window's centre is beyond the data, so this estimate is an extrapolation.")
        yield facts(
            {
                f"estimate at {self.view.x} = {column.label(at)}:": window.estimate,
                "half-width, in days" if column.is_date else "half-width": window.reach,
                "rows with weight": np.count_nonzero(window.weights),
            }
        )
        yield self._curve_facts

    @property
    def _is_lit(self) -> bool:
        return self.sample.n <= _MOST_LIT_ROWS

    def _draw_window(self, window: Window) -> None:
        left, right = window.curve_x[[0, -1]]
        self.local.show(
            shaded(left, right, self.view.chart.y, ORANGE, 0.1), Path(window.curve_x, window.curve_y, SECOND_FIT)
        )
        self.estimate.show(window.centre, window.estimate)
        if self._is_lit:
            inside = window.weights > 0
            x, y = self.view.spots
            self.lit.show(x[inside], y[inside], None, window.weights[inside] / max(window.weights.max(), 1))
        weights = tricube(window.curve_x - window.centre, np.array([window.centre]), np.array([window.reach]))
        outline = np.r_[left, window.curve_x, right], np.r_[0, weights, 0]
        self.weights.show(Path(*outline, ORANGE, fill=0.35, outline=ORANGE))
