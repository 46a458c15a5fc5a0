"""Logistic regression in two predictors: its boundary, and what a threshold does to its errors."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from contourpy import contour_generator
from scipy.special import expit, logit

from ...base.arrays import Table
from ...base.errors import InputError
from ...base.limits import number_between
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.light import Button
from ...charts.markup import facts, table
from ...charts.palette import DATA, FIT, SECOND_FIT
from ...charts.span import Span
from ...compute.evaluation.classification import confusion_matrix, roc
from ...compute.linear.fit import LinearFit
from ...compute.metrics import Cost
from ...compute.terms.simple import Linear, Polynomial
from ...compute.terms.splines import NaturalSpline
from ...compute.terms.term import Term
from ...controls.sliders import Choice, DegreeSlider, NumberSlider, Switch
from ..dashboard import Dashboard
from ..views.numeric_axes import read_numeric, two_columns
from ..views.readouts import equation, fit_facts
from ..views.region_view import RegionView

_BASES = {"polynomial": "polynomial", "natural spline": "spline"}
_MOST_ROC_POINTS = 400


class BoundaryExplorer(Dashboard):
    """A logit with `degree` df in the first column of `x` and `second_degree` in the second.

    `basis` is "polynomial" or "spline". A row is called the second class where its probability exceeds
    `threshold`, and missing such a row costs `cost` times as much as a false alarm.

    >>> rings = nl.datasets.simulated_classes("circles")
    >>> nl.BoundaryExplorer(rings, x=["x1", "x2"], y="group", degree=2).code
    "nl.Polynomial('x1', degree=2) + nl.Linear('x2')"
    """

    def __init__(
        self,
        data: Table,
        x: Sequence[str],
        y: Any,
        degree: int = 1,
        second_degree: int = 1,
        basis: str = "polynomial",
        interaction: bool = False,
        threshold: float = 0.5,
        cost: float = 1,
        family: str | None = "binomial",
        large: bool = False,
        visible: Sequence[str] | None = None,
        weights: Any = None,
        offset: str | None = None,
        errors: str = "model",
    ) -> None:
        self.x = two_columns(x)
        read = partial(read_numeric, data, self.x, y, weights=weights, offset=offset, errors=errors)
        self.sample = read(None)
        if len(np.unique(self.sample.y)) == 2:
            self.sample = read(family)
        if len(self.sample.classes) != 2:
            raise InputError(f"y={self.sample.response!r} is not two classes. Choose a yes/no response.")
        threshold = number_between("threshold", threshold, 0, 1, ends=False)
        cost = number_between("cost", cost, 0, np.inf, ends=False)
        controls = {
            "degree": DegreeSlider(degree, max=6, description=f"df in {self.x[0]}"),
            "second_degree": DegreeSlider(second_degree, max=6, description=f"df in {self.x[1]}"),
            "basis": Choice(_BASES, basis, "Basis"),
            "interaction": Switch(interaction, "Interaction"),
            "threshold": NumberSlider(threshold, 0.01, 0.99, 0.01, "Threshold"),
            "cost": NumberSlider(cost, 0.5, 10, 0.5, "Cost of a miss"),
        }
        self.match_costs = Button(description="Threshold from costs", tooltip="1 ÷ (1 + the cost of a miss)")
        self.match_costs.on_click(self._threshold_from_costs)
        self.view = RegionView(self.sample, *self.x, "half", cells=120)
        self.view.chart.set_legend(*self.view.keys, Key("boundary", SECOND_FIT))
        self.boundary = self.view.chart.paths()
        rates = Chart(Span("false positive rate", -0.03, 1.03), Span("true positive rate", -0.03, 1.03), "half")
        rates.set_legend(Key("ROC", FIT), Key("threshold", SECOND_FIT, "circle"), Key("guessing", DATA, "dashed"))
        rates.paths(1.2, "dashed", keep=True).show(Path([0, 1], [0, 1], DATA))
        self.roc_curve, self.roc_spot = rates.paths(), rates.dots(SECOND_FIT, size=130)
        self._measured: LinearFit | None = None
        self.launch(controls, [self.view.chart, rates], large, extras=[self.match_costs], visible=visible)
        self.add_class("nl-paired")

    def update(
        self, degree: int, second_degree: int, basis: str, interaction: bool, threshold: float, cost: float
    ) -> Iterator[str]:
        first, second = _term(self.x[0], degree, basis), _term(self.x[1], second_degree, basis)
        if (fit := self.use(first * second if interaction else first + second, self.sample)) is not self._measured:
            self._measure(fit)
        number_between("threshold", threshold, 0, 1, ends=False)
        number_between("cost", cost, 0, np.inf, ends=False)
        self.view.regions.show_shares(expit(self._logits), threshold)
        contours = contour_generator(self.view.axes[0], self.view.axes[1], self._logits)
        lines = [np.asarray(line) for line in contours.lines(logit(threshold))]
        self.boundary.show(*(Path(line[:, 0], line[:, 1], SECOND_FIT) for line in lines))
        self.note(*self.view.notes)
        if not lines:
            self.note("There is no boundary in view: the probability does not cross the threshold.")
        self.counts = counts = confusion_matrix(fit, threshold=threshold).to_numpy()
        false_rate, true_rate = counts[:, 1] / counts.sum(axis=1)
        self.roc_curve.show(self._roc_path)
        self.roc_spot.show(false_rate, true_rate)
        rows = [[f"truly {name}", *row] for name, row in zip(fit.classes, counts.tolist(), strict=True)]
        header = [self.sample.response, *(f"called {name}" for name in fit.classes)]
        what = "The training rows" if self.sample.weights is None else "The training rows' weights"
        yield table(header, rows, f"{what}. Positive means {self.sample.response} = {fit.classes[1]}.")
        total = cost * counts[1, 0] + counts[0, 1]
        rates = {
            "sensitivity": true_rate,
            "specificity": 1 - false_rate,
            "error rate": 1 - counts.trace() / counts.sum(),
        }
        yield facts({**rates, "cost per row": total / counts.sum(), "AUC": self.auc}, 3)
        yield fit_facts(fit)
        if basis == "polynomial" and not interaction:
            yield equation(fit)

    def _measure(self, fit: LinearFit) -> None:
        """Work that the threshold and the costs do not change."""
        self._logits = fit.link(self.view.grid(fit)).reshape(self.view.cells, -1)
        curve = roc(fit)
        rates = curve.table[["false_positive_rate", "true_positive_rate"]].to_numpy()
        kept = np.linspace(0, len(rates) - 1, min(len(rates), _MOST_ROC_POINTS)).round().astype(int)
        self._roc_path, self.auc, self._measured = Path(*rates[kept].T), curve.auc, fit

    def _threshold_from_costs(self, _: Any) -> None:
        if (cost := self.controls["cost"].value) > 0:
            self.controls["threshold"].value = Cost(false_negative=cost).threshold


def _term(x: str, df: int, basis: str) -> Term:
    if df == 1:
        return Linear(x)
    return Polynomial(x, df) if basis == "polynomial" else NaturalSpline(x, df=df)
