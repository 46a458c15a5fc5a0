"""Build the stable bases as `Pieces`. Each leaves one function out, for the intercept to supply."""

from functools import cache

import numpy as np
from numpy.polynomial import legendre
from scipy.interpolate import BSpline

from .arrays import Floats
from .piecewise import Pieces


def polynomial_pieces(low: float, high: float, degree: int) -> Pieces:
    return Pieces(np.array([low, high]), np.eye(degree + 1)[None, :, 1:])


def bspline_pieces(edges: Floats, degree: int, multiplicity: int = 1) -> Pieces:
    """B-splines but the first. Each repeat of a knot gives up the continuity of one more derivative."""
    return Pieces(edges, _bspline_series(edges, degree, multiplicity)[:, :, 1:])


def natural_pieces(edges: Floats) -> Pieces:
    """Cubic B-splines with no curvature at the outer knots, and a straight piece beyond each."""
    series = _bspline_series(edges, 3, 1)
    # Zero curvature makes the second coefficient from each end a weighted mean of its neighbours.
    widths = np.diff(edges)
    combine = np.delete(np.eye(series.shape[2]), [1, -2], axis=1)
    for row, outer, inner, near in ((1, 0, 1, widths[:2]), (-2, -1, -2, widths[::-1][:2])):
        share = near[0] / (near[0] + near.sum()) if len(widths) > 1 else 1 / 3
        combine[row, [outer, inner]] = 1 - share, share
    inside = Pieces(edges, np.tensordot(series, combine[:, 1:], 1))
    ends, end_pieces = edges[[0, -1]], np.array([0, len(widths) - 1])
    values, slopes = inside.at(ends, end_pieces), inside.at(ends, end_pieces, order=1)
    reach = edges[-1] - edges[0]
    tails = np.zeros((2, 4, values.shape[1]))
    tails[:, 1] = slopes * reach / 2
    tails[:, 0] = values + tails[:, 1] * [[-1], [1]]
    return Pieces(
        np.concatenate([[edges[0] - reach], edges, [edges[-1] + reach]]),
        np.concatenate([tails[:1], inside.series, tails[1:]]),
    )


def _bspline_series(edges: Floats, degree: int, multiplicity: int) -> Floats:
    shifted = edges - edges[0]
    repeats = np.full(len(edges), multiplicity)
    repeats[0] = repeats[-1] = degree + 1
    knots = np.repeat(shifted, repeats)
    count = len(knots) - degree - 1
    nodes, to_series = _interpolation(degree)
    sites = shifted[:-1, None] + (shifted[1:] - shifted[:-1])[:, None] * nodes
    return to_series @ BSpline.construct_fast(knots, np.eye(count), degree)(sites)


@cache
def _interpolation(degree: int) -> tuple[Floats, Floats]:
    """Nodes in (0, 1), and the matrix from a polynomial's values there to its Legendre series."""
    nodes, _ = legendre.leggauss(degree + 1)
    return (nodes + 1) / 2, np.linalg.inv(legendre.legvander(nodes, degree))
