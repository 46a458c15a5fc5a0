"""Find the nearest training points. Rows at the same place are pooled into one site."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from scipy.spatial import cKDTree

from ...base.arrays import Floats, Integers
from ...base.errors import InputError
from .scan import beats_a_tree, scan

_QUERIES_PER_TILE = 25
_TILE_BLOCK = 100_000


def rounding_tolerance(distance: Floats, magnitude: Floats) -> Floats:
    """How far two distances can differ by rounding alone, from a point whose coordinates have this size."""
    return 1e-10 * distance + 16 * np.finfo(float).eps * magnitude


class Sites:
    """The distinct rows of `coordinates` (rows × predictors) in sorted order, under the Minkowski distance p."""

    def __init__(self, coordinates: Floats, p: float = 2) -> None:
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

    def totals(self, values: Floats) -> Floats:
        """The sum of the rows' values at each site."""
        return np.bincount(self.of_row, values)

    @cached_property
    def _finder(self) -> Callable[..., tuple[Floats, Integers]]:
        if beats_a_tree(self.coordinates, self.p):
            return partial(scan, self.coordinates)
        return cKDTree(self.coordinates, balanced_tree=False, compact_nodes=False).query

    def nearest(self, queries: Floats, depth: int) -> tuple[Floats, Integers]:
        """Distances to the `depth` nearest sites, and those sites: each depth × queries."""
        if queries.shape[1] == 2 and self.p in (1, 2) and len(queries) > max(2_000, 4 * len(self)):
            return self._nearest_by_tiles(queries, depth)
        distance, site = self._search(queries, depth)
        return np.ascontiguousarray(distance.T), np.ascontiguousarray(site.T)

    def reach_on_line(self, x: Floats, k: int) -> Floats:
        """With one predictor, the distance from each x to its k-th nearest row."""
        rows = np.repeat(self.coordinates[:, 0], self.counts)
        first = np.searchsorted((rows[: len(rows) - k] + rows[k:]) / 2, x)
        return np.maximum(x - rows[first], rows[first + k - 1] - x)

    def _search(self, queries: Floats, depth: int) -> tuple[Floats, Integers]:
        distance, site = self._finder(queries, depth, p=self.p)
        if np.isinf(distance).any():
            raise InputError(f"Distances overflow with p={self.p:g}. Use scale=True or a smaller p.")
        return distance.reshape(-1, depth), site.reshape(-1, depth)

    def _nearest_by_tiles(self, queries: Floats, depth: int) -> tuple[Floats, Integers]:
        """For a fine grid: search once for each small tile, and let its queries rank those candidates."""
        across, up = np.ascontiguousarray(queries.T)
        low, extent = np.array([across.min(), up.min()]), np.array([np.ptp(across), np.ptp(up)])
        tiles = len(queries) / _QUERIES_PER_TILE
        side = max(np.sqrt(extent.prod() / tiles), extent.max() / tiles) or 1.0
        columns, rows = (extent // side).astype(int) + 2
        tile = ((across - low[0]) / side).astype(np.intp) * rows + ((up - low[1]) / side).astype(np.intp)
        centres = low + (np.column_stack(np.divmod(np.arange(columns * rows), rows)) + 0.5) * side
        spare = 2 * np.sqrt(depth) + 2 + 8 * np.sqrt(depth * len(self) / tiles)
        width = min(8 * int((depth + spare + 7) // 8), len(self))
        radius, candidates = self._search(centres, width)
        places = [values[candidates] for values in self.coordinates.T]
        # The low bits of each distance carry its candidate's number through the sort.
        mask = (1 << (width - 1).bit_length()) - 1
        keys = np.empty((depth, len(queries)), dtype=np.int64)
        size = np.square if self.p == 2 else np.abs
        for start in range(0, len(queries), step := _TILE_BLOCK // width + 1):
            block = slice(start, start + step)
            gaps = [place.take(tile[block], axis=0) for place in places]
            for gap, values in zip(gaps, (across, up), strict=True):
                size(np.subtract(gap, values[block, None], out=gap), out=gap)
            packed = np.add(gaps[0], gaps[1], out=gaps[0]).view(np.int64)
            packed &= ~mask
            packed |= np.arange(width)
            packed.sort(axis=1)
            keys[:, block] = packed[:, :depth].T
        site = candidates.take((keys & mask) + tile * width)
        keys &= ~mask
        distance = np.sqrt(keys.view(float)) if self.p == 2 else keys.view(float)
        off_centre = (size(across - centres[:, 0].take(tile)) + size(up - centres[:, 1].take(tile))) ** (1 / self.p)
        unsure = np.flatnonzero(distance[-1] + off_centre > radius[:, -1].take(tile))
        if width < len(self) and len(unsure):
            distance[:, unsure], site[:, unsure] = (found.T for found in self._search(queries[unsure], depth))
        return distance, site
