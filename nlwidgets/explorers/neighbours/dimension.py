"""The curse of dimensionality: add columns of noise, and watch the neighbours stop being near."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...base.arrays import Floats, Table
from ...base.errors import InputError
from ...base.limits import whole_number
from ...charts.chart import Chart
from ...charts.layers import Path, band, shaded
from ...charts.legend import Key
from ...charts.markup import facts
from ...charts.palette import DATA, FIT, HANDLE
from ...charts.span import Span
from ...compute.columns import Column
from ...compute.evaluation.validation import validate_sample
from ...compute.neighbours.knn import KNN
from ...compute.sample import Sample
from ...controls.positions import PointPicker
from ...controls.sliders import KSlider
from ...controls.stages import StageSlider
from ..dashboard import Dashboard
from ..views.numeric_axes import read_numeric, two_columns
from ..views.region_view import RegionView
from .neighbourhood import NEIGHBOUR_KEY, RING_STYLE, Neighbourhood

_COUNTS = (0, 1, 2, 3, 5, 10, 20, 50, 100)
_MOST_ROWS, _MOST_K, _FOLDS = 1_000, 30, 5
_BINS = np.linspace(0, 1, 41)


class DimensionExplorer(Dashboard):
    """Scaled KNN on the two columns in `x` and on `noise` further columns of simulated, standard normal noise.

    `errors` has the cross-validated error for each K (rows) and each of the `counts` of noise columns.

    >>> moons = nl.datasets.simulated_classes("moons")
    >>> nl.DimensionExplorer(moons, x=["x1", "x2"], y="group", noise=1).code
    "nl.KNN(['x1', 'x2', 'noise 1'], k=10, scale=True)"
    """

    def __init__(
        self,
        data: Table,
        x: Sequence[str],
        y: Any,
        noise: int = 0,
        k: int = 10,
        query: Any = None,
        seed: int = 0,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        weights: Any = None,
    ) -> None:
        self.x = two_columns(x)
        self.counts = sorted({*_COUNTS, whole_number("noise", noise, 0, _COUNTS[-1])})
        generator = np.random.default_rng(whole_number("seed", seed, 0, 2**63))
        self.sample = sample = _with_noise(read_numeric(data, self.x, y, family, weights=weights), generator)
        self._query_noise = generator.normal(size=_COUNTS[-1]).tolist()
        if sample.n < 2 * _FOLDS:
            raise InputError(f"data has {sample.n} complete rows. Give at least {2 * _FOLDS}, to cross-validate.")
        ks = range(1, min(max(_MOST_K, whole_number("k", k, 1, _MOST_ROWS)), sample.n // 2) + 1)
        runs = [validate_sample([self._knn(count, k) for k in ks], sample, _FOLDS, seed=seed) for count in self.counts]
        self.errors = np.column_stack([run.mean for run in runs])
        self.view = RegionView(sample, *self.x, "half", "The two real predictors", cells=1)
        self.view.chart.set_legend(*self.view.keys, Key("query", HANDLE, "diamond"), NEIGHBOUR_KEY)
        self.rings = self.view.rings(**RING_STYLE)
        across = Span("distance ÷ the largest", 0, 1.02)
        histogram = Chart(across, Span("share of rows", 0, 0.3), "half", "Distances from the query")
        histogram.set_legend(Key("all rows", DATA, "band"), Key("reach of the neighbours", HANDLE, "band"))
        self.bars = histogram.paths()
        controls: dict[str, Any] = {
            "noise": StageSlider(self.counts, noise, "Noise columns"),
            "k": KSlider(k, max=len(ks)),
            "query": PointPicker(self.view.chart.x, self.view.chart.y, query, "Query"),
        }
        controls["query"].attach(self.view.chart, click=True)
        hint = "Drag the ◆ to move the query. Its noise values are drawn at random, as the rows' are."
        self.launch(controls, [self.view.chart, histogram, self._error_chart()], large, hint, visible=visible)
        self.add_class("nl-paired")

    def update(self, noise: int, k: int, query: tuple[float, float]) -> Iterator[str]:
        fit = self.use(self._knn(noise, k), self.sample)
        if k > len(self.errors):
            raise InputError(f"k={k} was not cross-validated. Give a k of at most {len(self.errors)}.")
        place = dict(zip(fit.model.x, [*query, *self._query_noise], strict=False))
        self.neighbourhood = near = Neighbourhood.of(fit, place)
        self.note(*near.notes())
        self.rings.show(*near.ringed_in(*self.x))
        distances = np.linalg.norm(fit.coordinates(self.sample.points) - list(place.values()) / fit.scales, axis=1)
        self._draw_distances(distances / distances.max(), near.radius / distances.max())
        errors, position = self.errors[k - 1], self.counts.index(noise)
        self.curve.show(Path(np.log1p(self.counts), errors))
        self.spot.show(np.log1p(noise), errors[position])
        yield facts({"predictors": 2 + noise, "nearest ÷ farthest row": distances.min() / distances.max()}, 2)
        yield facts({f"cross-validated {self._metric}": errors[position], "with no predictor": self._guess}, 3)
        yield near.votes() if fit.classes else near.summary()

    @property
    def code(self) -> str:
        """A long run of noise columns is written as a comprehension."""
        count = self.values["noise"]
        names = [f"noise {number}" for number in range(1, count + 1)]
        short = f"{list(self.x)!r} + [f'noise {{i}}' for i in range(1, {count + 1})]"
        return super().code.replace(repr([*self.x, *names]), short) if count > 3 else super().code

    def _knn(self, noise: int, k: int) -> KNN:
        return KNN(list(self.sample.columns)[: 2 + noise], k, scale=True)

    def _draw_distances(self, distances: Floats, reach: float) -> None:
        shares = (np.histogram(distances, _BINS)[0] / len(distances)).repeat(2)
        bars = band(_BINS.repeat(2)[1:-1], 0 * shares, shares, DATA, 0.55)
        self.bars.show(shaded(0, reach, self.charts[1].y, HANDLE, 0.16), *bars)

    def _error_chart(self) -> Chart:
        y, shares = self.sample.y, self.sample.row_weights / self.sample.row_weights.sum()
        self._metric = "error rate" if self.sample.classes else "RMSE"
        if self.sample.classes:
            self._guess = float(1 - np.bincount(y.astype(int), shares).max())
        else:
            self._guess = float(np.sqrt(shares @ np.square(y - shares @ y)))
        ticks = {round(float(np.log1p(count)), 6): str(count) for count in _COUNTS}
        across = Span("noise columns", -0.1, max(ticks) + 0.1, ticks)
        up = Span.around(self._metric, np.r_[0, self.errors.ravel(), self._guess], 0.08)
        chart = Chart(across, up, "strip")
        chart.set_legend(Key("cross-validated", FIT), Key("with no predictor", DATA, "dashed"))
        chart.paths(1.5, "dashed", keep=True).show(Path([across.low, across.high], [self._guess] * 2, DATA))
        self.curve, self.spot = chart.paths(), chart.dots(FIT, size=110)
        return chart


def _with_noise(sample: Sample, generator: np.random.Generator) -> Sample:
    """The sample with every noise column. No search is quick in 100 dimensions, so it may lose rows."""
    if sample.n > _MOST_ROWS:
        note = f"This uses {_MOST_ROWS:,} of the {sample.n:,} rows, chosen at random."
        sample = replace(sample.take(generator.permutation(sample.n)[:_MOST_ROWS]), notes=(*sample.notes, note))
    names = [name for number in range(1, _COUNTS[-1] + 3) if (name := f"noise {number}") not in sample.columns]
    noise = {name: Column(name, generator.normal(size=sample.n)) for name in names[: _COUNTS[-1]]}
    return replace(sample, columns={**sample.columns, **noise})
