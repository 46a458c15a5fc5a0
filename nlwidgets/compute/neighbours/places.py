"""Find the nearest training points. Rows at the same place are pooled into one place."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from scipy.spatial import cKDTree

from ...base.arrays import Floats, Integers
from ...base.errors import InputError
from .scan import beats_a_tree, scan
from .tiles import nearest_by_tiles

_ROUNDING = 16 * np.finfo(float).eps


def rounding_tolerance(distance: Floats, magnitude: Floats) -> Floats:
    """How far two distances can differ by rounding alone, from a point whose coordinates have this size."""
    return 1e-10 * distance + _ROUNDING * magnitude


class Places:
    """The distinct rows of `coordinates` (rows × predictors) in sorted order, under the Minkowski distance p.

    `precisions` holds each predictor's `Column.precision`.
    """

    def __init__(self, coordinates: Floats, p: float = 2, precisions: Floats | None = None) -> None:
        coarse = np.zeros(coordinates.shape[1]) if precisions is None else precisions
        self._coarseness = np.maximum(2 * coarse / _ROUNDING, 1)
        order = coordinates[:, 0].argsort()
        first = coordinates[:, 0].take(order)
        is_new = np.concatenate([[True], first[1:] != first[:-1]])
        if not is_new.all() and coordinates.shape[1] > 1:  # Sorting by every column is several times slower.
            order = np.lexsort(coordinates.T[::-1])
            for column in coordinates.T[1:].take(order, axis=1):
                is_new[1:] |= column[1:] != column[:-1]
        self.coordinates, self.p = coordinates.take(order[is_new], axis=0), p
        self.of_row = np.empty(len(order), dtype=np.intp)
        self.of_row[order] = np.cumsum(is_new) - 1
        self.counts = np.bincount(self.of_row)

    def __len__(self) -> int:
        return len(self.coordinates)

    def magnitudes(self, queries: Floats) -> Floats:
        """The size of each query for `rounding_tolerance`; larger for predictors that were stored with fewer digits."""
        return np.abs(queries) @ self._coarseness

    def totals(self, values: Floats) -> Floats:
        """The sum of the rows' values at each place."""
        return np.bincount(self.of_row, values)

    @cached_property
    def _finder(self) -> Callable[..., tuple[Floats, Integers]]:
        if beats_a_tree(self.coordinates, self.p):
            return partial(scan, self.coordinates)
        return cKDTree(self.coordinates, balanced_tree=False, compact_nodes=False).query

    def nearest(self, queries: Floats, depth: int) -> tuple[Floats, Integers]:
        """Distances to the `depth` nearest places, and those places: each depth × queries."""
        if queries.shape[1] == 2 and self.p in (1, 2) and len(queries) > max(2_000, 4 * len(self)):
            return nearest_by_tiles(self.coordinates, self._search, queries, depth, self.p)
        distance, place = self._search(queries, depth)
        return np.ascontiguousarray(distance.T), np.ascontiguousarray(place.T)

    def reach_on_line(self, x: Floats, k: int) -> Floats:
        """With one predictor, the distance from each x to its k-th nearest row."""
        rows = np.repeat(self.coordinates[:, 0], self.counts)
        first = np.searchsorted((rows[: len(rows) - k] + rows[k:]) / 2, x)
        return np.maximum(x - rows[first], rows[first + k - 1] - x)

    def _search(self, queries: Floats, depth: int) -> tuple[Floats, Integers]:
        distance, place = self._finder(queries, depth, p=self.p)
        if np.isinf(distance).any():
            raise InputError(f"Distances overflow with p={self.p:g}. Use scale=True or a smaller p.")
        return distance.reshape(-1, depth), place.reshape(-1, depth)
