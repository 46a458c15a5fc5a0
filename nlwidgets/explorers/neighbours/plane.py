"""Nearest neighbours over two predictors: regions, and the ball around the query."""

from collections.abc import Hashable

import numpy as np

from ...base.arrays import Floats
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.palette import DATA, HANDLE, colour_of, rgb
from ...charts.pictures import indexed_image
from ...compute.neighbours.knn import KNNFit
from ...compute.outcome import of_classes, probabilities, winners
from ...compute.sample import Sample
from ..views.region_view import RegionView
from .neighbourhood import NEIGHBOUR_KEY, RING_STYLE, Neighbourhood

_CELLS = 160
_MOST_KS_A_SEARCH = 30
_SEARCHES_KEPT = 4
_BANDS = 5  # The whole grid at once would need 60 MB.


class GridSearches:
    """The outcomes on a view's grid. One search serves a run of K, and the latest few searches are kept."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Floats] = {}

    def at(self, fit: KNNFit, view: RegionView) -> Floats:
        """For each cell the mean, or else the winner's share and its position."""
        run = min(_MOST_KS_A_SEARCH, 120 // (len(fit.classes) + 1))
        number, place = divmod(fit.model.k - 1, run)
        key = fit.model.sharing_key(), number
        if (found := self._kept.pop(key, None)) is None:
            ks = range(number * run + 1, min((number + 1) * run, fit.n) + 1)
            grid = {name: np.array_split(values, _BANDS) for name, values in view.grid(fit).items()}
            bands = ({name: parts[band] for name, parts in grid.items()} for band in range(_BANDS))
            found = np.concatenate([_summary(fit, band, ks) for band in bands], axis=1)
        self._kept = dict([*self._kept.items(), (key, found)][-_SEARCHES_KEPT:])
        return found[place].astype(float)


def _summary(fit: KNNFit, points: dict[str, Floats], ks: range) -> Floats:
    found = fit.outcomes_by_k(points, ks)
    if not fit.classes:
        return found
    return of_classes(probabilities(found).max(axis=-1, keepdims=True), winners(found)).astype(np.float16)


class NeighbourMap:
    """With `is_shaded`, a region is paler where its class wins by less. `cells` holds what `GridSearches` gave."""

    def __init__(self, sample: Sample, x: str, y: str, shape: str, searches: GridSearches) -> None:
        self.view = RegionView(sample, x, y, shape, cells=_CELLS)
        self.chart, self._searches = self.view.chart, searches
        self.rings, self.ball = self.view.rings(**RING_STYLE), self.chart.paths(1.8)
        self.is_shaded = False
        self._reach = np.quantile(sample.heights, [0.05, 0.95]).tolist()  # One colour bar serves every K.
        self._painted: Hashable = None
        data = [] if sample.classes else [Key("data", DATA, "circle")]
        self.chart.set_legend(*self.view.keys, *data, Key("query", HANDLE, "diamond"), NEIGHBOUR_KEY)

    def show(self, near: Neighbourhood) -> None:
        wanted = near.fit.model, self.is_shaded
        if wanted != self._painted or not self.view.regions.mark.visible:
            self.cells = self._searches.at(near.fit, self.view)
            self._paint(len(near.fit.classes))
            self._painted = wanted
        across, up = self._outline(near)
        self.ball.show(Path(across, up, HANDLE, fill=0.08, outline=HANDLE))
        self.rings.show(*near.ringed_in(self.view.x, self.view.y))

    def _paint(self, classes: int) -> None:
        if not (classes and self.is_shaded):
            self.view.show_outcome(self.cells, self._reach)
            return
        share, winner = (part(self.cells).reshape(_CELLS, _CELLS) for part in (probabilities, winners))
        shades = min(256 // classes, 20)
        lead = ((share - 1 / classes) / (1 - 1 / classes)).clip(0, 1)
        opacities = np.linspace(14, 100, shades).astype(int).tolist()
        colours = [(*rgb(colour_of(index)), opacity) for index in range(classes) for opacity in opacities]
        self.view.regions.show(indexed_image(winner * shades + (lead * (shades - 1)).round(), colours))

    def _outline(self, near: Neighbourhood) -> Floats:
        """The points as far from the query as its farthest neighbour, in the units of the axes."""
        angles = np.linspace(0, 2 * np.pi, 65)
        directions = np.array([np.cos(angles), np.sin(angles)])
        unit_ball = directions / np.linalg.norm(directions, near.fit.model.p, axis=0)
        # A constant predictor has an infinite scale: the ball runs right across the chart that way.
        reach = [
            near.radius * scale if np.isfinite(scale) else 10 * span.width
            for scale, span in zip(near.fit.scales, (self.chart.x, self.chart.y), strict=True)
        ]
        return (unit_ball.T * reach + list(near.query.values())).T
