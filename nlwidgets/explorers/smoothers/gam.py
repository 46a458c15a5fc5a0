"""An additive model, one panel for each term's partial effect."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from operator import add
from typing import Any

import numpy as np

from ...base.arrays import Floats, Table
from ...base.limits import MAX_KNOTS, number_between
from ...base.notes import counted
from ...charts.markup import paragraph
from ...charts.span import Span
from ...compute.linear.effects import partial_residuals, smooth_df
from ...compute.linear.fit import LinearFit
from ...compute.terms.term import Additive, Term
from ...controls.sliders import Choice, NumberSlider, Switch
from ..dashboard import Dashboard
from ..views.curve_view import GAP_NOTE, band_name
from ..views.readouts import fit_facts
from .additive_terms import AdditiveTerms, Given
from .effect_panel import Effect, EffectPanel, bulk
from .surface_panel import SurfacePanel

_LARGEST_ON_A_LINK = 8
_KEPT_ROWS = 1_000_000
"""Fits are kept, so that a drag back over the same stops refits nothing, up to about this many rows in all."""


class GamExplorer(Dashboard):
    """A GAM's partial effects, on the scale of the link.

    `x` lists columns, which become smoothing splines or factors as suits them, terms such as `Linear("year")`, or
    surfaces such as `SmoothingSpline("a") * SmoothingSpline("b")`. The smooth curves all get `df`, or with `reml` the
    data choose each one's; giving `df` turns `reml` off. `without` leaves one term out, and `residuals` draws the
    partial residuals. `family`, `weights`, `offset` and `errors` are as for `fit`.

    >>> nl.GamExplorer(nl.datasets.wage(), x=["age", nl.Linear("year"), "education"], y="wage", df=4).model
    nl.SmoothingSpline('age', df=4) + nl.Linear('year') + nl.Factor('education')
    """

    def __init__(
        self,
        data: Table,
        x: Given,
        y: Any,
        df: float | None = None,
        reml: bool | None = None,
        without: str | None = None,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        *,
        residuals: bool = False,
        weights: Any = None,
        offset: str | None = None,
        errors: str = "model",
    ) -> None:
        self._given = given = AdditiveTerms(data, x, y, family=family, weights=weights, offset=offset, errors=errors)
        self.sample = sample = given.sample
        self.panels: dict[str, EffectPanel] = {}
        self.surfaces: dict[str, SurfacePanel] = {}
        for name, term in given.terms.items():
            if isinstance(term, Term):
                self.panels[name] = EffectPanel(term, sample, given.shape)
            else:
                self.surfaces[name] = SurfacePanel(term.predictors, sample, given.shape)
        self._all: dict[str, EffectPanel | SurfacePanel] = {**self.panels, **self.surfaces}
        self._solve = lru_cache(min(max(_KEPT_ROWS // sample.n, 4), 32))(self._fit_and_effects)
        self._height, self._has_points = Span("", 0, 0), False
        start = 4 if df is None else number_between("df", df, 1, MAX_KNOTS)
        optional = {name: name for name in given.terms if len(given.terms) > 1}
        controls: dict[str, Any] = {
            "df": NumberSlider(start, 1, 12, 0.5, "df of a smooth"),
            "reml": Switch(df is None if reml is None else reml, "REML chooses instead"),
            "without": Choice({"(nothing)": None, **optional}, without, "Leave out"),
            "residuals": Switch(residuals, "Partial residuals"),
        }
        controls["df"].observe(self._take_over, "value")
        self.launch(controls, [self._all[name].chart for name in given.terms], large, visible=visible)

    def update(self, df: float, reml: bool, without: str | None, residuals: bool) -> Iterator[str]:
        terms, notes = self._given.with_df(None if reml else df, without)
        self.model = reduce(add, terms)
        self.fit, effects = fit, _ = self._solve(self.model)
        self.note(*notes, *fit.notes)
        label = f"effect on {fit.link_name}" if fit.link_name else "effect"
        curves = {name: effects[name] for name in self.panels if name != without}
        points = {name: partial_residuals(fit, name) for name in curves if residuals}
        self._fit_height(label, list(curves.values()), points)
        for name, panel in self._all.items():
            if name == without:
                panel.chart.clear()
            elif isinstance(panel, SurfacePanel):
                panel.show(effects[name], label)
            else:
                panel.show(effects[name])
                panel.show_points(points.get(name))
            panel.chart.set_legend(title="Left out" if name == without else _title(self._given.terms[name], fit))
        yield fit_facts(fit)
        yield from (self.panels[name].level_table(effect) for name, effect in curves.items())
        yield paragraph(" ".join(self._explanation(fit, residuals)), "hint")

    def caption(self) -> list[str]:
        keys = [key for panel in self.panels.values() if (key := panel.level_key())]
        explanation = [] if self.error else self._explanation(self.fit, self.values["residuals"])
        return [*keys, " ".join(explanation), *super().caption()]

    def _explanation(self, fit: LinearFit, residuals: bool) -> Iterator[str]:
        what = f"{self.sample.response} = {fit.classes[1]}" if fit.classes else self.sample.response
        scale = f"the {fit.link_name} of {what}" if fit.link_name else what
        yield f"Each panel is what one term adds to {scale} with the others held fixed, centred on 0."
        if self.panels:
            yield f"A line has its {band_name(fit)}, and grey bars show where the rows are."
        if self.panels and residuals:
            yield "A point is a row's effect plus its residual."
        if self.surfaces:
            yield "A surface is blank far from the rows, and the df slider leaves it alone."

    def _take_over(self, _: Any) -> None:
        """Moving the slider would otherwise seem to do nothing while REML chooses."""
        self.controls["reml"].value = False

    def _fit_and_effects(self, model: Additive) -> tuple[LinearFit, dict[str, Any]]:
        fit = model.fit_sample(self.sample)
        used = [name for name, term in self._given.terms.items() if term.predictors[0] in model.predictors]
        return fit, {name: self._all[name].effect(fit) for name in used}

    def _fit_height(self, label: str, effects: list[Effect], points: Mapping[str, Floats]) -> None:
        """One axis for all curves, so that they compare by eye. It moves only if they outgrow it."""
        limit = _LARGEST_ON_A_LINK if self.fit.link_name else np.ptp(self.sample.heights)
        if any((np.isnan(effect.rows[0]) & ~np.isnan(effect.grid)).any() for effect in effects):
            self.note(GAP_NOTE)
        estimates = np.concatenate([[0], *(effect.rows[0] for effect in effects)])
        if np.nanmax(np.abs(estimates)) > limit:
            self.note("An effect runs off the chart.")
        needed = Span.around(label, np.append(estimates, bulk(points.values())).clip(-limit, limit), 0)
        is_outgrown = needed.low < self._height.low or needed.high > self._height.high
        if is_outgrown or self.charts[0].is_fresh or bool(points) != self._has_points:
            below, above = (0.18, 0.08) if points else (0.35, 0.2)
            self._height = Span(label, needed.low - below * needed.width, needed.high + above * needed.width)
            self._has_points = bool(points)
            for panel in self.panels.values():
                panel.set_height(self._height)
        off = np.any([(own < self._height.low) | (own > self._height.high) for own in points.values()], axis=0)
        if off.any():
            self.note(f"Off the chart: partial residuals of {counted(off.sum(), 'row')}.")


def _title(term: Additive, fit: LinearFit) -> str:
    if not (df := smooth_df(fit, term.predictors)):
        return type(term).__name__
    kind = "Surface" if len(term.predictors) > 1 else "Cycle" if getattr(term, "period", None) else "Smooth"
    return f"{kind}, {df:.1f} df"
