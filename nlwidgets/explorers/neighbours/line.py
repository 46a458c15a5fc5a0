"""Nearest neighbours along one predictor: the stepped fit, and the window around the query."""

import numpy as np

from ...base.arrays import Floats
from ...charts.layers import Path, shaded
from ...charts.legend import Key, class_keys
from ...charts.palette import DATA, FIT, HANDLE, colour_of
from ...compute.neighbours.knn import KNNFit
from ...compute.outcome import means, probabilities
from ...compute.sample import Sample
from ..views.curve_view import CurveView
from .neighbourhood import NEIGHBOUR_KEY, RING_STYLE, Neighbourhood

_MOST_STEPS = 300


class NeighbourLine:
    """After `show`, `edges` bound the steps and `heights` has a row for each line: the mean, or a vote share."""

    def __init__(self, sample: Sample, x: str, shape: str) -> None:
        self.view = CurveView(sample, x, shape=shape)
        self.chart = self.view.chart
        self.rings = self.chart.dots(**RING_STYLE)
        self.prediction = self.chart.dots(HANDLE, "diamond", 90)
        self._ordered = np.sort(sample.columns[x].values)
        self._stepped: KNNFit | None = None
        keys = [Key("vote share" if sample.classes else "fit", FIT)]
        if len(sample.classes) > 2:
            keys = class_keys(sample.response, sample.classes)
        elif shape == "wide":
            keys.insert(0, Key("data", DATA, "circle"))
        self.chart.set_legend(*keys, NEIGHBOUR_KEY, Key("prediction", HANDLE, "diamond"))

    def show(self, near: Neighbourhood) -> None:
        if near.fit is not self._stepped:
            self.edges = self._edges(near.fit.model.k)
            middles = (self.edges[:-1] + self.edges[1:]) / 2
            self.heights, self._stepped = _lines(near.fit.outcome({self.view.x: middles})), near.fit
        query = near.query[self.view.x]
        ends = query + near.radius * near.fit.scales[0] * np.array([-1, 1])
        window = shaded(ends[0], ends[1], self.chart.y, HANDLE, 0.1)
        corners = self.edges.repeat(2)[1:-1]
        steps = [Path(corners, line.repeat(2), colour_of(index)) for index, line in enumerate(self.heights)]
        self.view.lines.show(window, *steps)
        across, heights = self.view.spots
        self.rings.show(across[near.ringed], heights[near.ringed])
        self.prediction.show(query, _lines(near.outcome[None]).max())

    def is_off_the_steps(self, near: Neighbourhood) -> bool:
        """Whether the query is exactly on a jump, where the rows tied on both sides give a value of its own."""
        offsets = self.view.spots[0][near.rows] - near.query[self.view.x]
        is_even = near.radius > 0 and np.isclose(offsets.max(), -offsets.min(), atol=0)
        return bool(is_even and len(near.rows) > near.fit.model.k)

    def _edges(self, k: int) -> Floats:
        """The fit jumps where one row leaves the window and the row K places on enters: midway between them."""
        low, high = self.chart.x.low, self.chart.x.high
        jumps = np.unique((self._ordered[:-k] + self._ordered[k:]) / 2)
        return np.r_[low, jumps, high] if len(jumps) <= _MOST_STEPS else np.linspace(low, high, _MOST_STEPS)


def _lines(outcome: Floats) -> Floats:
    """The mean; the share of the second of two classes; or the share of each of several."""
    shares = probabilities(outcome).T
    return shares if len(shares) > 2 else means(outcome)[None]
