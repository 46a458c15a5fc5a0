"""Build a spline by hand: a slider for each coefficient of the truncated-power basis."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ...base.arrays import Floats, Table
from ...base.errors import InputError
from ...base.limits import column_name, whole_number
from ...base.notation import HTML
from ...base.notes import listed
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.light import Button
from ...charts.markup import Markup, facts, paragraph, table
from ...charts.palette import DATA, FIT, colour_of
from ...charts.span import Span, round_step, snap
from ...charts.steady import keep_in_view
from ...compute.bases.symbols import evaluate_labels, write_label
from ...compute.columns import Column
from ...compute.linear.textbook import write_sum
from ...compute.sample import read_sample
from ...compute.terms.knots import quantile_knots, read_knots, value_range
from ...compute.terms.splines import Spline
from ...controls.coefficients import CoefficientSliders, coefficient_name, read_coefficients
from ...controls.date_box import as_typed
from ...controls.sliders import Switch
from ..dashboard import Dashboard
from ..views.curve_view import data_key, response_span

_MOST_KNOTS = 6


class SplineBuilder(Dashboard):
    """A spline whose `coefficients` you set: the intercept, the powers of `x`, then one for each of the `knots`.

    Without data, x runs between `limits`. With data, the readout scores your curve against `fit`, the least-squares
    one, with any `weights`. `terms` draws each column times its coefficient.

    >>> nl.SplineBuilder(knots=[35, 65], coefficients=[-0.3, 2, -2, -3]).curve([0, 35, 80]).round(6).tolist()
    [-0.3, 69.7, 24.7]
    """

    def __init__(
        self,
        data: Table | None = None,
        x: str = "x",
        y: Any = "y",
        knots: Iterable[Any] | None = None,
        degree: int = 1,
        coefficients: Sequence[float] | None = None,
        terms: bool = False,
        limits: tuple[float, float] = (0, 80),
        large: bool = False,
        visible: Sequence[str] | None = None,
        *,
        weights: Any = None,
    ) -> None:
        self.sample = sample = (
            None if data is None else read_sample(data, [column_name("x", x)], y, "gaussian", weights)
        )
        self._column = column = sample.columns[x] if sample else Column(x, _read_limits(limits))
        self._knots, self._degree = _read_inner_knots(knots, column), whole_number("degree", degree, 1, 3)
        across = Span.of_column(column)
        self._spline = Spline(x, [as_typed(knot, across) for knot in self._knots], degree=self._degree)
        self._labels = [(), *self._spline.textbook_labels(column)]
        self._best = None
        with suppress(InputError):  # The update says why.
            self._best = self._spline.fit_sample(sample) if sample else None
        self._grid = np.union1d(np.linspace(*value_range(x, column.values), 2 if degree == 1 else 70), self._knots)
        self._basis = evaluate_labels(self._labels, {x: self._grid})
        start = self._starting_coefficients(coefficients)
        up = response_span(sample) if sample else Span.around(str(y), np.append(self._basis @ start, 0), 0.3)
        self.chart = Chart(across, up)
        if sample:
            self.chart.cloud(sample.n).show(column.values, sample.y)
        self._rules, self.term_lines = self.chart.paths(1.2, "dotted"), self.chart.paths(1.8, "dashed")
        self.lines = self.chart.paths(3)
        # Each slider can move its own term across the whole chart, and can reach the least-squares value.
        reaches = 2 * max(up.width, abs(up.low), abs(up.high)) / np.abs(self._basis).max(axis=0)
        extras = []
        if self._best:
            reaches = np.fmax(reaches, 1.5 * np.abs(self._best.textbook.estimates))
            extras = [Button(description="Set to least squares")]
            extras[0].on_click(lambda _: self.set_to_least_squares())
        controls = {"coefficients": CoefficientSliders(start, reaches.tolist()), "terms": Switch(terms, "Each term")}
        self.launch(controls, [self.chart], large, extras=extras, visible=visible)

    def curve(self, at: Any) -> Floats:
        """The height of the spline on screen at each value of `at`."""
        columns = evaluate_labels(self._labels, {self._column.name: self._column.encode(at)})
        return columns @ np.array(self.controls["coefficients"].value)

    def set_to_least_squares(self) -> None:
        if self._best is None:
            raise InputError("There are no data to fit. Give SplineBuilder data, x and y.")
        self.controls["coefficients"].value = np.nan_to_num(self._best.textbook.estimates)

    def update(self, coefficients: tuple[float, ...], terms: bool) -> Iterator[str]:
        self.model, self.fit = self._spline, self._best
        if self.sample and not self._best:
            self.use(self._spline, self.sample)
        self._draw(self._basis * coefficients, terms)
        names = [write_label(label, HTML) if label else "" for label in self._labels]
        parts = write_sum(list(zip(coefficients, names, strict=True)), HTML, 5)
        yield paragraph(Markup(HTML.lines(f"f({HTML.name(self._column.name)})", parts)), "equation")
        yield self._piece_table(coefficients)
        if self.fit is not None:
            self.note(*self.fit.notes)
            errors = self.fit.sample.y - self.curve(self._column.values), self.fit.residuals
            own, least = np.sqrt(np.average(np.square(errors), axis=1, weights=self.fit.sample.weights))
            yield facts({"your RMSE": own, "least squares": least}, digits=5)

    def caption(self) -> list[str]:
        return [*super().caption(), f"Coefficients set by hand: {listed(self.values['coefficients'], most=10)}"]

    def _starting_coefficients(self, given: Sequence[float] | None) -> tuple[float, ...]:
        if given is None:
            line = [float(f"{self.sample.y.mean():.2g}"), 0] if self.sample else [0, 1]
            given = line + [0] * (len(self._labels) - 2)
        return read_coefficients(given, len(self._labels))

    def _draw(self, parts: Floats, terms: bool) -> None:
        chart, curve = self.chart, parts.sum(axis=1)
        shown = list(enumerate(parts.T))[1:] if terms else []
        if self.sample is None:
            keep_in_view(chart, np.append(curve, parts if terms else []))
        elif curve.min() < chart.y.low or curve.max() > chart.y.high:
            self.note("Part of your curve is off the chart.")
        self._rules.show(*(Path([knot, knot], [chart.y.low, chart.y.high], DATA) for knot in self._knots))
        self.term_lines.show(*(Path(self._grid, part, colour_of(index)) for index, part in shown))
        self.lines.show(Path(self._grid, curve, FIT))
        keys = [data_key(self.sample)] if self.sample else []
        keys += [Key("your curve", FIT), Key("knot", DATA, "dashed")]
        for index, _ in shown:
            keys.append(
                Key(f"{coefficient_name(index)}·{write_label(self._labels[index])}", colour_of(index), "dashed")
            )
        chart.set_legend(*keys)

    def _piece_table(self, coefficients: tuple[float, ...]) -> Markup:
        """Each knot passed adds its own term, multiplied out, to the polynomial before it."""
        size, label = self._degree + 1, self._column.label
        added = [
            beta * np.poly([knot] * self._degree)[::-1]
            for knot, beta in zip(self._knots, coefficients[size:], strict=True)
        ]
        pieces = np.array([coefficients[:size], *added])
        totals = pieces.cumsum(axis=0)
        totals[np.abs(totals) < 1e-12 * np.abs(pieces).cumsum(axis=0)] = 0
        names = [f"from {label(edge)}" for edge in (self._grid[0], *self._knots)]
        powers = ["slope"] if size == 2 else [Markup(write_label(own, HTML)) for own in self._labels[1:size]]
        rows = [[name, *row] for name, row in zip(names, totals.tolist(), strict=True)]
        return table([self._column.name, "intercept", *powers], rows, "Each piece, multiplied out")


def _read_limits(limits: Any) -> Floats:
    ends = read_knots("limits", limits)
    if len(ends) != 2 or ends[0] == ends[1]:
        raise InputError(f"limits={limits!r} will not do. Give the two ends of the x axis, such as (0, 80).")
    return np.array(ends)


def _read_inner_knots(given: Iterable[Any] | None, column: Column) -> tuple[float, ...]:
    low, high = value_range(column.name, column.numbers())
    if given is None:
        thirds = (snap(knot, round_step(high - low, 50)) for knot in quantile_knots(column.values, 2))
        return tuple(sorted({knot for knot in thirds if low < knot < high}))
    knots = tuple(map(column.position, read_knots("knots", given)))
    if len(set(knots)) < len(knots) or len(knots) > _MOST_KNOTS or not all(low < knot < high for knot in knots):
        raise InputError(
            f"knots={list(knots)!r} will not do. Give up to {_MOST_KNOTS} different values between "
            f"{column.label(low)} and {column.label(high)}, the ends of the data or of `limits`."
        )
    return knots
