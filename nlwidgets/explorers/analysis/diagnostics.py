"""Check a fit: pick a row in any panel, see it in all, leave it out and watch the curve."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ...base.arrays import Integers, Table
from ...base.errors import InputError
from ...base.limits import column_name, one_of
from ...base.notes import counted, listed
from ...charts.legend import Key
from ...charts.markup import Markup, facts, paragraph, table
from ...charts.palette import FIT, HANDLE, SECOND_FIT, TRUTH
from ...charts.span import Span
from ...compute.fit import Fit
from ...compute.model import Model
from ...compute.sample import FitOptions, Sample, read_sample
from ...controls.sliders import Choice
from ..dashboard import Dashboard
from ..views.curve_view import GAP_NOTE, held_notes
from . import panels
from .row_checks import RowChecks
from .rows import LeftOut, RowPicker
from .scaled_view import ScaledView

_LISTED = 3


class DiagnosticsExplorer(Dashboard):
    """Residuals, spread, QQ and leverage beside the fit; for two classes, binned residuals and calibration.

    Give a fit, or a model with `data`, `y` and the options of `fit`. `row` is the picked row and `left_out` those to
    fit without, by their labels in the data. `fit` is the fit without them, and `full_fit` that with all.

    >>> explorer = nl.DiagnosticsExplorer(nl.Polynomial("horsepower").fit(nl.datasets.auto(), "mpg"), left_out=[115])
    >>> explorer.full_fit.n, explorer.fit.n
    (392, 391)
    """

    def __init__(
        self,
        fit: Fit | Model[Any],
        data: Table | None = None,
        y: Any = None,
        x: str | None = None,
        row: Any = None,
        left_out: Any = (),
        order: str | None = None,
        against: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        **options: Unpack[FitOptions],
    ) -> None:
        self.full_fit = fit = _fit_of(fit, data, y, options)
        sample, names = fit.sample, fit.model.predictors
        self._full = RowChecks.of(fit)
        self._checks_without = lru_cache(2)(self._refit)
        has_leverage = bool(np.isfinite(self._full.leverage).any())
        orders = ["influence", "residual", "leverage"] if has_leverage else ["residual"]
        one_of("order", order := order or orders[0], orders)
        x = min(names, key=fit.is_factor) if x is None else fit.predictor(column_name("x", x))
        self.view = ScaledView(sample, x, shape="half", title="Fit", as_levels=fit.is_factor(x))
        self._ghost = self.view.chart.paths(2, "dashed")
        self.marks = panels.Marks(self.view.chart, self._pick)
        self.panels = [kind(title, shape, fit.n, self._pick) for kind, title, shape in _layout(fit, has_leverage)]
        labels = _labels(sample)
        picker = RowPicker(labels, labels[self._full.ranked(order)[0]] if row is None else row)
        against = against or ("x" if fit.classes else "fitted")
        one_of("against", against, ("fitted", "x"))
        controls: dict[str, Any] = {
            "order": Choice(orders, order, "Order by"),
            "row": picker,
            "left_out": LeftOut(picker, left_out),
            **({"x": Choice(names, x, "x")} if names[1:] else {}),
            "against": Choice({"fitted values": "fitted", "x" if names[1:] else x: "x"}, against, "Residuals against"),
        }
        controls["order"].observe(lambda _: self._pick_first(), "value")
        self._ranked = self._full, np.arange(fit.n)
        self._framed_at: dict[str, float] | None = None
        self._drawn: tuple[Any, ...] = (None, None, None)
        charts = [self.view.chart, *(panel.chart for panel in self.panels)]
        self.launch(controls, charts, large, "Click a point in any panel.", visible=visible)
        self.add_class("nl-paired")

    def update(self, row: Any, order: str, left_out: tuple[Any, ...], against: str, x: str = "") -> Iterator[str]:
        picker, out = self.controls["row"], self.controls["left_out"].index
        self.model, (drawn, self._drawn) = self.full_fit.model, (self._drawn, (None, None, None))
        kept = np.delete(np.arange(self.full_fit.n), out)
        checks = self._checks_without(tuple(out))
        self.fit, x = checks.fit, x or self.view.x
        if self.view.chart.is_fresh or (x, against, left_out) != drawn:
            self._draw_panels(checks, kept, x, against)
        picker.order, self._ranked = kept[checks.ranked(order)], (checks, kept)
        self._draw_fit(picker.index, bool(left_out))
        for marks in (self.marks, *(panel.marks for panel in self.panels)):
            marks.show(picker.index, out)
        self._drawn = x, against, left_out
        self.note(*self.fit.notes)
        if np.isnan(checks.pearson).all():
            self.note("The fit passes through every row, so its residuals say nothing.")
        if self.full_fit.sample.index is not None and not self.full_fit.sample.index.is_unique:
            self.note("The data's labels repeat, so rows go by their positions, from 0.")
        yield self._row_facts(picker.index, left_out)
        yield self._ranking(checks, kept, order)
        yield self._with_and_without(left_out) if left_out else facts(self.fit.quality())
        yield paragraph(" ".join([*filter(None, (panel.hint for panel in self.panels)), *self._held]), "hint")

    def caption(self) -> list[str]:
        left_out = self.values["left_out"]
        marked = f"The ring is row {self.values['row']}." + (f" Left out: {listed(left_out)}." if left_out else "")
        return [*super().caption(), *([] if self.error else [marked, *self._held])]

    def _pick(self, places: Integers) -> None:
        """Of rows on one spot, the most influential."""
        self.controls["row"].index = places[np.nan_to_num(self._full.influence[places]).argmax()]

    def _pick_first(self) -> None:
        """A new order starts from its top."""
        checks, kept = self._ranked
        self.controls["row"].index = kept[checks.ranked(self.values["order"])[0]]

    def _refit(self, out: tuple[int, ...]) -> RowChecks:
        if not out:
            return self._full
        sample = self.full_fit.sample
        rest = replace(sample.take(np.delete(np.arange(sample.n), out)), notes=sample.notes)
        if len(np.unique(rest.y)) < 2:
            raise InputError(f"Without those rows {sample.response!r} does not vary. Put one back.")
        return RowChecks.of(self.full_fit.model.fit_sample(rest))

    def _draw_panels(self, checks: RowChecks, kept: Integers, x: str, against: str) -> None:
        """A row that is left out keeps the spot that it had in the full fit."""
        full, view = self.full_fit, self.view
        view.set_data(full.sample, x, full.is_factor(x))
        self._framed_at = None
        if against == "x":
            place = full.sample.points[x] if view.x_levels is None else full.sample.columns[x].positions(view.x_levels)
            before, after, span = place, place[kept], view.chart.x
        else:
            before, after = full.fitted, checks.fit.fitted
            span = Span.around("fitted value", np.r_[before, after])
        for panel in self.panels:
            old = np.array(panel.spots(self._full, before))
            new = old if checks is self._full else np.array(panel.spots(checks, after))
            panel.chart.set_spans(*panel.spans(np.hstack([old, new]), span))
            panel.draw(checks, after, new)
            panel.marks.spots = old.copy()
            panel.marks.spots[:, kept] = new

    def _draw_fit(self, place: int, has_left_out: bool) -> None:
        """At the picked row's own values of the other predictors, so that its distance is its residual."""
        full, view = self.full_fit, self.view
        held = {name: full.sample.points[name][place] for name in full.model.predictors if name != view.x}
        self._held = held_notes(full, held)
        held = full.held_values(view.x) | held
        grid, rows = view.curve(self.fit, held, "confidence")
        if held != self._framed_at:
            view.frame([view.curve(full, held, "confidence")[1], rows * [[1], [np.nan], [np.nan]]])
            self.marks.spots, self._framed_at = np.array(view.spots), held
        view.lines.show(*view.paths(grid, rows, FIT))
        if (np.isnan(rows[0]) & ~np.isnan(grid)).any():
            self.note(GAP_NOTE)
        self._ghost.show(*(view.paths(*view.curve(full, held, None), SECOND_FIT) if has_left_out else ()))
        keys = [Key("all rows", SECOND_FIT, "dashed"), Key("left out", TRUTH, "cross")]
        view.chart.set_legend(*(keys if has_left_out else [Key(f"row {self.values['row']}", HANDLE, "ring")]))

    def _row_facts(self, place: int, left_out: tuple[Any, ...]) -> Markup:
        sample, x = self.full_fit.sample, self.view.x
        observed = sample.classes[int(sample.y[place])] if sample.classes else sample.y[place]
        point = {name: values[place : place + 1] for name, values in sample.points.items()}
        values = {"Row": str(self.values["row"]), x: sample.columns[x].label(point[x][0]), sample.response: observed}
        values["fitted"] = self.fit.mean(point)[0]
        if left_out:
            values["with all rows"] = self.full_fit.fitted[place]
        return facts(values)

    def _ranking(self, checks: RowChecks, kept: Integers, order: str) -> Markup:
        """The first few rows in `order`, and the picked one unless it is left out."""
        picker = self.controls["row"]
        places = [place for place in dict.fromkeys([*picker.order[:_LISTED], picker.index]) if place in kept]
        columns = {"residual": checks.pearson, "leverage": checks.leverage, "Cook's": checks.influence}
        columns = {name: values for name, values in columns.items() if np.isfinite(values).any()}
        rows = [
            [str(picker.label(place)), *(float(values[np.searchsorted(kept, place)]) for values in columns.values())]
            for place in places
        ]
        lit = places.index(picker.index) if picker.index in places else None
        return table(["row", *columns], rows, f"Greatest {order}", lit, digits=3)

    def _with_and_without(self, left_out: tuple[Any, ...]) -> Markup:
        before, after = self.full_fit.quality(), self.fit.quality()
        rows = [["all rows", *before.values()], [f"without {counted(len(left_out), 'row')}", *after.values()]]
        return table(
            ["", *before],
            rows,
            f"Left out: {', '.join(map(str, left_out[:8]))}{', …' if left_out[8:] else ''}",
            digits=4,
        )


def _fit_of(given: Any, data: Table | None, y: Any, options: FitOptions) -> Fit:
    for name in options:
        one_of("An argument", name, FitOptions.__annotations__)
    if isinstance(given, Model) and data is not None and y is not None:
        given = given.fit_sample(read_sample(data, given.predictors, y, **options))
    elif not isinstance(given, Fit) or data is not None or y is not None or options:
        raise InputError("Give DiagnosticsExplorer a fit alone, or an unfitted model followed by the data and y.")
    if len(given.classes) > 2:
        raise InputError(f"There are {len(given.classes)} classes, so no residuals. See nl.confusion_matrix(fit).")
    return given


def _labels(sample: Sample) -> pd.Index:
    index = sample.index
    return pd.Index(sample.rows) if index is None or not index.is_unique else index[sample.rows].to_flat_index()


def _layout(fit: Fit, has_leverage: bool) -> list[tuple[type[panels.Panel], str, str]]:
    """Each panel's kind, title and shape. The first stands beside the fit."""
    first: tuple[type[panels.Panel], str] = panels.Residuals, "Standardised residuals"
    rest: list[tuple[type[panels.Panel], str]] = [
        (panels.Spread, "Spread: √|residual|"),
        (panels.Quantiles, "Normal QQ"),
    ]
    if fit.classes:
        first, rest = (panels.Calibration, "Calibration"), [(panels.BinnedResiduals, "Binned residuals")]
    if has_leverage:
        rest.append((panels.Leverage, "Leverage"))
    return [(*first, "half"), *((*own, "third" if len(rest) == 3 else "half") for own in rest)]
