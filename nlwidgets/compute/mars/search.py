"""MARS's choice of columns: add pairs of hinges greedily, then prune (Friedman 1991, with earth's defaults).

Every column here is multiplied by the root of its row's weight, which makes weighted least squares ordinary.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ...base.arrays import Flags, Floats, Integers
from .candidates import Candidates

# As shares of the total sum of squares: the least gain that keeps the search going, and what rounding alone may give.
_MIN_GAIN = 0.001
_ROUNDING = 1e-10
_TIE = 1e-8
# As in earth: a hinge may not gain ten times what the last step did, which would be chasing a few rows, and at least
# this share of it must be new to the model, which in the first steps is more.
_MAX_GAIN_RATIO = 10
_EARLY_STEPS, _NEW_SHARE_EARLY, _NEW_SHARE_LATER = 7, 0.01, 1e-5


class Hinge(NamedTuple):
    predictor: int
    knot: float
    """In the predictor's own units."""
    side: int
    """1 for (x − knot)₊, −1 for (knot − x)₊, 0 for a line."""


Product = tuple[Hinge, ...]


@dataclass(frozen=True)
class Stage:
    """The products in the model, by their place in the order added, and the residual sum of squares."""

    kept: tuple[int, ...]
    rss: float


@dataclass(eq=False)
class _Remainders:
    """Inner products of what the model leaves unexplained of each candidate: predictors × knots × parents."""

    with_itself: Floats
    with_line: Floats
    """With the remainder of the same predictor's line, times the same parent."""
    with_residual: Floats
    full_size: Floats
    """The sum of squares that a remainder is measured against. Infinite for a candidate that is not allowed."""

    def joined(self, other: "_Remainders") -> "_Remainders":
        """These parents, then the other's."""
        return _Remainders(*map(np.dstack, zip(vars(self).values(), vars(other).values(), strict=True)))

    def project_out(self, overlap: Floats, target: float) -> None:
        """Allow for a new unit column of the model, given its products with the candidates and with the residual."""
        self.with_itself -= overlap * overlap
        self.with_line -= overlap * overlap[:, :1]
        self.with_residual -= overlap * target

    def is_line_new(self) -> Flags:
        return self.with_itself[:, :1] > 1e-7 * self.full_size[:, :1]

    def gains(self, new_share: float) -> Floats:
        """How far each pair would lower the sum of squares. A pair spans the line and a hinge: add them in turn."""
        line_size = np.where(self.is_line_new(), self.with_itself[:, :1], np.inf)
        slope = self.with_residual[:, :1] / line_size
        hinge_size = self.with_itself - self.with_line**2 / line_size
        is_hinge_new = hinge_size > new_share * self.full_size
        is_hinge_new[:, 0] = False
        hinge_gain = (self.with_residual - self.with_line * slope) ** 2 / np.where(is_hinge_new, hinge_size, np.inf)
        return self.with_residual[:, :1] * slope + hinge_gain


class ForwardPass:
    """Grows the model, and holds its columns as `q` (orthonormal, one to a row) and the triangle `r`.

    A parent is a product that a further hinge may multiply. `x` is predictors × rows.
    """

    def __init__(self, x: Floats, y: Floats, degree: int, max_terms: int, weights: Floats | None = None) -> None:
        self._candidates, self._degree, n = Candidates(x, degree), degree, len(y)
        intercept = np.ones(n) if weights is None else np.sqrt(weights)
        self.products: list[Product] = [()]
        self._q, self._r = np.zeros((max_terms, n)), np.zeros((max_terms, max_terms))
        self._r[0, 0] = np.linalg.norm(intercept)
        self._q[0] = intercept / self._r[0, 0]
        self._residual = intercept * (y - np.average(y, weights=weights))
        self._targets = [0.0]
        self._parents: list[Product] = [()]
        self._parent_columns = intercept[:, None]
        self._remainders = self._remainders_under((), intercept)
        self.stages = [self._stage()]
        self._grow(most_steps=(max_terms - 1) // 2)

    def _stage(self) -> Stage:
        return Stage(tuple(range(len(self.products))), float(self._residual @ self._residual))

    def _grow(self, most_steps: int) -> None:
        total = last_gain = self.stages[0].rss
        for step in range(most_steps):
            is_full = len(self.products) + 2 >= len(self._residual)
            if is_full or self.stages[-1].rss <= _MIN_GAIN * total or last_gain < _MIN_GAIN * total:
                return
            gains = self._remainders.gains(_NEW_SHARE_EARLY if step < _EARLY_STEPS else _NEW_SHARE_LATER)
            hinge_gains = gains[:, 1:]
            hinge_gains[hinge_gains >= _MAX_GAIN_RATIO * last_gain] = 0
            if (best := gains.max()) <= _ROUNDING * total:
                return
            # Gains equal but for rounding go to the first candidate, whatever the order of the rows.
            first_best = (gains >= best * (1 - _TIE)).argmax()
            self._add_pair(*map(int, np.unravel_index(first_best, gains.shape)))
            self.stages.append(self._stage())
            last_gain = self.stages[-2].rss - self.stages[-1].rss

    def _remainders_under(self, parent: Product, column: Floats) -> _Remainders:
        """The remainders of every candidate times one new parent."""
        with_itself, with_line, uncentred = self._candidates.squares(column**2)
        with_model = self._candidates.times(self._q[: len(self.products)].T * column[:, None])
        full_size = np.maximum(with_itself - with_model[..., :1] ** 2, 1e-6 * uncentred) + 1e-200
        full_size[~self._candidates.allowed(column, is_interaction=bool(parent))] = np.inf
        full_size[[hinge.predictor for hinge in parent]] = np.inf
        return _Remainders(
            with_itself - (with_model**2).sum(axis=2, keepdims=True),
            with_line - (with_model * with_model[:, :1]).sum(axis=2, keepdims=True),
            self._candidates.times((self._residual * column)[:, None]),
            full_size,
        )

    def _add_pair(self, predictor: int, knot: int, parent: int) -> None:
        """Add both hinges; or one, if the model holds their difference, the line; or at knot 0 the line alone."""
        sides = (0,) if knot == 0 else (1, -1) if self._remainders.is_line_new()[predictor, 0, parent] else (1,)
        for side in sides:
            hinge = Hinge(predictor, float(self._candidates.knots[predictor, knot]), side)
            column = self._parent_columns[:, parent] * self._candidates.hinge(predictor, knot, side)
            self._add((*self._parents[parent], hinge), column)

    def _add(self, product: Product, column: Floats) -> None:
        """One step of Gram–Schmidt, done twice over for accuracy. A column that brings nothing new is passed over."""
        count = len(self.products)
        model = self._q[:count]
        overlap = model @ column
        new = column - overlap @ model
        new -= (model @ new) @ model
        if (length := np.linalg.norm(new)) <= 1e-7 * np.linalg.norm(column):
            return
        new /= length
        self._q[count], self._r[:count, count], self._r[count, count] = new, overlap, length
        self._targets.append(target := float(new @ self._residual))
        self._residual -= target * new
        self._remainders.project_out(self._candidates.times(self._parent_columns * new[:, None]), target)
        self.products.append(product)
        if len(product) < self._degree:
            self._remainders = self._remainders.joined(self._remainders_under(product, column))
            self._parents.append(product)
            self._parent_columns = np.column_stack([self._parent_columns, column])

    def pruned(self) -> list[Stage]:
        """Drop the product that matters least, again and again, down to the intercept."""
        count = len(self.products)
        root, _ = lapack.dtrtri(self._r[:count, :count])  # The estimates' covariance is root @ root.T.
        estimates, rss = root @ self._targets, self.stages[-1].rss
        kept: Integers = np.arange(count)
        stages = []
        while len(kept) > 1:
            variance = np.einsum("ij,ij->i", root, root)
            cost = estimates[kept[1:]] ** 2 / variance[kept[1:]]
            cheapest = int((cost <= cost.min() * (1 + _TIE)).argmax())
            dropped = kept[cheapest + 1]
            # Holding one estimate at 0 moves each of the others by its regression on that one.
            share = root @ root[dropped] / variance[dropped]
            estimates, root = estimates - share * estimates[dropped], root - share[:, None] * root[dropped]
            kept, rss = kept[kept != dropped], rss + float(cost[cheapest])
            stages.append(Stage(tuple(kept.tolist()), rss))
        return stages
