"""Neighbours for a fine grid in the plane: search once for each small tile, and let its queries rank those few."""

from collections.abc import Callable

import numpy as np

from ...base.arrays import Floats, Integers

_QUERIES_PER_TILE = 25
_BLOCK_CELLS = 100_000


def nearest_by_tiles(
    places: Floats, search: Callable[[Floats, int], tuple[Floats, Integers]], queries: Floats, depth: int, p: float
) -> tuple[Floats, Integers]:
    """Distances to the `depth` nearest places, and those places: each depth × queries. `p` is 1 or 2."""
    across, up = np.ascontiguousarray(queries.T)
    tile, centres = _tiles(across, up)
    spare = 2 * np.sqrt(depth) + 2 + 8 * np.sqrt(depth * len(places) * _QUERIES_PER_TILE / len(queries))
    width = min(8 * int((depth + spare + 7) // 8), len(places))
    radius, candidates = search(centres, width)
    positions = [values[candidates] for values in places.T]
    size = np.square if p == 2 else np.abs
    distance, rank = np.empty((depth, len(queries))), np.empty((depth, len(queries)), dtype=np.int64)
    for start in range(0, len(queries), step := _BLOCK_CELLS // width + 1):
        block = slice(start, start + step)
        gaps = [own.take(tile[block], axis=0) for own in positions]
        for gap, values in zip(gaps, (across, up), strict=True):
            size(np.subtract(gap, values[block, None], out=gap), out=gap)
        _write_smallest(np.add(gaps[0], gaps[1], out=gaps[0]), distance[:, block], rank[:, block])
    place = candidates.take(rank + tile * width)
    if p == 2:
        np.sqrt(distance, out=distance)
    # A place that the tile's search missed may be nearer only if the query's reach passes that search's.
    off_centre = (size(across - centres[:, 0].take(tile)) + size(up - centres[:, 1].take(tile))) ** (1 / p)
    unsure = np.flatnonzero(distance[-1] + off_centre > radius[:, -1].take(tile))
    if width < len(places) and len(unsure):
        distance[:, unsure], place[:, unsure] = (found.T for found in search(queries[unsure], depth))
    return distance, place


def _tiles(across: Floats, up: Floats) -> tuple[Integers, Floats]:
    """Each query's square tile, and the tiles' centres."""
    low, extent = np.array([across.min(), up.min()]), np.array([np.ptp(across), np.ptp(up)])
    count = len(across) / _QUERIES_PER_TILE
    side = max(np.sqrt(extent.prod() / count), extent.max() / count) or 1.0
    columns, rows = (extent // side).astype(int) + 2
    tile = ((across - low[0]) / side).astype(np.intp) * rows + ((up - low[1]) / side).astype(np.intp)
    return tile, low + (np.column_stack(np.divmod(np.arange(columns * rows), rows)) + 0.5) * side


def _write_smallest(values: Floats, smallest: Floats, columns: Integers) -> None:
    """Write each row's smallest values, in order, down a column of `smallest`, and where they stood into `columns`.

    This is `argsort` and `take` in one plain sort, which is the quicker. Floats of 0 or more sort as their bits do,
    so each value's last few bits, which are only rounding, can carry its column's number. It spoils `values`.
    """
    last_bits = (1 << (values.shape[1] - 1).bit_length()) - 1
    tagged = values.view(np.int64)
    tagged &= ~last_bits
    tagged |= np.arange(values.shape[1])
    tagged.sort(axis=1)
    first = tagged[:, : len(smallest)].T
    np.bitwise_and(first, last_bits, out=columns)
    np.bitwise_and(first, ~last_bits, out=smallest.view(np.int64))
