"""Drag the reference and the knots: the curve of differences or ratios follows, with its band."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ...base.arrays import Floats, Table
from ...base.errors import InputError
from ...base.limits import column_name
from ...base.notes import listed
from ...charts.chart import Chart
from ...charts.layers import Path, histogram
from ...charts.legend import Key
from ...charts.markup import Markup, facts, paragraph, show, table
from ...charts.palette import DATA, FIT, HANDLE, SECOND_FIT
from ...charts.span import Span, round_step
from ...compute.linear.fit import LinearFit
from ...compute.linear.term_tests import term_table
from ...compute.sample import FitOptions, read_sample
from ...compute.terms.simple import Factor, Linear
from ...compute.terms.splines import NaturalSpline
from ...compute.terms.term import Additive
from ...controls.curve_handles import CurveHandles
from ...controls.knot_picker import KnotPicker
from ...controls.positions import PositionSlider
from ...controls.sliders import Switch
from ..dashboard import Dashboard
from ..views.beyond import extrapolation_notes
from ..views.curve_view import GAP_NOTE, curve_paths
from .contrast_view import contrast_label, contrast_rows, ratio_span
from .scaled_view import worth_showing

_HISTOGRAM_HEIGHT = 0.12


class ContrastExplorer(Dashboard):
    """How the response at each `x` compares with that at `reference`, under a natural spline with knots to drag.

    The curve is of differences, or on a logit or a log of ratios. `at` is the value that the readout compares.
    `adjust` is other terms, or a list of columns to enter as lines and factors; `adjusted` switches them on and off.
    `boundary` is the spline's. `contrast` holds the table that is drawn.

    >>> explorer = nl.ContrastExplorer(nl.datasets.wage(), "age", "wage", 30, knots=[40], adjust=["year", "education"])
    >>> explorer.model
    nl.NaturalSpline('age', knots=[40]) + nl.Linear('year') + nl.Factor('education')
    """

    contrast: Any = None

    def __init__(
        self,
        data: Table,
        x: str,
        y: Any,
        reference: Any = None,
        knots: Iterable[Any] | None = None,
        adjust: str | Additive | Sequence[str | Additive] | None = None,
        at: Any = None,
        adjusted: bool = True,
        boundary: Sequence[Any] | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        **options: Unpack[FitOptions],
    ) -> None:
        self.x, given = column_name("x", x), _adjustments(adjust, x)
        names = [name for own in given for name in ([own] if isinstance(own, str) else own.predictors)]
        self.sample = sample = read_sample(data, dict.fromkeys([x, *names]), y, **options)
        if len(sample.classes) > 2:
            raise InputError(f"y has {len(sample.classes)} classes. Give a numeric response, or two classes.")
        self._terms = [
            (Linear if sample.columns[own].labels is None else Factor)(own) if isinstance(own, str) else own
            for own in given
        ]
        self._boundary = NaturalSpline(x, (), boundary=boundary).boundary
        self._adjusted_for = ", ".join(dict.fromkeys(names))
        self._fit_of = lru_cache(4)(lambda model: model.fit_sample(sample))
        column = sample.columns[x]
        self._low, middle, upper, self._high = np.quantile(column.numbers(), [0, 0.5, 0.9, 1]).tolist()
        self.chart = chart = Chart(Span.of_column(column), Span("", 0, 1), "square")
        chart.tick_room = len("0.0001")
        self.histogram, self.guides, self.lines = chart.paths(), chart.paths(1.8, "dashed"), chart.paths()
        picker = KnotPicker(column, knots, on=chart)
        self._counts = _count(column.values)
        sliders = {
            name: PositionSlider(usual if value is None else value, self._low, self._high, label, chart.x)
            for name, label, value, usual in (
                ("reference", "Reference", reference, middle),
                ("at", "Compare", at, upper),
            )
        }
        if at is None:
            sliders["at"].move_to(upper)
        if reference is None:
            sliders["reference"].move_to(middle)
        self._names = chart.labels(HANDLE, offset=(0, -22), apply_clip=False)
        self.ends = CurveHandles(chart, list(sliders.values()))
        switch = {"adjusted": Switch(adjusted, "Adjusted")} if given else {}
        self.launch({**sliders, **switch, "knots": picker}, [chart], large, visible=visible)

    def update(self, reference: float, at: float, knots: tuple[float, ...], adjusted: bool = False) -> Iterator[str]:
        x, alone = self.x, NaturalSpline(self.x, self.controls["knots"].for_model, boundary=self._boundary)
        models = {"adjusted": sum(self._terms, alone), "unadjusted": alone} if self._terms else {"": alone}
        models = models if adjusted else dict(reversed(models.items()))
        self.model, self.contrast = next(iter(models.values())), None
        fits = {name: self._fit_of(model) for name, model in models.items()}
        self.fit = fit = next(iter(fits.values()))
        self.note(*fit.notes, *extrapolation_notes(self.sample.columns[x], reference, at))
        grid = np.union1d(fit.grid(x, self._low, self._high), np.clip([reference], self._low, self._high))
        curves = {name: own.contrast(x, reference, np.append(grid, at)) for name, own in fits.items()}
        self.contrast = next(iter(curves.values())).iloc[:-1]
        self._draw(grid, {name: contrast_rows(curve) for name, curve in curves.items()}, reference, at)
        yield self._comparison({name: curve.iloc[-1] for name, curve in curves.items()}, reference, at)
        yield _tests(fit, x)
        yield facts(fit.figures())
        held = f" Adjusted for {self._adjusted_for}." if adjusted else ""
        yield paragraph(
            f"Drag a ◆ along the curve. The band closes at the reference, which is compared with itself.{held}", "hint"
        )

    def caption(self) -> list[str]:
        reference = self.sample.columns[self.x].label(self.values["reference"])
        return [*super().caption(), f"The reference is {self.x} = {reference}."]

    @property
    def _measure(self) -> str:
        return self.contrast.attrs["ratio"] or "difference"

    def _draw(self, grid: Floats, curves: dict[str, Floats], reference: float, at: float) -> None:
        """The last column of each curve is at `at`."""
        chart, (name, *other), (rows, *other_rows) = self.chart, curves, curves.values()
        self._keep_in_view(np.r_[0, worth_showing([rows[:, :-1]]), *(own[0, :-1] for own in other_rows)])
        self.histogram.show(histogram(*self._counts, chart.y, _HISTOGRAM_HEIGHT))
        level = Path([chart.x.low, chart.x.high], [0, 0], DATA)
        self.guides.show(level, *(Path(grid, own[0, :-1], SECOND_FIT) for own in other_rows))
        self.lines.show(*curve_paths(grid, rows[:, :-1]), Path([at, at], rows[1:, -1], FIT))
        self.ends.show(np.array([0, rows[0, -1]]))
        self._names.show(np.clip(reference, chart.x.low, chart.x.high), 0, ["reference"])
        keys = [Key(name or self._measure, FIT), Key("95% confidence band", FIT, "band")]
        chart.set_legend(*keys, *(Key(own, SECOND_FIT, "dashed") for own in other), Key("rows", DATA, "band"))
        if np.isnan(rows[0]).any():
            self.note(GAP_NOTE)

    def _keep_in_view(self, values: Floats) -> None:
        """The axis holds still until the curve leaves it or shrinks to a sliver, so that a drag shows as movement."""
        chart, needed = self.chart, Span.around("", values, 0)
        if chart.is_fresh or needed.low < chart.y.low or needed.high > chart.y.high or needed.width < chart.y.width / 5:
            attrs = self.contrast.attrs
            span = Span.around(contrast_label(attrs, bool(attrs["ratio"])), values, 0.14)
            chart.set_spans(y=ratio_span(span) if attrs["ratio"] else span)

    def _comparison(self, found: dict[str, pd.Series], reference: float, at: float) -> Markup:
        label, is_ratio = self.sample.columns[self.x].label, bool(self.contrast.attrs["ratio"])
        columns = ["ratio", "ratio_lower", "ratio_upper"] if is_ratio else ["estimate", "lower", "upper"]
        rows = [[name, *row[columns]] for name, row in found.items()]
        outcome = self.contrast.attrs["response"]
        caption = Markup(f"{show(outcome)} at {show(self.x)} = {show(label(at))}, against {show(label(reference))}")
        return table(["", self._measure, "95% from", "to"], rows, caption, lit=0, digits=4)


def _adjustments(adjust: Any, x: str) -> list[str | Additive]:
    given = [] if adjust is None else [adjust] if not pd.api.types.is_list_like(adjust) else list(adjust)
    for own in given:
        if not isinstance(own, str | Additive):
            raise InputError(f"adjust holds {own!r}. Give columns' names, or terms such as nl.Factor('sex').")
        if x in (names := [own] if isinstance(own, str) else own.predictors):
            raise InputError(
                f"adjust uses {listed(names)}, and {x!r} is the curve's own predictor. Leave it out; for an "
                "interaction, draw nl.plot(fit.contrast(…, others=…))."
            )
    return given


def _count(values: Floats) -> tuple[Floats, Floats]:
    """A histogram with bins of a round width, so that rounded values fall evenly into them."""
    least = np.diff(np.unique(values)).min()
    width = max(round_step(np.ptp(values), 40), least)
    return np.histogram(values, np.arange(values.min() - least / 2, values.max() + width, width))


def _tests(fit: LinearFit, x: str) -> Markup:
    tests = term_table(fit).loc[x]
    rows = [
        [name, tests[f"{part}df"], tests[f"{part}p_value"]]
        for name, part in (("any effect", ""), ("not a line", "nonlinear_"))
    ]
    return table([f"Test of {x}", "df", "p-value"], [row for row in rows if np.isfinite(row[2])], digits=3)
