"""Drag a knot: the curve, the basis functions, the basis table and the equation move together."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ...base.arrays import Floats, Table
from ...base.limits import MAX_SPLINE_DEGREE, column_name, whole_number
from ...base.notation import HTML
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.markup import Markup, facts, table
from ...charts.palette import colour_of
from ...charts.span import Span, round_step, snap
from ...charts.steady import keep_in_view
from ...compute.bases.symbols import evaluate_labels, write_label
from ...compute.linear.fit import LinearFit
from ...compute.sample import read_sample
from ...compute.terms.splines import NaturalSpline, Spline
from ...controls.knot_picker import KnotPicker
from ...controls.sliders import Choice, DegreeSlider, Switch
from ..dashboard import Dashboard
from ..views.curve_view import CurveView
from ..views.readouts import equation
from ..views.residual_panel import ResidualPanel

_BASES = {"truncated powers": "truncated", "B-splines": "bspline"}
_TABLE_CHARACTERS = 35


class SplineExplorer(Dashboard):
    """A regression spline with knots to drag, by default at the quartiles.

    `natural` makes it a natural cubic spline. `basis` is "truncated" or "bspline", and `scaled` multiplies each
    basis function by its coefficient. `family`, `weights`, `offset` and `errors` are as for `fit`.

    >>> nl.SplineExplorer(nl.datasets.wage(), x="age", y="wage", knots=[25, 40, 60]).fit.n_parameters
    7
    """

    def __init__(
        self,
        data: Table,
        x: str,
        y: Any,
        knots: Iterable[Any] | None = None,
        degree: int = 3,
        natural: bool = False,
        basis: str = "truncated",
        scaled: bool = False,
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
        self.view = CurveView(self.sample, x)
        self.residual_panel = ResidualPanel(self.view, residuals)
        controls: dict[str, Any] = {
            "degree": DegreeSlider(whole_number("degree", degree, 1, MAX_SPLINE_DEGREE), max=5),
            "natural": Switch(natural, "Natural cubic"),
            "basis": Choice(_BASES, basis, "Basis"),
            "scaled": Switch(scaled, "× coefficients"),
            "residuals": self.residual_panel.switch,
            "knots": KnotPicker(self.sample.columns[x], knots, on=self.view.chart),
        }
        span = self.view.chart.x
        self.basis_chart = Chart(Span("", span.low, span.high, span.ticks), Span("", 0, 1), "strip")
        self.basis_lines = self.basis_chart.paths(1.8)
        self._table_x = _table_places(x, self.view.low, self.view.high)
        self.launch(controls, [self.view.chart, self.residual_panel.chart, self.basis_chart], large, visible=visible)

    def update(self, degree: int, natural: bool, basis: str, scaled: bool, **_: Any) -> Iterator[str]:
        x, knots = self.view.x, self.controls["knots"].for_model
        self.controls["degree"].disabled = natural
        fit = self.use(NaturalSpline(x, knots) if natural else Spline(x, knots, degree=degree), self.sample)
        self.view.show(fit)
        self.residual_panel.show(fit)
        self.note(*self.view.notes)
        edges = np.array([self.view.low, *fit.knots, self.view.high])
        segments = 1 if degree == 1 and not natural else max(56 // len(edges), 6)
        grid = np.interp(np.arange((len(edges) - 1) * segments + 1) / segments, np.arange(len(edges)), edges)
        names, columns, coefficients = _basis(fit, basis, np.concatenate([grid, self._table_x]))
        self._draw_basis(grid, columns[: len(grid)], coefficients if scaled else None, basis, fit.link_name)
        yield equation(fit)
        counts = {"parameters, with the intercept": fit.n_parameters, "df, without it": fit.n_parameters - 1}
        yield facts({"knots": len(fit.knots), **counts, **fit.quality()})
        swatch = '<span style="color:{}">▬</span> {}'
        rows = [
            [Markup(swatch.format(colour_of(index), name)), *values]
            for index, (name, values) in enumerate(zip(names, columns[len(grid) :].T.tolist(), strict=True))
        ]
        yield table([f"at {x} =", *map(self.sample.columns[x].label, self._table_x)], rows, "Basis table", digits=4)

    def _draw_basis(self, grid: Floats, columns: Floats, coefficients: Floats | None, basis: str, link: str) -> None:
        title = "Basis functions"
        if coefficients is not None:
            columns, title = (
                columns * coefficients,
                "Basis functions × their coefficients" + (f", on the {link}" if link else ""),
            )
            if self.basis_chart.y.ticks:  # The axis is still that of the unscaled functions.
                self.basis_chart.set_spans(y=Span("", 0, 1))
            keep_in_view(self.basis_chart, columns.ravel())
        else:
            if basis == "truncated":
                columns, title = columns / np.abs(columns).max(axis=0), "Basis functions, each ÷ its largest value"
            span = Span("", -1.08 if columns.min() < -1e-9 else -0.06, 1.08, {0: "0", 1: "1"})
            if span != self.basis_chart.y:
                self.basis_chart.set_spans(y=span)
        self.basis_chart.set_legend(title=title)
        self.basis_lines.show(*(Path(grid, column, colour_of(index)) for index, column in enumerate(columns.T)))


def _table_places(name: str, low: float, high: float) -> Floats:
    """Round values of x for the basis table: as many as fit beside the chart, given the width of their cubes."""
    digits = min(3 * np.log10(max(abs(low), abs(high), 50)), 9)
    count = int(np.clip((_TABLE_CHARACTERS - len(name)) // (digits + 2), 2, 4))
    step = round_step(high - low, 40)
    return np.array([snap(value, step) for value in np.linspace(low, high, 2 * count + 2)[2::2]])


def _basis(fit: LinearFit, kind: str, at: Floats) -> tuple[list[str], Floats, Floats]:
    """The names of the basis functions, their values, and their coefficients."""
    points = {fit.model.predictors[0]: at}
    if kind == "truncated":
        labels = fit.textbook.labels[1:]
        return (
            [write_label(label, HTML) for label in labels],
            evaluate_labels(labels, points),
            fit.textbook.estimates[1:],
        )
    # The fit leaves out the first B-spline for the intercept. All of them add up to 1, which restores it.
    others, (intercept, *rest) = fit.bases[0].columns(points), fit.solution.coefficients
    columns = np.column_stack([1 - others.sum(axis=1), others]).round(12) + 0.0
    return [f"B<sub>{number + 1}</sub>" for number in range(columns.shape[1])], columns, intercept + np.r_[0, rest]
