"""Redraw the sample from a known truth, and split each model's error into bias, variance and noise."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.limits import number_between, whole_number
from ...base.notes import listed
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.light import Button
from ...charts.markup import facts, paragraph
from ...charts.palette import DATA, FIT, HANDLE, ORANGE, SECOND_FIT, SKY, TRUTH
from ...charts.span import Span
from ...compute.terms.simple import Polynomial
from ...controls.sliders import Choice, IntegerSlider
from ...datasets.simulated import CURVES
from ..dashboard import Dashboard
from ..views.curve_view import trace
from .ladder import Ladder
from .redraws import GRID, SAMPLES, Redraws

_OTHER_FITS = 12
_MOST_ROWS = 1000


class BiasVarianceExplorer(Dashboard):
    """Fit `models`, by default polynomials of degree 1 to 10, to many samples of `n` points from one `truth`.

    `truth` is a name in `datasets.CURVES` or a function on x from 0 to 1, and `noise` the errors' standard
    deviation. `selected` and `sample` count from 1. `redraws` holds every fit and the parts of the error.

    >>> explorer = nl.BiasVarianceExplorer([nl.KNN(["x"], k=k) for k in (20, 5, 1)], truth="wave")
    >>> int(explorer.redraws.variance.argmax()), int(explorer.redraws.bias_squared.argmax())
    (2, 0)
    """

    def __init__(
        self,
        models: Any = None,
        truth: str | Callable[[Floats], Floats] = "wave",
        selected: int = 1,
        sample: int = 1,
        n: int = 30,
        noise: float = 0.4,
        large: bool = False,
        visible: Sequence[str] | None = None,
    ) -> None:
        self.ladder = Ladder([Polynomial("x", degree=d) for d in range(1, 11)] if models is None else models, selected)
        if len(self.ladder.predictors) > 1:
            raise InputError(f"The models use {listed(self.ladder.predictors)}. Give them one predictor, such as 'x'.")
        (self.x,) = self.ladder.predictors
        truths = CURVES | ({"your own": truth} if callable(truth) else {})
        n, noise = whole_number("n", n, 3, _MOST_ROWS), number_between("noise", noise, 0, 1e6)
        self._redraw = lru_cache(8)(lambda name, n, noise: Redraws(self.ladder.models, truths[name], n, noise))
        controls = {
            "selected": self.ladder.slider,
            "sample": IntegerSlider(whole_number("sample", sample, 1, SAMPLES), 1, SAMPLES, "Sample"),
            "truth": Choice(list(truths), "your own" if callable(truth) else truth, "Truth"),
            "n": Choice(sorted({15, 30, 100, 300, n}), n, "Points"),
            "noise": Choice(sorted({0.1, 0.2, 0.4, 0.8, noise}), noise, "Noise σ"),
        }
        self.again = Button(description="Draw another sample", tooltip="New noise around the same truth")
        self.again.on_click(self._draw_again)
        self.fit_chart = Chart(Span.around(self.x, GRID), Span("y", 0, 1), "half")
        self.others = self.fit_chart.paths(1)
        self.points = self.fit_chart.dots(DATA, size=30, opacity=0.75)
        self.lines, self.average = self.fit_chart.paths(), self.fit_chart.paths(2, "dashed")
        self.fit_chart.set_legend(
            Key("this sample", DATA, "circle"),
            Key("its fit", FIT),
            Key("other fits", SKY),
            Key("average fit", ORANGE, "dashed"),
            Key("truth", TRUTH),
        )
        self.error_chart = Chart(self.ladder.span, Span("", 0, 1), "half")
        self.floor, self.parts = self.error_chart.paths(1.5, "dashed"), self.error_chart.paths()
        self.ring = self.error_chart.dots(HANDLE, size=200, hollow=True)
        self.error_chart.set_legend(
            Key("bias²", ORANGE),
            Key("variance", SKY),
            Key("noise", DATA, "dashed"),
            Key("total", SECOND_FIT),
            Key("selected", HANDLE, "ring"),
        )
        self.ladder.attach(self.error_chart)
        self.launch(controls, [self.fit_chart, self.error_chart], large, extras=[self.again], visible=visible)
        self.add_class("nl-paired")

    def update(self, selected: int, sample: int, truth: str, n: int, noise: float) -> Iterator[str]:
        place, draw = self.ladder.place(selected), whole_number("sample", sample, 1, SAMPLES) - 1
        self.model = self.ladder.models[place]
        self.redraws = redraws = self._redraw(truth, n, noise)
        self.use(self.model, redraws.samples[draw])
        self._draw_fits(place, draw)
        self._draw_errors(place)
        if np.isnan(total := redraws.total[place]):
            self.note("With so few points this model is not determined at every x, so its error is unknown.")
        elif total > self.error_chart.y.high:
            self.note("This model's total is off the chart.")
        parts = {"bias²": redraws.bias_squared[place], "+ variance": redraws.variance[place], "+ noise": noise**2}
        yield facts({name: round(value, 10) for name, value in (parts | {"= total": total}).items()}, 3)
        if np.isfinite(redraws.total).any():
            yield facts({"lowest total:": self.ladder.name(int(np.nanargmin(redraws.total.round(12))))})
        yield paragraph(
            f"The total is the expected squared error at a new point, averaged over {self.x}. It is estimated from "
            f"{SAMPLES} simulated samples, each with fresh noise at the same {n} evenly spaced values of {self.x}.",
            "hint",
        )

    def _draw_again(self, _: Button) -> None:
        self.controls["sample"].value = self.controls["sample"].value % SAMPLES + 1

    def _draw_fits(self, place: int, draw: int) -> None:
        redraws, sample = self.redraws, self.redraws.samples[draw]
        _set_height(self.fit_chart, Span.around("y", np.r_[redraws.y.ravel(), redraws.truth]))
        earlier = redraws.fits[place, draw - 1 - np.arange(_OTHER_FITS)]
        self.others.show(*(Path(GRID[::2], curve[::2], SKY, 0.65) for curve in earlier))
        self.points.show(sample.points[self.x], sample.y)
        self.average.show(Path(GRID, redraws.average[place], ORANGE))
        grid = self.fit.grid(self.x, 0, 1)
        self.lines.show(Path(GRID, redraws.truth, TRUTH), Path(grid, trace(self.fit, {self.x: grid}, None)[0]))

    def _draw_errors(self, place: int) -> None:
        redraws, span = self.redraws, self.ladder.span
        known = redraws.total[np.isfinite(redraws.total)]
        top = 1.1 * min(known.max(), max(4 * known.min(), np.median(known))) if known.any() else 1.0
        _set_height(self.error_chart, Span("squared error", -0.02 * top, top))
        numbers = np.arange(1, len(self.ladder.models) + 1)
        self.floor.show(Path([span.low, span.high], [redraws.noise**2] * 2, DATA))
        self.parts.show(
            Path(numbers, redraws.bias_squared, ORANGE),
            Path(numbers, redraws.variance, SKY),
            Path(numbers, redraws.total, SECOND_FIT),
        )
        self.ring.show(place + 1, np.minimum(redraws.total[place], 0.97 * top))


def _set_height(chart: Chart, span: Span) -> None:
    if span != chart.y:
        chart.set_spans(y=span)
