"""MARS one step at a time: hinges added in pairs, then pruned."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from ...base.arrays import Table
from ...base.errors import InputError
from ...base.limits import one_of, whole_number
from ...base.notation import HTML
from ...charts.chart import Chart
from ...charts.layers import Path, shaded
from ...charts.legend import Key
from ...charts.light import Button
from ...charts.markup import Markup, facts, paragraph, show
from ...charts.palette import DATA, FIT, HANDLE, ORANGE, SECOND_FIT
from ...charts.span import Span
from ...compute.bases.symbols import Truncated, write_label
from ...compute.mars.model import MARS, MarsFit
from ...compute.sample import read_sample
from ...controls.sliders import Choice, IntegerSlider
from ..dashboard import Dashboard
from ..views.curve_view import CurveView
from ..views.readouts import equation
from ..views.residual_panel import ResidualPanel

_PHASES = {"start": "Start with the intercept alone", "forward": "Forward pass: add ", "pruning": "Pruning: drop "}


class MarsExplorer(Dashboard):
    """The search of `MARS(x, degree)` after each `step`, by default the one that GCV chooses.

    With several predictors the fit is drawn `along` one of them. `fit` is the fit at that step, and `search` is
    what `model` itself gives. `family`, `weights`, `offset` and `errors` are as for `fit`.

    >>> nl.MarsExplorer(nl.datasets.auto(), x="horsepower", y="mpg", step=1).fit.n_parameters
    3
    """

    def __init__(
        self,
        data: Table,
        x: str | Sequence[str],
        y: Any,
        step: int | None = None,
        degree: int = 1,
        along: str | None = None,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        *,
        residuals: bool = False,
        weights: Any = None,
        offset: str | None = None,
        errors: str = "model",
    ) -> None:
        names = MARS(x, degree).predictors
        self.sample = read_sample(data, names, y, family, weights, offset, errors)
        self._search = lru_cache(4)(lambda degree: MARS(names, degree).fit_sample(self.sample))
        self._at_step = lru_cache(32)(MarsFit.at_step)
        self._degree, start, last = degree, 0, 0
        with suppress(InputError):  # The update says why.
            self.search: MarsFit = self._search(degree)
            start, last = self.search.chosen, len(self.search.steps) - 1
        if last and step is not None:
            start = whole_number("step", step, 0, last)
        self._slider = IntegerSlider(start, 0, last, "Step")
        controls: dict[str, Any] = {"step": self._slider}
        one_of("along", along := names[0] if along is None else along, names)
        if len(names) > 1:
            controls["degree"] = IntegerSlider(degree, 1, 2, "Hinges in a product")
            controls["along"] = Choice(names, along, "Draw along")
        self.best_button = Button(description="GCV's choice")
        self.best_button.on_click(lambda _: self._go_to(0 if self.error else self.search.chosen))
        self.view = CurveView(self.sample, along)
        self.before = self.view.chart.paths(1.8, "dashed")
        self.knots = self.view.chart.dots(FIT, "diamond", 110)
        self.score_chart = Chart(Span("step", 0, 1), Span("", 0, 1), "strip")
        self.scores = self.score_chart.paths(2)
        self.best = self.score_chart.dots(SECOND_FIT, "square", 70)
        self.ring = self.score_chart.dots(HANDLE, size=230, hollow=True)
        self.score_chart.on_click(lambda at, _: self._go_to(round(at)))
        self.residual_panel = ResidualPanel(self.view, residuals)
        controls["residuals"] = self.residual_panel.switch
        charts = [self.view.chart, self.residual_panel.chart, self.score_chart]
        self.launch(controls, charts, large, extras=[self.best_button], visible=visible)

    def update(self, step: int, degree: int | None = None, along: str | None = None, **_: Any) -> Iterator[str]:
        self.search = search = self._search(degree or self._degree)
        self.model, self._slider.max = search.model, len(search.steps) - 1
        step = self._slider.value
        self.fit = fit = self._at_step(search, step)
        if along not in (None, self.view.x):
            self.view.set_data(self.sample, str(along))
        self._draw_fit(fit, step)
        self._draw_scores(step)
        self.residual_panel.show(fit)
        self.note(*search.notes, *fit.notes, *self.view.notes)
        done = search.steps[step]
        terms = " and ".join(write_label(label, HTML) for label in done.changed)
        yield paragraph(Markup(f"<b>Step {step}.</b> {show(_PHASES[done.phase])}{terms}."))
        yield facts({"parameters, with the intercept": len(done.terms) + 1, "RSS": done.rss, "GCV": done.gcv})
        yield equation(fit)
        if fit.link_name:
            yield facts(fit.quality())
            yield paragraph(
                f"The search, RSS and GCV are by least squares. Each step is refitted on the {fit.link_name}.", "hint"
            )
        if step == search.chosen:
            yield paragraph("This is the model that MARS returns: pruning reaches no lower GCV.", "good")
        else:
            yield paragraph(f"MARS returns step {search.chosen}. For this one use fit.at_step({step}).", "hint")

    def _go_to(self, step: int) -> None:
        self._slider.value = min(max(step, 0), self._slider.max)

    def _draw_fit(self, fit: MarsFit, step: int) -> None:
        x, is_curve = self.view.x, self.view.x_levels is None
        keys = [Key("the step before", ORANGE, "dashed"), Key("knot", FIT, "diamond")]
        self.view.show(fit, keys=keys if is_curve else [])
        if not is_curve:
            self.before.clear()
            self.knots.clear()
            return
        earlier = self._at_step(self.search, max(step - 1, 0))
        grid = earlier.grid(x, self.view.low, self.view.high)
        self.before.show(*([Path(grid, earlier.mean(earlier.along(x, grid)), ORANGE)] if step else []))
        knots = np.array(_knots(fit, x))
        self.knots.show(knots, np.interp(knots, self.view.grid, self.view.curves[0][0]))

    def _draw_scores(self, step: int) -> None:
        steps, chart = self.search.steps, self.score_chart
        numbers, gcv = np.arange(len(steps)), np.array([own.gcv for own in steps])
        training = np.array([own.rss for own in steps]) / self.sample.n
        # The smallest models are far worse than the rest, and would flatten them.
        shown = gcv <= max(1.3 * self.search.gcv, np.median(gcv))
        height = Span.around("error", np.r_[gcv[shown], training[shown]], 0.2)
        ticks = {float(number): str(number) for number in numbers[:: len(steps) // 16 + 1]}
        across = Span("step", -0.5, len(steps) - 0.5, ticks)
        if (across, height) != (chart.x, chart.y):
            chart.set_spans(across, height)
        turn = sum(own.phase != "pruning" for own in steps) - 1
        pruning = shaded(turn, across.high, height, DATA, 0.14)
        self.scores.show(pruning, Path(numbers, training, DATA), Path(numbers, gcv, SECOND_FIT))
        self.best.show(self.search.chosen, self.search.gcv)
        self.ring.show(step, min(gcv[step], height.high - 0.1 * height.width))
        chart.set_legend(
            Key("GCV", SECOND_FIT),
            Key("RSS ÷ n", DATA),
            Key("pruning", DATA, "band"),
            Key("GCV's choice", SECOND_FIT, "square"),
            Key("this step, off the chart" if gcv[step] > height.high else "this step", HANDLE, "ring"),
        )


def _knots(fit: MarsFit, x: str) -> list[float]:
    symbols = [symbol for term in fit.steps[fit.chosen].terms for symbol in term]
    return sorted({symbol.knot for symbol in symbols if isinstance(symbol, Truncated) and symbol.x == x})
