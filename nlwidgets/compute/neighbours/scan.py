"""Find neighbours by measuring the distance to every place, which in many dimensions beats a tree."""

import numpy as np
from scipy.spatial.distance import cdist

from ...base.arrays import Flags, Floats, Integers

_BLOCK_CELLS = 400_000
_SPARE = 3
_FEWEST_DIMENSIONS = 5


def beats_a_tree(places: Floats, p: float) -> bool:
    """A tree's work doubles with each dimension. Predictors with little spread hardly count as dimensions."""
    if places.shape[1] < _FEWEST_DIMENSIONS or p not in (1, 2) or len(places) < 2:
        return False
    spread = (places / np.abs(places).max()).var(axis=0)
    dimensions = spread.sum() ** 2 / (spread @ spread + 1e-300)
    return bool(dimensions > max(_FEWEST_DIMENSIONS, np.log2(len(places) / 500)))


def scan(places: Floats, queries: Floats, depth: int, p: float) -> tuple[Floats, Integers]:
    """Distances to the `depth` nearest places, and those places: each queries × depth."""
    distance, place = np.empty((len(queries), depth)), np.empty((len(queries), depth), dtype=np.intp)
    shortlist = _Shortlist(places, depth) if p == 2 and len(places) > 8 * (depth + _SPARE) else None
    step = max(_BLOCK_CELLS // max(len(places), depth * places.shape[1]), 16)
    for start in range(0, len(queries), step):
        rows = np.arange(start, min(start + step, len(queries)))
        if shortlist:
            distance[rows], place[rows], is_sure = shortlist.nearest(queries[rows])
            rows = rows[~is_sure]
        if len(rows):
            every = cdist(queries[rows], places, "minkowski", p=p)
            near = every.argpartition(depth - 1)[:, :depth]
            distance[rows], place[rows] = _in_order(np.take_along_axis(every, near, 1), near)
    return distance, place


def _in_order(distance: Floats, place: Integers) -> tuple[Floats, Integers]:
    order = distance.argsort()
    return np.take_along_axis(distance, order, 1), np.take_along_axis(place, order, 1)


class _Shortlist:
    """Euclidean neighbours, picked by one matrix product in single precision and then measured exactly."""

    def __init__(self, places: Floats, depth: int) -> None:
        self.places, self.depth, self.centre = places, depth, places.mean(axis=0)
        centred = places - self.centre
        self.unit = np.abs(centred).max()
        centred /= self.unit
        # The places stand in a table, whose columns' minima say which few columns need a closer look.
        self.height = int(np.sqrt(len(places) / (depth + _SPARE)))
        self.width = -(-len(places) // self.height)
        self.terms = np.zeros((places.shape[1] + 1, self.height * self.width), dtype=np.float32)
        self.terms[:-1, : len(places)] = -2 * centred.T
        self.terms[-1] = 1e30
        self.terms[-1, : len(places)] = np.einsum("ij,ij->i", centred, centred)

    def nearest(self, queries: Floats) -> tuple[Floats, Integers, Flags]:
        """As `scan`, and whether rounding can have kept no nearer place off each shortlist."""
        count, wanted = len(queries), self.depth + _SPARE
        centred = np.ones((count, len(self.terms)))
        centred[:, :-1] = ((queries - self.centre) / self.unit).clip(-1e9, 1e9)
        own = np.einsum("ij,ij->i", centred, centred) - 1
        scores = centred.astype(np.float32) @ self.terms  # Squared distances, less the query's own square.
        columns = scores.reshape(count, self.height, -1).min(axis=1).argpartition(wanted - 1)[:, :wanted]
        place = (columns[:, :, None] + self.width * np.arange(self.height)).reshape(count, -1)
        scores = scores.take(place + scores.shape[1] * np.arange(count)[:, None])
        best = scores.argpartition(wanted - 1)[:, :wanted] + scores.shape[1] * np.arange(count)[:, None]
        place, cutoff = place.take(best), scores.take(best[:, -1]) + own
        gaps = self.places.take(place, axis=0) - queries[:, None]
        distance, place = _in_order(np.sqrt(np.einsum("qsj,qsj->qs", gaps, gaps)), place)
        last = distance[:, self.depth - 1] / self.unit
        rounding = (len(self.terms) + 2) * np.finfo(np.float32).eps * (2 * np.sqrt(own) + last) ** 2
        return distance[:, : self.depth], place[:, : self.depth], last**2 + rounding < cutoff
