"""K nearest neighbours: drag a query and see whose responses make its prediction."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...base.arrays import Table
from ...base.errors import InputError
from ...base.limits import MAX_NEIGHBOURS, column_names, whole_number
from ...charts.markup import facts
from ...charts.style import set_class
from ...compute.neighbours.knn import KNN, KNNFit
from ...compute.sample import Sample
from ...controls.player import Player
from ...controls.positions import PointPicker, PositionSlider
from ...controls.sliders import Choice, KSlider, Switch
from ..dashboard import Dashboard
from ..views.numeric_axes import read_numeric
from .line import NeighbourLine
from .neighbourhood import Neighbourhood
from .plane import GridSearches, NeighbourMap

_METRICS = {1.0: "Manhattan, p = 1", 2.0: "Euclidean, p = 2", math.inf: "largest gap, p = ∞"}


class NeighbourExplorer(Dashboard):
    """KNN on one predictor, or on a list of two, for a number or for classes.

    `second_k` adds a chart beside the first, and the K sliders run to `max_k`. With two predictors, `p` is the
    Minkowski power, `scale` divides each by its standard deviation, and `shares` shades regions by vote share.

    >>> men = nl.datasets.prostate().query("train")
    >>> near = nl.NeighbourExplorer(men, x="age", y="lpsa", k=3, query=65).neighbourhoods[0]
    >>> len(near.rows), round(near.prediction, 5)
    (5, 2.17404)
    """

    def __init__(
        self,
        data: Table,
        x: str | Sequence[str],
        y: Any,
        k: int = 5,
        query: Any = None,
        second_k: int | None = None,
        p: float = 2,
        scale: bool = False,
        shares: bool = False,
        max_k: int = 30,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        weights: Any = None,
    ) -> None:
        self.x = column_names("x", x)
        if len(self.x) > 2:
            raise InputError(f"x={list(self.x)!r} cannot be drawn. Give one column, or a list of two.")
        start = KNN(self.x, k, p, scale)
        self.sample = sample = read_numeric(data, self.x, y, family, weights=weights)
        most = min(whole_number("max_k", max_k, 1, MAX_NEIGHBOURS), sample.n)
        controls: dict[str, Any] = {"k": KSlider(k, max=most)}
        if second_k is not None:
            second_k = whole_number("second_k", second_k, 1, MAX_NEIGHBOURS)
            controls["second_k"] = KSlider(second_k, max=most, description="Second K")
        self.panels = self._panels(len(controls))
        chart = self.panels[0].chart
        if len(self.x) == 1:
            controls["query"] = swept = PositionSlider(query, chart.x.low, chart.x.high, f"Query {self.x[0]}", chart.x)
        else:
            controls["query"] = PointPicker(chart.x, chart.y, query, "Query")
            swept = controls["query"].sliders[0]
            metrics = {_METRICS.get(power, f"Minkowski, p = {power:g}"): power for power in sorted({*_METRICS, 4, p})}
            controls |= {"p": Choice(metrics, start.p, "Distance"), "scale": Switch(scale, "Scale the predictors")}
            if sample.classes:
                controls["shares"] = Switch(shares, "Shade by vote share")
        for panel in self.panels:
            controls["query"].attach(panel.chart, click=True)
        self.players = {"query": Player(swept, "Sweep the query"), "k": Player(controls["k"], "Sweep K", 450)}
        self._start_model = start
        self._fits: list[KNNFit] = []
        hint = f"Drag the {'▲' if len(self.x) == 1 else '◆'}, or click the chart, to move the query."
        self.launch(
            controls, [panel.chart for panel in self.panels], large, hint, list(self.players.values()), visible=visible
        )
        set_class(self, "nl-paired", second_k is not None)

    def update(
        self, k: int, query: Any, second_k: int | None = None, shares: bool = False, **distance: Any
    ) -> Iterator[str]:
        self.neighbourhoods: list[Neighbourhood] = []
        self.model = replace(self._start_model, k=k, **distance)
        models = [self.model] if second_k is None else [self.model, replace(self.model, k=second_k)]
        for chart, model in zip(self.charts, models, strict=True):
            chart.set_legend(*chart.legend, title=f"K = {model.k}")
        self._fits = [refit(model, self.sample, self._fits) for model in models]
        self.fit = self._fits[0]
        place = dict(zip(self.x, query if len(self.x) == 2 else [query], strict=True))
        self.neighbourhoods = [Neighbourhood.of(fit, place) for fit in self._fits]
        self.note(*self.fit.notes, *self.neighbourhoods[0].range_notes())
        yield facts({f"at {name}": self.sample.columns[name].label(value) for name, value in place.items()}, 6)
        for panel, near in zip(self.panels, self.neighbourhoods, strict=True):
            if isinstance(panel, NeighbourMap):
                panel.is_shaded = shares
            panel.show(near)
            self.note(*near.notes())
            if isinstance(panel, NeighbourLine) and panel.is_off_the_steps(near):
                self.note("The query is midway between tied rows, so its prediction can lie off the steps.")
            yield near.summary()
            if self.sample.classes:
                yield near.votes()
            if second_k is None:
                yield near.roll_call() if self.sample.classes else near.listing()

    def reset(self) -> None:
        for player in self.players.values():
            player.stop()
        super().reset()

    def _panels(self, count: int) -> Sequence[NeighbourLine | NeighbourMap]:
        if len(self.x) == 1:
            return [NeighbourLine(self.sample, self.x[0], "half" if count > 1 else "wide") for _ in range(count)]
        searches, shape = GridSearches(), "half" if count > 1 else "square"
        return [NeighbourMap(self.sample, self.x[0], self.x[1], shape, searches) for _ in range(count)]


def refit(model: KNN, sample: Sample, earlier: Sequence[KNNFit]) -> KNNFit:
    """Fit `model`, borrowing the search tree of an earlier fit to `sample` that differs only in K."""
    relatives = [fit for fit in earlier if fit.model.sharing_key() == model.sharing_key()]
    if not relatives or model.k > sample.n:
        return model.fit_sample(sample)
    return next((fit for fit in relatives if fit.model == model), replace(relatives[0], model=model))
