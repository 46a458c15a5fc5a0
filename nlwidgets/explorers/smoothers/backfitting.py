"""Backfitting one step at a time: each term is refitted to what the others leave."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np

from ...base.arrays import Floats, Table
from ...base.errors import InputError
from ...base.limits import MAX_KNOTS, number_between, whole_number
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.light import Button
from ...charts.markup import Markup, facts, paragraph, show, table
from ...charts.palette import DATA, FIT, HANDLE, ORANGE, SECOND_FIT
from ...charts.span import Span, round_step
from ...compute.linear.backfitting import MOST_SWEEPS, BackfittingStep, backfit
from ...compute.linear.effects import contribution
from ...compute.linear.fit import LinearFit
from ...compute.terms.term import Term
from ...controls.sliders import IntegerSlider
from ..dashboard import Dashboard
from .additive_terms import AdditiveTerms, Given
from .effect_panel import EffectPanel, bulk

_TABLE_ROWS = 4
_LEGEND = (
    "Orange is the term just refitted, over the points that it was fitted to: the response less the other terms. "
    "Dashed green is the joint fit."
)


class BackfittingExplorer(Dashboard):
    """An additive model of a numeric response, found by refitting one term at each `step`.

    `x` is as for `GamExplorer`, without surfaces, and every smooth gets `df`. `fit` is the joint fit that the `steps`
    lead to. `effects` holds each term's value at the rows for the step on screen, and `rss` what they leave.

    >>> explorer = nl.BackfittingExplorer(nl.datasets.wage(), x=["age", "year", "education"], y="wage", step=3)
    >>> round(explorer.rss / explorer.fit.deviance, 3)
    1.004
    """

    def __init__(
        self,
        data: Table,
        x: Given,
        y: Any,
        df: float = 4,
        step: int = 0,
        weights: Any = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
    ) -> None:
        self._given = given = AdditiveTerms(data, x, y, weights=weights)
        self.sample, self._df = given.sample, number_between("df", df, 1, MAX_KNOTS)
        terms = {name: term for name, term in given.terms.items() if isinstance(term, Term)}
        if len(terms) < len(given.terms):
            raise InputError(f"x={x!r} has a surface. Give terms of one predictor each, or use GamExplorer.")
        self.panels = {name: EffectPanel(term, self.sample, given.shape) for name, term in terms.items()}
        self.goals = {name: panel.chart.paths(1.8, "dashed") for name, panel in self.panels.items()}
        last = 0
        with suppress(InputError):  # The update says why.
            last = len(self.steps) - 1
        self._slider = IntegerSlider(min(whole_number("step", step, 0, 10**6), last), 0, last, "Step")
        is_row_short = given.shape == "half" and len(terms) % 2
        self.gap_chart = Chart(Span("step", 0, 1), Span("", 0, 1), "half" if is_row_short else "strip")
        self.gaps, self.ring = self.gap_chart.paths(2), self.gap_chart.dots(HANDLE, size=230, hollow=True)
        self.gap_chart.set_legend(title="Distance from the joint fit")
        self.gap_chart.on_click(lambda at, _: self._go_to(round(at)))
        buttons = [Button(description="Next step"), Button(description="To the end")]
        buttons[0].on_click(lambda _: self._go_to(self._slider.value + 1))
        buttons[1].on_click(lambda _: self._go_to(last))
        charts = [*(panel.chart for panel in self.panels.values()), self.gap_chart]
        self.launch({"step": self._slider}, charts, large, extras=buttons, visible=visible)

    @property
    def steps(self) -> list[BackfittingStep]:
        """The state after each step, with its `term`, `rss` and `gap`."""
        return self._run[1]

    def update(self, step: int) -> Iterator[str]:
        self.fit, steps, notes = self._run
        self.model, now = self.fit.model, steps[whole_number("step", step, 0, len(steps) - 1)]
        self.note(*notes)
        if not self.gaps.shown:
            self._draw_goal()
        self.effects, curves = self._terms(now.coefficients)
        self.rss, residuals = now.rss, self._residuals(self.effects)
        for name, panel in self.panels.items():
            panel.lines.show(*self._line(name, curves[name], ORANGE if name == now.term else FIT))
            # The start shows what the first step will be fitted to.
            is_active = name == (now.term or steps[1].term)
            panel.show_points(residuals + self.effects[name] if is_active else None)
            title = "Just refitted" if name == now.term else "Next" if is_active else "Held fixed"
            panel.chart.set_legend(title=title)
        self.ring.show(step, self._logs[step])
        yield self._headline(step)
        yield facts({"RSS": now.rss, "RSS of the joint fit": self.fit.deviance}, digits=6)
        first = max(step - _TABLE_ROWS + 1, 0)
        rows = [[n, own.term or "(start)", own.rss, show(own.gap, 3)] for n, own in enumerate(steps[: step + 1])]
        yield table(["step", "refitted", "RSS", "distance"], rows[first:], lit=step - first, digits=6)
        yield from (paragraph(key, "hint") for key in self._keys())

    def caption(self) -> list[str]:
        return [f"Backfitting, step {self._slider.value}.", *self._keys(), *super().caption()]

    @cached_property
    def _run(self) -> tuple[LinearFit, list[BackfittingStep], list[str]]:
        terms, notes = self._given.with_df(self._df)
        fit = reduce(add, terms).fit_sample(self.sample)
        steps, arrives = backfit(fit)
        if not arrives:
            notes.append(
                f"After {MOST_SWEEPS} sweeps the curves are still moving: the predictors are so alike that each can "
                "stand in for another."
            )
        return fit, steps, [*notes, *fit.notes]

    def _go_to(self, step: int) -> None:
        self._slider.value = min(max(step, 0), self._slider.max)

    def _keys(self) -> list[str]:
        return [_LEGEND, *filter(None, (panel.level_key() for panel in self.panels.values()))]

    def _headline(self, step: int) -> Markup:
        if not step:
            return paragraph(Markup("<b>Step 0.</b> Every curve starts flat, so the fit is the mean."))
        sweep, term = (step - 1) // len(self.panels) + 1, show(self.steps[step].term)
        return paragraph(Markup(f"<b>Step {step}</b>, in sweep {sweep}: refit {term} to its partial residuals."))

    def _terms(self, coefficients: Floats) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """Each term at the rows and along its panel, centred on 0 over the rows."""
        effects, curves, n = {}, {}, self.sample.n
        for name, grid in self._grids.items():
            both = contribution(
                self.fit.bases, coefficients, {name: np.r_[self.sample.points[name], np.nan_to_num(grid)]}
            )
            both -= both[:n].mean()
            effects[name], curves[name] = both[:n], both[n:] + 0 * grid
        return effects, curves

    def _residuals(self, effects: dict[str, Floats]) -> Floats:
        left = self.sample.y - sum(effects.values())
        return left - np.average(left, weights=self.sample.weights)

    def _line(self, name: str, curve: Floats, colour: str) -> list[Path]:
        no_band = np.full(len(curve), np.nan)
        return self.panels[name].paths(self._grids[name], np.array([curve, no_band, no_band]), colour)

    def _draw_goal(self) -> None:
        """What no step changes: the axes, the joint fit, and the distance from it at every step."""
        self._grids = {name: panel.grid(self.fit) for name, panel in self.panels.items()}
        effects, curves = self._terms(self.fit.solution.coefficients)
        residuals = self._residuals(effects)
        points = [self.sample.y - self.sample.y.mean(), *(residuals + effect for effect in effects.values())]
        height = Span.around("effect", np.concatenate([bulk(points), *curves.values()]), 0.15)
        for name, panel in self.panels.items():
            panel.set_height(height)
            self.goals[name].show(*self._line(name, curves[name], SECOND_FIT))
        gaps = np.array([step.gap for step in self.steps])
        self._logs = np.log10(np.maximum(gaps, 1e-5 * gaps.max() or 1))
        low, high = int(np.floor(self._logs.min())), int(np.ceil(self._logs.max()))
        powers = {float(power): f"{10.0**power:g}" for power in range(high, low - 1, -((high - low) // 3 + 1))}
        stride = len(self.panels) * max(round(round_step(len(gaps) / len(self.panels), 6)), 1)
        across = Span("step", -0.5, len(gaps) - 0.5, {float(n): str(n) for n in range(0, len(gaps), stride)})
        self.gap_chart.set_spans(across, Span("", low - 0.3, high + 0.3, powers))
        self.gaps.show(Path(np.arange(len(gaps)), self._logs, DATA))
