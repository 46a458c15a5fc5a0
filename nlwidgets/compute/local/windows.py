"""The weighted polynomial fit in each window of a local regression, by two routes.

`Windows.direct` works point by point and is accurate anywhere. `Windows.from_sums` uses the fact that the
tricube is a polynomial, so that neighbouring windows share running sums of powers: its cost does not grow with
the windows' width. It declines the windows where it would lose digits.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polypow

from ...base.arrays import Floats, Integers
from ..neighbours.places import rounding_tolerance

_BLOCK_CELLS = 30_000
_GROUP_WIDTH = 0.35
_SAFE_CONDITION = 3e4
_TRICUBE = np.array([1.0, 0, 0, -3, 0, 0, 3, 0, 0, -1])
_TRICUBE_SQUARED = polypow(_TRICUBE, 2)


def tricube(offsets: Floats, centre: Floats, reach: Floats) -> Floats:
    """The weight of points at these offsets. A window of no width gives full weight to the points on it."""
    distance, slack = np.abs(offsets), rounding_tolerance(reach, np.abs(centre))
    scaled = distance / np.where(reach > slack, reach, np.inf)
    inside = 1 - scaled * scaled * scaled
    return inside * inside * inside * ((distance < reach - slack) | (distance <= slack))


@dataclass(frozen=True, eq=False)
class Windows:
    """Pooled data: the distinct x in order, with the rows' total weight and the weighted sum of y at each."""

    x: Floats
    masses: Floats
    sums: Floats
    degree: int

    def smooth(self, centres: Floats, reach: Floats, with_variance: bool) -> Floats:
        """At each sorted centre: the estimate, the weight of a row there, and the sum of squared weights."""
        slack = rounding_tolerance(reach, np.abs(centres))
        first, stop = (
            np.searchsorted(self.x, centres - reach - slack),
            np.searchsorted(self.x, centres + reach + slack, "right"),
        )
        result = np.full((3, len(centres)), np.nan)
        if (stop - first).sum() > 150 * max(len(centres), 100) and (reach > 1e3 * slack).all():
            result = self.from_sums(centres, reach, first, stop, with_variance)
        rest = np.flatnonzero(np.isnan(result[0]))
        if len(rest):
            width = max((stop - first)[rest].max(), 1)
            for start in range(0, len(rest), step := _BLOCK_CELLS // width + 1):
                rows = rest[start : start + step]
                places = np.minimum(first[rows], len(self.x) - width)[:, None] + np.arange(width)
                result[:, rows] = self.direct(centres[rows], reach[rows], places)
        return result

    def direct(self, centres: Floats, reach: Floats, places: Integers, at: Floats | None = None) -> Floats:
        kernel, own_weight = self.kernels(centres, reach, places, at)
        squares = np.einsum("ij,ij,ij->i", kernel, kernel, self.masses[places])
        return np.array([np.einsum("ij,ij->i", kernel, self.sums[places]), own_weight, squares])

    def kernels(
        self, centres: Floats, reach: Floats, places: Integers, at: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """The weight in each estimate of a row at each of its `places`, and of a row at the centre.

        Uses polynomials orthogonal under each window's weights, evaluated `at` its centre unless given.
        """
        offsets, masses = self.x[places] - centres[:, None], self.masses[places]
        weights = tricube(offsets, centres[:, None], reach[:, None])
        distinct, mass = np.count_nonzero(weights, axis=1), weights * masses
        target = np.zeros(len(centres)) if at is None else at - centres
        done: list[tuple[Floats, Floats]] = []
        column, value = np.ones_like(offsets), np.ones(len(centres))
        kernel, own_weight = np.zeros_like(offsets), np.zeros(len(centres))
        for power in range(self.degree + 1):
            for earlier, earlier_value in done:
                overlap = np.einsum("ij,ij,ij->i", mass, earlier, column)
                column, value = column - overlap[:, None] * earlier, value - overlap * earlier_value
            length = np.sqrt(np.where(distinct > power, np.einsum("ij,ij,ij->i", mass, column, column), np.inf))
            column, value = column / length[:, None], value / length
            done.append((column, value))
            kernel += column * value[:, None]
            own_weight += value * value
            column, value = column * offsets, value * target
        kernel *= weights
        # With too few distinct x for the polynomial, the fit is known only on one of them.
        slack = rounding_tolerance(reach, np.abs(centres))[:, None]
        for row in np.flatnonzero(distinct <= self.degree):
            if not (weights[row] * (np.abs(offsets[row] - target[row]) <= slack[row])).any():
                kernel[row] = own_weight[row] = np.nan
        return kernel, own_weight

    def from_sums(self, centres: Floats, reach: Floats, first: Integers, stop: Integers, with_variance: bool) -> Floats:
        size = self.degree + 1
        kernel = _TRICUBE_SQUARED if with_variance else _TRICUBE
        powers = self._power_sums(centres, reach, first, stop, len(kernel) + 2 * self.degree)
        hankel = np.add.outer(np.arange(size), np.arange(size))

        def moments(polynomial: Floats) -> Floats:
            """Sums of weight × uʲ, of the masses and of y. Left of the centre |u| is −u."""
            sides = np.array([polynomial * (-1.0) ** np.arange(len(polynomial)), polynomial]).T.ravel()
            stacked = (powers[j : j + len(polynomial)].reshape(len(sides), -1) for j in range(2 * size - 1))
            return np.array([sides @ block for block in stacked]).reshape(2 * size - 1, 2, -1)

        weighted, rows = moments(_TRICUBE), powers[0, :, 0].sum(axis=0)
        inverse = np.linalg.inv(weighted[:, 0].T[:, hankel] + 1e-15 * (1 + rows)[:, None, None] * np.eye(size))
        row = inverse[:, 0]
        result = np.array([(row * weighted[:size, 1].T).sum(axis=1), row[:, 0], np.zeros(len(centres))])
        if with_variance:
            result[2] = np.einsum("qi,qij,qj->q", row, moments(kernel)[:, 0].T[:, hankel], row)
        result[:, np.abs(np.einsum("qii->qi", inverse)).max(axis=1) * (1 + rows) > _SAFE_CONDITION] = np.nan
        return result

    def _power_sums(self, centres: Floats, reach: Floats, first: Integers, stop: Integers, count: int) -> Floats:
        """Sums of uᵏ, where u = (x − centre) / reach: power × side of the centre × (masses, y) × centres."""
        cuts = np.array([first, np.searchsorted(self.x, centres), stop])
        data = np.array([self.masses, self.sums])
        sums, anchors, units = (
            np.empty((count, 2, 2, len(centres))),
            np.empty_like(centres),
            np.empty_like(centres),
        )
        start = 0
        while start < len(centres):
            end = int(np.searchsorted(centres, centres[start] + _GROUP_WIDTH * reach[start], "right"))
            anchors[start:end], units[start:end] = (centres[start] + centres[end - 1]) / 2, reach[start]
            places = np.unique(cuts[:, start:end])
            t = (self.x[places[0] : places[-1]] - anchors[start]) / units[start]
            terms = np.empty((count, 2, len(t)))
            terms[0] = data[:, places[0] : places[-1]]
            for power in range(1, count):
                np.multiply(terms[power - 1], t, out=terms[power])
            running = np.zeros((count, 2, len(places)))
            np.cumsum(np.add.reduceat(terms, places[:-1] - places[0], axis=2), axis=2, out=running[:, :, 1:])
            at_cuts = running.take(np.searchsorted(places, cuts[:, start:end]), axis=2)
            sums[..., start:end] = (at_cuts[:, :, 1:] - at_cuts[:, :, :-1]).swapaxes(1, 2)
            start = end
        # Move each sum from its group's anchor to its own centre, by Pascal's triangle.
        shift = (anchors - centres) / units
        for power in range(1, count):
            sums[power:] += shift * sums[power - 1 : -1]
        return sums * np.vander(units / reach, count, increasing=True).T[:, None, None]
