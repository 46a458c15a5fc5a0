"""Build the stable bases as `Pieces`."""

from functools import cache

import numpy as np
from numpy.polynomial import legendre
from scipy.interpolate import BSpline

from ...base.arrays import Floats
from .piecewise import Pieces


def polynomial_pieces(low: float, high: float, degree: int) -> Pieces:
    return Pieces(np.array([low, high]), np.eye(degree + 1)[None], np.arange(degree + 1)[None])


def bspline_pieces(edges: Floats, degree: int, multiplicity: int = 1) -> Pieces:
    """Each repeat of a knot gives up the continuity of one more derivative."""
    shifted, size = edges - edges[0], degree + 1
    repeats = np.full(len(edges), multiplicity)
    repeats[0] = repeats[-1] = size
    knots = np.repeat(shifted, repeats)
    nodes, to_series = _interpolation(degree)
    sites = shifted[:-1, None] + (shifted[1:] - shifted[:-1])[:, None] * nodes
    # B-splines `size` apart never overlap, so one spline holds them all.
    combs = np.eye(size)[np.arange(len(knots) - size) % size]
    first = multiplicity * np.arange(len(sites))[:, None]
    active = first + (np.arange(size) - first) % size
    return Pieces(edges, to_series @ BSpline.construct_fast(knots, combs, degree)(sites), active)


def natural_pieces(edges: Floats) -> Pieces:
    """Cubic B-splines with no curvature at the outer knots, and a straight piece beyond each."""
    cubic, count, widths = bspline_pieces(edges, 3), len(edges), np.diff(edges)
    # Zero curvature makes the second coefficient from each end a weighted mean of its neighbours.
    few = min(count, 4)
    active = np.minimum(np.maximum(np.arange(-2, count - 1), 0), count - few)[:, None] + np.arange(few)
    old, new = cubic.active[:, :, None], active[1:-1, None]
    combine = 1.0 * ((old - 1).clip(0, count - 1) == new)
    for row, outer, inner, near in ((1, 0, 1, widths[:2]), (count, count - 1, count - 2, widths[::-1][:2])):
        share = near[0] / (near[0] + near.sum()) if count > 2 else 1 / 3
        ends = slice(0, 2) if outer == 0 else slice(-2, None)
        combine[ends] += share * (old[ends] == row) * (1.0 * (new[ends] == inner) - (new[ends] == outer))
    series = np.zeros((count + 1, 4, few))
    series[1:-1] = cubic.series @ combine
    reach = edges[-1] - edges[0]
    for tail, beside, side in ((0, 1, -1), (-1, -2, 1)):
        # At ±1 the Legendre polynomials are (±1)ᵏ, and their slopes k(k + 1) / 2 times (±1)ᵏ⁺¹.
        series[tail, 1] = [0, 1, 3 * side, 6] @ series[beside] * (reach / widths[tail])
        series[tail, 0] = [1, side, 1, side] @ series[beside] + side * series[tail, 1]
    return Pieces(np.concatenate([[edges[0] - reach], edges, [edges[-1] + reach]]), series, active)


def cyclic_pieces(edges: Floats) -> Pieces:
    """Cubic B-splines round a circle, on which the last edge is the first. Function i is centred on edge i."""
    period, count = edges[-1] - edges[0], len(edges) - 1
    unrolled = bspline_pieces(np.concatenate([edges[-4:-1] - period, edges, edges[1:4] + period]), 3)
    return Pieces(edges, unrolled.series[3:-3], (unrolled.active[3:-3] - 4) % count)


@cache
def _interpolation(degree: int) -> tuple[Floats, Floats]:
    """Nodes in (0, 1), and the matrix from a polynomial's values there to its Legendre series."""
    nodes, _ = legendre.leggauss(degree + 1)
    return (nodes + 1) / 2, np.linalg.inv(legendre.legvander(nodes, degree))
