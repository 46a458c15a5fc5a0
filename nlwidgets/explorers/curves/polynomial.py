"""Raise the degree of a polynomial, and see what it gains inside the data and loses at their ends."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from ...base.arrays import Table
from ...base.errors import InputError
from ...base.limits import MAX_DEGREE, column_name, whole_number
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.markup import facts, paragraph, table
from ...charts.palette import HANDLE, SECOND_FIT, TRUTH
from ...charts.span import Span
from ...charts.style import set_class
from ...compute.linear.fit import LinearFit
from ...compute.sample import read_sample
from ...compute.terms.simple import Polynomial
from ...controls.sliders import Choice, DegreeSlider, Switch
from ..dashboard import Dashboard
from ..explorer import BANDS
from ..views.beyond import BEYOND_KEY, shade_beyond
from ..views.curve_view import CurveView, curve_paths, trace
from ..views.readouts import equation, fit_facts
from ..views.residual_panel import ResidualPanel
from .error_panel import ErrorPanel
from .moved_point import MovedPoint

_USUAL_MOST = 12


class PolynomialExplorer(Dashboard):
    """A polynomial in `x`, with a slider for its degree.

    `compare` is the degree of a second fit. `residuals`, `errors` (training and cross-validated, against degree) and
    `beyond` (the data) add to the view. With `move`, the `point`-th point from the left can be dragged by `shift`.
    `family`, `weights`, `offset` and `errors="robust"` are as for `fit`.

    >>> nl.PolynomialExplorer(nl.datasets.auto(), x="horsepower", y="mpg", degree=2, compare=1).code
    "nl.Polynomial('horsepower', degree=2)"
    """

    def __init__(
        self,
        data: Table,
        x: str,
        y: Any,
        degree: int = 2,
        compare: int | None = None,
        band: str | None = "confidence",
        residuals: bool = False,
        errors: bool | str = False,
        beyond: bool = False,
        move: bool = False,
        point: int | None = None,
        shift: float = 0.0,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        *,
        weights: Any = None,
        offset: str | None = None,
    ) -> None:
        standard_errors, by_degree = (errors, False) if isinstance(errors, str) else ("model", errors)
        self.sample = sample = read_sample(data, [column_name("x", x)], y, family, weights, offset, standard_errors)
        distinct = len(np.unique(sample.columns[x].numbers()))
        compare = None if compare is None else whole_number("compare", compare, 0, MAX_DEGREE)
        most = max(min(_USUAL_MOST, distinct - 1), whole_number("degree", degree, 0, MAX_DEGREE), compare or 1)
        self.view = CurveView(sample, x)
        self.residual_panel, self.error_panel = ResidualPanel(self.view, residuals), ErrorPanel(sample, x, most)
        controls = {
            "degree": DegreeSlider(degree, max=most),
            "compare": Choice({"none": None} | {f"degree {d}": d for d in range(most + 1)}, compare, "Compare with"),
            "band": Choice(BANDS, band, "Band"),
            "residuals": self.residual_panel.switch,
            "errors": Switch(by_degree, "Error by degree"),
            "beyond": Switch(beyond, "Beyond the data"),
        }
        self._is_beyond = False
        self._unmoved_fit = cache(lambda degree: Polynomial(x, degree).fit_sample(sample))
        if sample.family.is_least_squares:  # A class or a count cannot take every height.
            self.moved = MovedPoint(self.view.chart, sample, x, point, shift)
            self.view.chart.on_click(self._clicked)
            controls |= {"move": Switch(move, "Move a point"), "point": self.moved.point, "shift": self.moved.shift}
        elif move and not sample.classes:
            raise InputError(f"move=True needs least squares, and the family is {family!r}. Leave one of them out.")
        self.launch(
            controls, [self.view.chart, self.residual_panel.chart, self.error_panel.chart], large, visible=visible
        )

    def update(
        self,
        degree: int,
        compare: int | None,
        band: str | None,
        errors: bool,
        beyond: bool,
        move: bool = False,
        **_: Any,
    ) -> Iterator[str]:
        self._arrange(errors, beyond, move)
        sample = self.moved.sample() if move else self.sample
        fit = self.use(Polynomial(self.view.x, degree), sample)
        second = None
        if compare is not None:
            is_moved = sample is not self.sample
            second = Polynomial(self.view.x, compare).fit_sample(sample) if is_moved else self._unmoved_fit(compare)
            self.note(*(f"Degree {compare}: {note}" for note in second.notes if note not in fit.notes))
        self._draw(fit, second, band, move)
        self.residual_panel.show(fit)
        yield equation(fit)
        yield fit_facts(fit) if second is None else _side_by_side([degree, compare], [fit, second])
        if errors:
            yield facts(self.error_panel.show(degree))
            self.note(*self.error_panel.validation.notes[:2])
            if sample is not self.sample:
                self.note("The errors by degree are those of the data before the move.")
        if move:
            yield paragraph("Drag the large point up or down. Click any other point to choose it.", "hint")

    def _arrange(self, errors: bool, beyond: bool, move: bool) -> None:
        set_class(self.error_panel.chart, "nl-hidden", not errors)
        if "move" in self.controls:
            set_class(self.moved.point, "nl-hidden", not move)
            set_class(self.moved.shift, "nl-hidden", not move)
            if not move:
                self.moved.handles.clear()
        if beyond != self._is_beyond:
            self._is_beyond, sample, x = beyond, self.sample, self.view.x
            across = Span.of_column(sample.columns[x], 0.3) if beyond else None
            up = Span.around(sample.response, sample.heights, 0.5) if beyond and not sample.classes else None
            self.view.set_data(sample, x, x_span=across, y_span=up)

    def _draw(self, fit: LinearFit, second: LinearFit | None, band: str | None, move: bool) -> None:
        view, paths, keys = self.view, [], []
        grid = np.linspace(view.low, view.high, 120)
        if self._is_beyond:
            paths += shade_beyond(view.chart, self.sample.columns[view.x])
            keys.append(BEYOND_KEY)
            self.note(
                "In the grey stretches the curve is extrapolation, and its band assumes that the degree is right."
            )
        if second is not None:
            paths += curve_paths(grid, trace(second, {view.x: grid}, band), SECOND_FIT)
            keys.append(Key(f"degree {self.values['compare']}", SECOND_FIT))
        if move:
            paths.append(self.moved.show())
            # Both keys come at once: a legend that grew during a drag would push the chart from under the mouse.
            keys += [Key("point to drag", HANDLE, "circle"), Key("fit before the move", TRUTH)]
        if fit.sample is not self.sample:
            paths.append(Path(grid, self._unmoved_fit(self.values["degree"]).mean({view.x: grid}), TRUTH))
            self.note(self.moved.describe())
        view.show(fit, band, paths, keys)
        self.note(*view.notes)

    def _clicked(self, x: float, y: float) -> None:
        if self.controls["move"].value:
            with self.holding():
                self.moved.choose_nearest(x, y)


def _side_by_side(degrees: Sequence[int | None], fits: Sequence[LinearFit]) -> str:
    columns = [_measures(fit) for fit in fits]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    return table(["", *(f"degree {degree}" for degree in degrees)], rows, digits=4)


def _measures(fit: LinearFit) -> dict[str, float]:
    adjusted = {"R²": fit.r_squared, "adjusted R²": fit.adjusted_r_squared} if fit.family.is_least_squares else {}
    return {"parameters": fit.n_parameters, **adjusted, **fit.quality(), "AIC": fit.aic}
