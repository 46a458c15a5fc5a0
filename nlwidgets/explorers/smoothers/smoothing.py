"""A smoothing spline of any df, beside the ones that REML and GCV choose."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ...base.arrays import Table
from ...base.errors import InputError
from ...base.limits import MAX_KNOTS, column_name, number_between
from ...base.notation import HTML
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.light import Button
from ...charts.markup import Markup, paragraph, table
from ...charts.palette import DATA, HANDLE, ORANGE, SECOND_FIT
from ...charts.span import Span
from ...compute.linear.fit import LinearFit
from ...compute.terms.smoothing_spline import SmoothingSpline
from ...controls.rules import Rules
from ...controls.sliders import NumberSlider, Switch
from ..dashboard import Dashboard
from ..views.curve_view import CurveView
from ..views.numeric_axes import read_numeric
from ..views.residual_panel import ResidualPanel

_CRITERIA = {"REML": (SECOND_FIT, "square"), "GCV": (ORANGE, "diamond")}
_STEP = 0.5
_USUAL_DF = 60


class SmoothingExplorer(Dashboard):
    """A smoothing spline of `df` degrees of freedom, without the intercept; by default 5.

    `compare` overlays the fits that REML and GCV choose, which `chosen` holds. `family`, `weights`, `offset` and
    `errors` are as for `fit`.

    >>> explorer = nl.SmoothingExplorer(nl.datasets.auto(), x="horsepower", y="mpg", df=3)
    >>> {name: round(fit.n_parameters) for name, fit in explorer.chosen.items()}
    {'REML': 7, 'GCV': 48}
    """

    def __init__(
        self,
        data: Table,
        x: str,
        y: Any,
        df: float | None = None,
        compare: bool = False,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        *,
        residuals: bool = False,
        weights: Any = None,
        offset: str | None = None,
        errors: str = "model",
    ) -> None:
        sample = read_numeric(data, [column_name("x", x)], y, family, weights=weights, offset=offset, errors=errors)
        self.sample, self.chosen, distinct = sample, {}, 0
        with suppress(InputError):  # The update says why.
            self.chosen = {name: SmoothingSpline(x, criterion=name.lower()).fit_sample(sample) for name in _CRITERIA}
            distinct = len(SmoothingSpline(x).knot_choice(sample.columns[x]).sites)
        wanted = max([_USUAL_DF, *(int(fit.n_parameters) + 5 for fit in self.chosen.values())])
        # One df short of interpolation, where GCV is 0 / 0.
        most = max(min(wanted, distinct - 1, sample.n - 2, MAX_KNOTS), 1.5)
        start = min(5, most) if df is None else number_between("df", df, 1, MAX_KNOTS)
        self._slider = NumberSlider(start, 1, most, _STEP, "df")
        self.buttons = {name: Button(description=f"{name}'s choice", disabled=not self.chosen) for name in _CRITERIA}
        for name, button in self.buttons.items():
            button.on_click(partial(self._choose, name))
        self.view = CurveView(sample, x)
        self.rivals = self.view.chart.paths(1.8, "dashed")
        grid = np.linspace(self.view.low, self.view.high, 240)
        self._rival_paths = [Path(grid, fit.mean({x: grid}), _CRITERIA[name][0]) for name, fit in self.chosen.items()]
        self.score_chart = self._chart_of_scores(most) if self.chosen else Chart(None, None, "strip")
        self.rule = Rules(self.score_chart, (0, np.log(most)), lambda _, at: self._move_to(at), self._move_to)
        self.residual_panel = ResidualPanel(self.view, residuals)
        controls = {
            "df": self._slider,
            "compare": Switch(compare, "Overlay their fits"),
            "residuals": self.residual_panel.switch,
        }
        charts = [self.view.chart, self.residual_panel.chart, self.score_chart]
        self.launch(controls, charts, large, extras=list(self.buttons.values()), visible=visible)

    def update(self, df: float, compare: bool, **_: Any) -> Iterator[str]:
        self.rule.show([np.log(max(df, 1))])
        fit = self.use(SmoothingSpline(self.view.x, df=df), self.sample)
        keys = [Key(f"{name}'s choice", colour, "dashed") for name, (colour, _) in _CRITERIA.items()]
        self.view.show(fit, keys=keys if compare else [])
        self.rivals.show(*(self._rival_paths if compare else []))
        self.residual_panel.show(fit)
        self.note(*self.view.notes)
        columns = [_measures(own) for own in (fit, *self.chosen.values())]
        rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
        yield table([Markup("&nbsp;"), "yours", *self.chosen], rows, digits=4)
        yield paragraph(
            "The parameters count the intercept, and df does not. Roughness is ∫f″², with x scaled to 0–1.", "hint"
        )

    def _chart_of_scores(self, most: float) -> Chart:
        """The criterion at every df, on a log axis. No control changes it."""
        dfs = np.geomspace(1, most, 20)
        fits = [SmoothingSpline(self.view.x, df=df).fit_sample(self.sample) for df in dfs.clip(1, most).tolist()]
        scores = {np.log(_df(fit)): fit.selection_score()[1] for fit in (*fits, *self.chosen.values())}
        across, up = np.array(sorted(scores.items())).T
        ticks = {round(float(np.log(df)), 6): str(df) for df in (1, 2, 3, 5, 10, 20, 50, 100, 200) if df <= most}
        name = self.chosen["GCV"].selection_score()[0]
        span = Span("df, on a log scale", -0.03 * across[-1], 1.03 * across[-1], ticks)
        # The worst scores would flatten the dips that decide the choice.
        chart = Chart(span, Span.around(name, up[up <= np.nanquantile(up, 0.85)], 0.45), "strip")
        self.score_line = chart.paths(2, keep=True)
        self.score_line.show(Path(across, up, DATA))
        for fit, (colour, marker) in zip(self.chosen.values(), _CRITERIA.values(), strict=True):
            chart.dots(colour, marker, 100, keep=True).show(np.log(_df(fit)), fit.selection_score()[1])
        choices = [Key(f"{criterion}'s choice", *style) for criterion, style in _CRITERIA.items()]
        chart.set_legend(Key(f"{name} score", DATA), *choices, Key("yours: drag it", HANDLE, "triangle-up"))
        return chart

    def _move_to(self, log_df: float) -> None:
        self._slider.value = self._slider.nearest(np.exp(log_df))

    def _choose(self, criterion: str, _: Button) -> None:
        self._slider.value = min(round(_df(self.chosen[criterion]), 2), MAX_KNOTS)


def _df(fit: LinearFit) -> float:
    return max(fit.solution.smooth_df[0], 1)


def _measures(fit: LinearFit) -> dict[str, object]:
    score_name, score = fit.selection_score()
    return {
        "df": _df(fit),
        "parameters": _df(fit) + 1,
        "λ": Markup(HTML.number(fit.solution.smooth_weights[0], 2)),
        "roughness": Markup(HTML.number(round(fit.solution.smooth_roughness[0], 8), 2)),
        "RSS" if fit.family.is_least_squares else "deviance": fit.deviance,
        score_name: score,
    }
