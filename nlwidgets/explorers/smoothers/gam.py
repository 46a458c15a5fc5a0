"""An additive model, one panel for each predictor's partial effect."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from operator import add
from typing import Any

import numpy as np
import pandas as pd

from ...base.arrays import Table
from ...base.errors import InputError
from ...base.limits import MAX_KNOTS, column_names, number_between
from ...charts.markup import paragraph
from ...charts.span import Span
from ...compute.columns import Column
from ...compute.linear.fit import LinearFit
from ...compute.sample import read_sample
from ...compute.terms.simple import Factor, Linear
from ...compute.terms.smoothing_spline import SmoothingSpline
from ...compute.terms.term import Additive, Sum, Term
from ...controls.sliders import Choice, NumberSlider, Switch
from ..dashboard import Dashboard
from ..views.curve_view import GAP_NOTE
from ..views.readouts import fit_facts
from .effect_panel import EffectPanel

_MOST_PANELS = 12
_FEWEST_FOR_A_CURVE = 5
_LARGEST_LOGIT = 8


class GamExplorer(Dashboard):
    """A GAM's partial effects, on the logit for classes.

    `x` lists columns, which become smoothing splines or factors as suits them, or terms such as `Linear("year")`.
    The smooths all get `df`, or with `reml` the data choose each one's; giving `df` turns `reml` off.
    `without` leaves one predictor out.

    >>> nl.GamExplorer(nl.datasets.wage(), x=["age", nl.Linear("year"), "education"], y="wage", df=4).model
    nl.SmoothingSpline('age', df=4) + nl.Linear('year') + nl.Factor('education')
    """

    def __init__(
        self,
        data: Table,
        x: str | Additive | Sequence[str | Term],
        y: Any,
        df: float | None = None,
        reml: bool | None = None,
        without: str | None = None,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
    ) -> None:
        given = x.terms if isinstance(x, Sum) else x if isinstance(x, Sequence) and not isinstance(x, str) else [x]
        if len(given) > _MOST_PANELS or not all(isinstance(own, str | Term) for own in given):
            raise InputError(
                f"x={x!r} will not do. Give up to {_MOST_PANELS} column names or terms of one predictor each. "
                "For an interaction use Explorer."
            )
        names = column_names("x", [own.x if isinstance(own, Term) else own for own in given])
        self.sample = read_sample(data, names, y, family)
        columns = self.sample.columns
        self.terms = [own if isinstance(own, Term) else _term_for(columns[str(own)]) for own in given]
        self._distinct = {name: len(column.levels()) for name, column in columns.items()}
        shape = {1: "wide", 2: "half", 4: "half"}.get(len(names), "third")
        self.panels = {t.x: EffectPanel(columns[t.x], t.is_factor or columns[t.x].is_text, shape) for t in self.terms}
        self._solve = lru_cache(8)(self._fit_and_effects)
        self._height: Span | None = None
        controls: dict[str, Any] = {
            "df": NumberSlider(
                4 if df is None else number_between("df", df, 1, MAX_KNOTS), 1, 12, 0.5, "df of a smooth"
            ),
            "reml": Switch(df is None if reml is None else reml, "REML chooses instead"),
            "without": Choice(
                {"(nothing)": None, **{name: name for name in names if len(names) > 1}}, without, "Leave out"
            ),
        }
        controls["df"].observe(self._take_over, "value")
        self.launch(controls, [panel.chart for panel in self.panels.values()], large, visible=visible)

    def update(self, df: float, reml: bool, without: str | None) -> Iterator[str]:
        terms = [term if reml else self._with_df(term, df) for term in self.terms if term.x != without]
        self.model = reduce(add, terms)
        self.fit, effects = self._solve(self.model)
        self.note(*self.fit.notes)
        self._fit_height([effect for effect in effects.values() if effect is not None])
        smooth_df = dict(zip([term.x for term in terms if term.is_smooth], self.fit.solution.smooth_df, strict=True))
        for term in self.terms:
            kind = f"Smooth, {smooth_df[term.x]:.1f} df" if term.x in smooth_df else type(term).__name__
            self.panels[term.x].show(effects[term.x], "Left out" if term.x == without else kind)
        yield fit_facts(self.fit)
        yield from (panel.level_table(effects[name]) for name, panel in self.panels.items())
        scale = (
            f"the logit of {self.sample.response} = {self.fit.classes[1]}" if self.fit.classes else self.sample.response
        )
        yield paragraph(
            f"Each line is what one predictor adds to {scale} with the others held fixed, centred on 0, in its 95% "
            "confidence band. The grey bars show where the rows are.",
            "hint",
        )

    def caption(self) -> list[str]:
        keys = [key for panel in self.panels.values() if (key := panel.level_key())]
        return [*keys, "Partial effects in 95% confidence bands, over histograms of the rows.", *super().caption()]

    def _take_over(self, _: Any) -> None:
        """Moving the slider would otherwise seem to do nothing while REML chooses."""
        self.controls["reml"].value = False

    def _with_df(self, term: Term, df: float) -> Term:
        if not isinstance(term, SmoothingSpline):
            return term
        if df > (most := max(self._distinct[term.x] - 1, 1)):
            self.note(f"{term.x!r} has only {most + 1} distinct values, so its smooth stops at {most} df.")
        return replace(term, df=min(df, most), lam=None)

    def _fit_and_effects(self, model: Additive) -> tuple[LinearFit, dict[str, pd.DataFrame | None]]:
        fit = model.fit_sample(self.sample)
        return fit, {name: panel.effect(fit) for name, panel in self.panels.items()}

    def _fit_height(self, effects: list[pd.DataFrame]) -> None:
        """One axis for all panels, so that effects compare by eye. It moves only if an effect outgrows it."""
        limit = _LARGEST_LOGIT if self.sample.classes else np.ptp(self.sample.y)
        estimates = np.concatenate([[0], *(effect["estimate"] for effect in effects)])
        if any((effect["estimate"].isna() & effect.index.notna()).any() for effect in effects):
            self.note(GAP_NOTE)
        if np.nanmax(np.abs(estimates)) > limit:
            self.note("An effect runs off the chart.")
        needed = Span.around("effect on logit" if self.sample.classes else "effect", estimates.clip(-limit, limit), 0)
        if self._height is None or needed.low < self._height.low or needed.high > self._height.high:
            self._height = Span(needed.label, needed.low - 0.35 * needed.width, needed.high + 0.2 * needed.width)
            for panel in self.panels.values():
                panel.set_height(self._height)


def _term_for(column: Column) -> Term:
    if column.labels is not None:
        return Factor(column.name)
    return SmoothingSpline(column.name) if len(column.levels()) >= _FEWEST_FOR_A_CURVE else Linear(column.name)
