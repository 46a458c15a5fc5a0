"""From separate cubics to a natural spline, one kind of constraint at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...base.arrays import Floats, Table
from ...base.limits import column_name
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.markup import Markup, facts, paragraph, table
from ...charts.palette import FIT, HANDLE
from ...charts.span import Span
from ...charts.steady import keep_in_view, shorten_ticks
from ...compute.linear.fit import LinearFit
from ...compute.sample import read_sample
from ...compute.terms.knots import quantile_knots
from ...compute.terms.splines import NaturalSpline, PiecewisePolynomial, Spline
from ...compute.terms.term import Term
from ...controls.knot_picker import KnotPicker
from ...controls.stages import StageSlider
from ..dashboard import Dashboard
from ..views.beyond import BEYOND_KEY, shade_beyond
from ..views.curve_view import CurveView
from ..views.residual_panel import ResidualPanel
from ..views.small_axes import with_few_dates

STAGES = {
    "broken": "nothing has to join at a knot",
    "continuous": "f joins at each knot",
    "smooth": "f and f′ join at each knot",
    "spline": "f, f′ and f″ join at each knot",
    "natural": "f, f′ and f″ join, and f″ is 0 at both ends of the data",
}
_DERIVATIVES = ("f′", "f″", "f‴")


class ContinuityExplorer(Dashboard):
    """Cubic pieces between `knots`, by default one at the median, with their three derivatives beneath.

    `continuity` is "broken", "continuous", "smooth" (equal slopes), "spline" (equal curvatures) or "natural".
    `family`, `weights`, `offset` and `errors` are as for `fit`.

    >>> nl.ContinuityExplorer(nl.datasets.wage(), x="age", y="wage", knots=[50], continuity="smooth").fit.n_parameters
    6
    """

    def __init__(
        self,
        data: Table,
        x: str,
        y: Any,
        knots: Iterable[Any] | None = None,
        continuity: str = "broken",
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        *,
        residuals: bool = False,
        weights: Any = None,
        offset: str | None = None,
        errors: str = "model",
    ) -> None:
        self.sample = read_sample(data, [column_name("x", x)], y, family, weights, offset, errors)
        column = self.sample.columns[x]
        slider = StageSlider(list(STAGES), continuity, "Continuity")
        self.view = CurveView(self.sample, x)
        # The room beyond the data is where a natural spline differs from the others.
        self.view.set_data(self.sample, x, x_span=Span.of_column(column, 0.1))
        start = quantile_knots(column.numbers(), 1) if knots is None else knots
        picker = KnotPicker(column, start, max_knots=6, on=self.view.chart)
        across = with_few_dates(replace(self.view.chart.x, label=""), "third")
        self.panels = [Chart(across, Span("", 0, 1e-300), "third", title) for title in _DERIVATIVES]
        self.panel_lines = [panel.paths(2) for panel in self.panels]
        self.residual_panel = ResidualPanel(self.view, residuals)
        controls = {"continuity": slider, "residuals": self.residual_panel.switch, "knots": picker}
        self.launch(controls, [self.view.chart, self.residual_panel.chart, *self.panels], large, visible=visible)

    def update(self, continuity: str, **_: Any) -> Iterator[str]:
        view = self.view
        fit = self.use(_model(view.x, self.controls["knots"].for_model, continuity), self.sample)
        view.show(fit, extra=shade_beyond(view.chart, self.sample.columns[view.x]), keys=[BEYOND_KEY])
        self.note(*view.notes)
        self.residual_panel.show(fit)
        grid = self._grid(fit)
        curves = np.array([fit.derivative(view.x, grid, order) for order in range(4)])
        for panel, lines, curve, title in zip(self.panels, self.panel_lines, curves[1:], _DERIVATIVES, strict=True):
            keep_in_view(panel, curve)
            if panel.y.ticks is None:
                shorten_ticks(panel, title)
            rules = [Path([knot, knot], [panel.y.low, panel.y.high], HANDLE, 0.3) for knot in fit.knots]
            lines.show(*rules, Path(grid, curve, FIT))
        yield paragraph(f"{continuity.capitalize()}: {STAGES[continuity]}.")
        per_day = " per day" if view.chart.x.is_date else ""
        scale = f"f is the {fit.link_name} of the fit. " if fit.link_name else ""
        yield paragraph(f"{scale}f′ is the slope{per_day}, and f″ the curvature.", "hint")
        yield _parameter_table(len(fit.knots), continuity)
        yield self._jump_table(fit, grid, curves)
        yield facts({"parameters, with the intercept": fit.n_parameters, **fit.quality()})

    def _grid(self, fit: LinearFit) -> Floats:
        """Each piece from its knot to just short of the next, then a NaN to break the line."""
        x = self.sample.columns[self.view.x].values
        edges = np.unique([self.view.low, x.min(), *fit.knots, x.max(), self.view.high])
        pieces = [np.linspace(left, np.nextafter(right, left), 14) for left, right in pairwise(edges)]
        return np.concatenate([np.append(piece, np.nan) for piece in pieces])

    def _jump_table(self, fit: LinearFit, grid: Floats, curves: Floats) -> Markup:
        size, width = np.nanmax(np.abs(curves[0]), initial=0), self.view.chart.x.width
        rounding = 1e-9 * np.fmax(np.fmax.reduce(np.abs(curves), axis=1), size / width ** np.arange(4))
        rows = []
        for knot in fit.knots:
            start = np.flatnonzero(grid == knot)[0]
            jumps = curves[:, start] - curves[:, start - 2]
            jumps[np.abs(jumps) <= rounding] = 0
            rows.append([self.sample.columns[self.view.x].label(knot), *jumps.tolist()])
        return table(["knot", "f", "f′", "f″", "f‴"], rows, "Jump at each knot", digits=3) if rows else Markup()


def _model(x: str, knots: tuple[float, ...], stage: str) -> Term:
    if stage == "natural":
        return NaturalSpline(x, knots)
    if stage == "spline":
        return Spline(x, knots)
    return PiecewisePolynomial(x, knots, continuity={"broken": None, "continuous": 0, "smooth": 1}[stage])


def _parameter_table(knots: int, stage: str) -> Markup:
    free = 4 * (knots + 1)
    # Straight tails join smoothly only if f″ is 0 at both ends of the data: two more constraints on these pieces.
    constraints = [0, knots, 2 * knots, 3 * knots, 3 * knots + 2]
    rows = [[name, count, free - count] for name, count in zip(STAGES, constraints, strict=True)]
    caption = f"{knots + 1} × 4 = {free} coefficients, less the constraints"
    return table(["", "constraints", "parameters"], rows, caption, lit=list(STAGES).index(stage))
