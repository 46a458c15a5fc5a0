"""Find neighbours by measuring the distance to every site, which in many dimensions beats a tree."""

import numpy as np
from scipy.spatial.distance import cdist

from ...base.arrays import Flags, Floats, Integers

_BLOCK_CELLS = 400_000
_SPARE = 3
_FEWEST_DIMENSIONS = 5


def beats_a_tree(sites: Floats, p: float) -> bool:
    """A tree's work doubles with each dimension. Predictors with little spread hardly count as dimensions."""
    if sites.shape[1] < _FEWEST_DIMENSIONS or p not in (1, 2) or len(sites) < 2:
        return False
    spread = (sites / np.abs(sites).max()).var(axis=0)
    dimensions = spread.sum() ** 2 / (spread @ spread + 1e-300)
    return bool(dimensions > max(_FEWEST_DIMENSIONS, np.log2(len(sites) / 500)))


def scan(sites: Floats, queries: Floats, depth: int, p: float) -> tuple[Floats, Integers]:
    """Distances to the `depth` nearest sites, and those sites: each queries × depth."""
    distance, site = np.empty((len(queries), depth)), np.empty((len(queries), depth), dtype=np.intp)
    shortlist = _Shortlist(sites, depth) if p == 2 and len(sites) > 8 * (depth + _SPARE) else None
    step = max(_BLOCK_CELLS // max(len(sites), depth * sites.shape[1]), 16)
    for start in range(0, len(queries), step):
        rows = np.arange(start, min(start + step, len(queries)))
        if shortlist:
            distance[rows], site[rows], is_sure = shortlist.nearest(queries[rows])
            rows = rows[~is_sure]
        if len(rows):
            every = cdist(queries[rows], sites, "minkowski", p=p)
            near = every.argpartition(depth - 1)[:, :depth]
            distance[rows], site[rows] = _in_order(np.take_along_axis(every, near, 1), near)
    return distance, site


def _in_order(distance: Floats, site: Integers) -> tuple[Floats, Integers]:
    order = distance.argsort()
    return np.take_along_axis(distance, order, 1), np.take_along_axis(site, order, 1)


class _Shortlist:
    """Euclidean neighbours, picked by one matrix product in single precision and then measured exactly."""

    def __init__(self, sites: Floats, depth: int) -> None:
        self.sites, self.depth, self.centre = sites, depth, sites.mean(axis=0)
        centred = sites - self.centre
        self.unit = np.abs(centred).max()
        centred /= self.unit
        # The sites stand in a table, whose columns' minima say which few columns need a closer look.
        self.height = int(np.sqrt(len(sites) / (depth + _SPARE)))
        self.width = -(-len(sites) // self.height)
        self.terms = np.zeros((sites.shape[1] + 1, self.height * self.width), dtype=np.float32)
        self.terms[:-1, : len(sites)] = -2 * centred.T
        self.terms[-1] = 1e30
        self.terms[-1, : len(sites)] = np.einsum("ij,ij->i", centred, centred)

    def nearest(self, queries: Floats) -> tuple[Floats, Integers, Flags]:
        """As `scan`, and whether rounding can have kept no nearer site off each shortlist."""
        count, wanted = len(queries), self.depth + _SPARE
        centred = np.ones((count, len(self.terms)))
        centred[:, :-1] = ((queries - self.centre) / self.unit).clip(-1e9, 1e9)
        own = np.einsum("ij,ij->i", centred, centred) - 1
        scores = centred.astype(np.float32) @ self.terms  # Squared distances, less the query's own square.
        columns = scores.reshape(count, self.height, -1).min(axis=1).argpartition(wanted - 1)[:, :wanted]
        site = (columns[:, :, None] + self.width * np.arange(self.height)).reshape(count, -1)
        scores = scores.take(site + scores.shape[1] * np.arange(count)[:, None])
        best = scores.argpartition(wanted - 1)[:, :wanted] + scores.shape[1] * np.arange(count)[:, None]
        site, cutoff = site.take(best), scores.take(best[:, -1]) + own
        gaps = self.sites.take(site, axis=0) - queries[:, None]
        distance, site = _in_order(np.sqrt(np.einsum("qsj,qsj->qs", gaps, gaps)), site)
        last = distance[:, self.depth - 1] / self.unit
        rounding = (len(self.terms) + 2) * np.finfo(np.float32).eps * (2 * np.sqrt(own) + last) ** 2
        return distance[:, : self.depth], site[:, : self.depth], last**2 + rounding < cutoff
