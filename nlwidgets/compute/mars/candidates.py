"""The hinges that MARS may add, and sums over the rows for all of them at once.

Results are indexed by predictor, then knot, then column. Knot 0 is the lowest x, so its hinge is the line itself.
"""

import numpy as np
from scipy.sparse import csc_array

from ...base.arrays import Flags, Floats, Integers

_MAX_KNOTS = 500
_ALPHA = 0.05


class _Spans:
    """Friedman's rule for which rows may be knots: every `between`-th, and none within `end` rows of an end."""

    def __init__(self, predictors: int, n: int, rows_of_parent: int, is_interaction: bool) -> None:
        self.between = max(int(np.log2(predictors * rows_of_parent / -np.log1p(-_ALPHA)) / 2.5), 1)
        self.end = max(min(int(3 - np.log2(_ALPHA / predictors)) * (3 if is_interaction else 1), n // 2 - 1), 1)
        room = max(n - 2 * self.end, 0)
        self.first = self.end + (room if room <= self.between else room % self.between or self.between) // 2
        """The number of rows above the highest knot."""


class Candidates:
    """The hinges (z − t)₊, where z is a predictor scaled to run from 0 to 1 and t is a knot on that scale."""

    def __init__(self, x: Floats, degree: int) -> None:
        predictors, n = x.shape
        spans = _Spans(predictors, n, n, is_interaction=False)
        # A product's knots are spaced along its parent's rows, so interactions need the rows in between too.
        spacing = max(spans.between if degree == 1 else 1, n // _MAX_KNOTS)
        self._ranks = np.r_[0, np.arange(n - 1 - spans.first, spans.end - 1, -spacing)[::-1]]
        ordered = np.sort(x, axis=1)
        low, reach = ordered[:, :1], ordered[:, -1:] - ordered[:, :1]
        self.knots = ordered[:, self._ranks]
        self._z, self._t = (x - low) / reach, ((self.knots - low) / reach)[:, :, None]
        # The knots cut each predictor into segments. They are numbered from the top, so sums above a knot accumulate.
        from_top = [len(self._ranks) - np.searchsorted(self.knots[j], x[j]).clip(1) for j in range(predictors)]
        segments = (np.array(from_top).T + len(self._ranks) * np.arange(predictors)).astype(np.int32, order="C")
        self._adders = [self._adder(segments, power.T) for power in (1.0 * (x > low), self._z, self._z**2)]

    def _adder(self, segments: Integers, values: Floats) -> csc_array:
        """The matrix that adds each row's values into its segments."""
        starts = np.arange(0, values.size + 1, values.shape[1], dtype=np.int32)
        return csc_array((values.ravel(), segments.ravel(), starts), shape=(self.knots.size, len(values)))

    def _sum_above(self, columns: Floats, power: int) -> Floats:
        """Σ z^power × column, over the rows above each knot."""
        return (self._adders[power] @ columns).reshape(*self.knots.shape, -1).cumsum(axis=1)[:, ::-1]

    def hinge(self, predictor: int, knot: int, side: int) -> Floats:
        """One candidate at the rows; with a `side` of −1 its mirror image, and with 0 the line."""
        shifted = self._z[predictor] - self._t[predictor, knot, 0]
        return np.maximum(side * shifted, 0) if side else shifted

    def times(self, columns: Floats) -> Floats:
        """Σ hinge × column."""
        return self._sum_above(columns, 1) - self._t * self._sum_above(columns, 0)

    def squares(self, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """With the rows weighted: Σ hinge², Σ hinge × line, and Σ z² over the rows where the hinge is not 0."""
        count, total, squares = (self._sum_above(weights[:, None], power) for power in range(3))
        return squares - 2 * self._t * total + self._t**2 * count, squares - self._t * total, squares

    def allowed(self, parent: Floats, is_interaction: bool) -> Flags:
        """Which knots may multiply this parent. The line always may."""
        predictors, n = self._z.shape
        spans = _Spans(predictors, n, int(np.count_nonzero(parent)), is_interaction)
        rows_above = self._sum_above(1.0 * (parent != 0)[:, None], 0)[..., 0] if is_interaction else n - 1 - self._ranks
        spans_passed = np.maximum((rows_above - spans.first) // spans.between + 1, 0)
        allowed = (np.diff(spans_passed, append=0) < 0) & (self._ranks >= spans.end) & (self._t[..., 0] > 0)
        allowed[:, 0] = True
        return allowed
