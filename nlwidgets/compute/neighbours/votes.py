"""Turn ranked neighbours into means and votes, for many K from one search, with ties kept."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ...base.arrays import Flags, Floats, Integers
from ..outcome import Outcomes, of_means, probabilities, winners
from ..sample import Sample
from .places import rounding_tolerance

Surroundings: TypeAlias = Callable[[Integers, int], tuple[Floats, Floats]]
"""For some queries and a depth: the distances (depth × queries), and what stands at each of those places
(totals × depth × queries): first the number of rows; then their weight, if rows have weights; then the sum of y,
or the votes for each class but the first."""

_BLOCK_CELLS = 400_000
_TIE_BREAK_DEPTH = 1_000


def row_totals(sample: Sample) -> Floats:
    """What each row adds to a neighbourhood, laid out as in `Surroundings`."""
    shares = [sample.y == position for position in range(1, len(sample.classes))] or [sample.y]
    if sample.weights is not None:
        weights = sample.weights / sample.weights.mean()
        return np.array([np.ones(sample.n), weights, *(weights * share for share in shares)])
    return np.array([np.ones(sample.n), *shares], dtype=np.int32 if sample.classes else float)


def pooled(by_row: Floats, cell: Integers, cells: int) -> Floats:
    """`row_totals` added up within cells."""
    return np.array([np.bincount(cell, values, cells) for values in by_row], dtype=by_row.dtype)


def count_votes(
    surroundings: Surroundings, magnitudes: Floats, ks: Integers, classes: int, depth: int, places: int
) -> Floats:
    """Each query's outcome for each K: Ks × queries × outcome. The search deepens until no tie is cut."""
    result = _blank(len(ks), len(magnitudes), classes)
    pending = np.arange(len(magnitudes))
    while len(pending):
        depth = min(depth, places)
        step = max(_BLOCK_CELLS // (max(depth, len(ks)) * max(classes // 2, 1)), 1)
        unfinished = []
        for start in range(0, len(pending), step):
            rows = pending[start : start + step]
            where = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows
            distance, totals = surroundings(rows, depth)
            result[:, where], is_open = _tally(distance, totals, magnitudes[where], ks, classes, depth == places)
            unfinished.append(rows[is_open])
        pending, depth = np.concatenate(unfinished), 2 * depth
    return result


def starts_of_ties(distance: Floats, magnitudes: Floats) -> Flags:
    """For each rank after the first, whether it is truly farther than the one before."""
    return distance[1:] - distance[:-1] > rounding_tolerance(distance[1:], magnitudes)


def _tally(
    distance: Floats, totals: Floats, magnitudes: Floats, ks: Integers, classes: int, is_whole: bool
) -> tuple[Floats, Flags]:
    depth, queries = distance.shape
    farther = starts_of_ties(distance, magnitudes)
    # A place is among the K nearest when fewer than K rows are strictly nearer.
    nearer = np.zeros((depth, queries), dtype=np.int16)
    for rank in range(1, depth):
        totals[:, rank] += totals[:, rank - 1]
        before = np.minimum(totals[0, rank - 1], ks.max()).astype(np.int16)
        np.maximum(nearer[rank - 1], before * farther[rank - 1], out=nearer[rank])
    is_open = (nearer[-1] < ks.max()) & (not is_whole)
    last = np.array([(nearer[1:] < k).sum(axis=0, dtype=np.int32) for k in ks.tolist()], dtype=np.intp)
    weighed = totals[-max(classes, 2) :]  # The first of these is the weight, or else the number of rows.
    found = weighed.reshape(len(weighed), -1).take(last * queries + np.arange(queries), axis=1)
    mass = np.where(found[0] > 0, found[0], 1)
    if not classes:
        return of_means(found[1] / mass), is_open
    outcome = _blank(len(ks), queries, classes)
    votes = _by_class(found)
    np.divide(votes, mass, out=np.moveaxis(probabilities(outcome), -1, 0))
    leading = _is_ahead(votes)
    winners(outcome)[:] = sum(leading[position] * np.int16(position) for position in range(1, classes))
    tied_k, tied_query = np.nonzero(leading.sum(axis=0, dtype=np.int8) > 1)
    if len(tied_query):
        ends = np.vstack([farther, np.full(queries, is_whole)])
        left = _break_ties(leading[:, tied_k, tied_query], tied_query, weighed, ends)
        winners(outcome)[tied_k, tied_query] = left.argmax(axis=0)
        if not is_whole and depth < _TIE_BREAK_DEPTH:
            is_open[tied_query[left.sum(axis=0) > 1]] = True
    return outcome, is_open


def _blank(ks: int, queries: int, classes: int) -> Outcomes:
    """Each class's values lie together in memory, as the tally writes them."""
    return np.moveaxis(np.empty((classes + 1, ks, queries)), 0, -1)


def _is_ahead(votes: Floats) -> Flags:
    """Which classes have the most votes. Sums of weights that differ by rounding alone are tied."""
    most = votes.max(axis=0)
    return votes >= (most if votes.dtype.kind == "i" else most * (1 - 1e-12))


def _by_class(totals: Floats) -> Floats:
    return np.concatenate([totals[:1] - totals[1:].sum(axis=0, dtype=totals.dtype), totals[1:]])


def _break_ties(leading: Flags, query: Integers, running: Floats, ends: Flags) -> Flags:
    """Going outward from the query, keep the tied classes that are ahead at each distance."""
    active = np.arange(len(query))
    for rank in range(running.shape[1]):
        votes = _by_class(running[:, rank].take(query[active], axis=1)) * ends[rank].take(query[active])
        votes = (votes + 1) * leading.take(active, axis=1)
        leading[:, active] = ahead = _is_ahead(votes)
        if not len(active := active[ahead.sum(axis=0, dtype=np.int8) > 1]):
            break
    return leading
