"""Drag the cuts of a step function, and read its prediction at any x."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ...base.arrays import Table
from ...base.limits import column_name
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.markup import Markup, facts, show, table
from ...charts.palette import HANDLE
from ...compute.linear.fit import LinearFit
from ...compute.sample import read_sample
from ...compute.terms.splines import Steps
from ...controls.curve_handles import CurveHandles
from ...controls.knot_picker import KnotPicker
from ...controls.positions import PositionSlider
from ..dashboard import Dashboard
from ..views.beyond import extrapolation_notes
from ..views.curve_view import CurveView, trace
from ..views.readouts import equation, fit_facts
from ..views.residual_panel import ResidualPanel


class StepsExplorer(Dashboard):
    """A constant between cuts. `knots` are the cuts, by default the quartiles; `prediction` is the fit `at` one x.

    `family`, `weights`, `offset` and `errors` are as for `fit`.

    >>> nl.StepsExplorer({"x": [0, 1, 2, 3], "y": [1, 3, 7, 9]}, x="x", y="y", knots=[2], at=2).prediction
    8.0
    """

    def __init__(
        self,
        data: Table,
        x: str,
        y: Any,
        knots: Iterable[Any] | None = None,
        at: Any = None,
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
        self.view = view = CurveView(self.sample, x)
        slider = PositionSlider(at, view.low, view.high, "Predict at", view.chart.x)
        self.guide = view.chart.paths(1.5)
        picker = KnotPicker(self.sample.columns[x], knots, description="Cuts", on=view.chart)
        self.query = CurveHandles(view.chart, [slider])
        self._sorted_x = np.sort(self.sample.columns[x].values)
        self.residual_panel = ResidualPanel(view, residuals)
        controls = {"at": slider, "residuals": self.residual_panel.switch, "knots": picker}
        self.launch(controls, [view.chart, self.residual_panel.chart], large, visible=visible)

    def update(self, at: float, **_: Any) -> Iterator[str]:
        view, column = self.view, self.sample.columns[self.view.x]
        earlier, self.prediction = self.fit, np.nan
        fit = self.use(Steps(view.x, self.controls["knots"].for_model), self.sample)
        if fit is not earlier:
            view.show(fit, keys=[Key("prediction: drag it", HANDLE, "diamond")])
        self.residual_panel.show(fit)
        self.note(*view.notes, *extrapolation_notes(column, at))
        if at in fit.knots:
            self.note(f"{view.x} = {column.label(at)} is on a cut, so it belongs to the interval on its right.")
        self.prediction, lower, upper = trace(fit, {view.x: np.array([at])})[:, 0].tolist()
        heights = [view.chart.y.low, self.prediction, self.prediction]
        self.guide.show(Path([at, at, view.chart.x.low], heights, HANDLE, 0.45))
        self.query.show(np.array([self.prediction]))
        interval = Markup(f"{show(lower, 4)} to {show(upper, 4)}")
        yield facts({f"prediction at {column.label(at)}": self.prediction, "95% interval": interval}, digits=5)
        yield equation(fit)
        yield self._intervals(fit, at)
        yield fit_facts(fit)

    def caption(self) -> list[str]:
        at = self.sample.columns[self.view.x].label(self.values["at"])
        own = [] if self.error else [f"Prediction at {self.view.x} = {at}: {self.prediction:.5g}"]
        return [*super().caption(), *own]

    def _intervals(self, fit: LinearFit, at: float) -> Markup:
        x, label = self.view.x, self.sample.columns[self.view.x].label
        cuts = [label(knot) for knot in fit.knots]
        inner = [f"{lower} ≤ {x} < {upper}" for lower, upper in pairwise(cuts)]
        names = [f"{x} < {cuts[0]}", *inner, f"{x} ≥ {cuts[-1]}"] if cuts else [f"every {x}"]
        counts = np.diff([0, *np.searchsorted(self._sorted_x, fit.knots), fit.n]).tolist()
        means = fit.mean({x: np.array([self.view.low, *fit.knots])}).tolist()
        what = f"share {fit.classes[1]}" if fit.classes else f"mean {self.sample.response}"
        how = "fitted " if self.sample.offset_name else "" if self.sample.weights is None else "weighted "
        header = ["interval", "rows", how + what]
        lit = int(np.searchsorted(fit.knots, at, side="right"))
        return table(header, zip(names, counts, means, strict=True), lit=lit)
