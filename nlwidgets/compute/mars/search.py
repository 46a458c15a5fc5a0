"""MARS's choice of columns: add pairs of hinges greedily, then prune (Friedman 1991, with earth's defaults)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csc_array

from ...base.arrays import Flags, Floats, Integers

Hinge = tuple[int, float, int]
"""A predictor's number, a knot in its own units, and a side: 1 for (x − knot)₊, −1 for (knot − x)₊, 0 for a line."""
Product = tuple[Hinge, ...]

_MIN_GAIN = 0.001
_MAX_KNOTS = 500
_ALPHA = 0.05


@dataclass(frozen=True)
class Stage:
    """The products in the model, by their place in the order added, and the residual sum of squares."""

    kept: tuple[int, ...]
    rss: float


class _Spans:
    """Friedman's rule for which rows may be knots: every `between`-th, and none within `end` rows of an end."""

    def __init__(self, predictors: int, n: int, rows_of_parent: int, is_interaction: bool) -> None:
        self.between = max(int(np.log2(predictors * rows_of_parent / -np.log1p(-_ALPHA)) / 2.5), 1)
        self.end = max(min(int(3 - np.log2(_ALPHA / predictors)) * (3 if is_interaction else 1), n // 2 - 1), 1)
        room = max(n - 2 * self.end, 0)
        self.first = self.end + (room if room <= self.between else room % self.between or self.between) // 2
        """The number of rows above the highest knot."""


class _Candidates:
    """Every candidate hinge, in inner products with any columns at once. Knot 0 is the line itself."""

    def __init__(self, x: Floats, degree: int) -> None:
        predictors, n = x.shape
        spans = _Spans(predictors, n, n, is_interaction=False)
        # A product's knots are spaced along its parent's rows, so interactions need the rows in between too.
        spacing = max(spans.between if degree == 1 else 1, n // _MAX_KNOTS)
        self.ranks = ranks = np.r_[0, np.arange(n - 1 - spans.first, spans.end - 1, -spacing)[::-1]]
        ordered = np.sort(x, axis=1)
        self.knots, low, self.reach = ordered[:, ranks], ordered[:, :1], ordered[:, -1:] - ordered[:, :1]
        self.z, self.t = (x - low) / self.reach, ((self.knots - low) / self.reach)[:, :, None]
        # Each row falls in one segment for each predictor. Running from the top makes sums above a knot cumulative.
        segment = [len(ranks) * (j + 1) - np.searchsorted(self.knots[j], x[j]).clip(1) for j in range(predictors)]
        places = np.array(segment, dtype=np.int32).T
        counted = (x > low).T
        self._lines = self._summer(np.hstack([places, places + self.knots.size]), np.hstack([counted, self.z.T]))
        self._squares = self._summer(places, np.square(self.z.T))

    def _summer(self, places: Integers, values: Floats) -> csc_array:
        """The matrix that adds each row's values into their places."""
        starts = np.arange(0, values.size + 1, values.shape[1], dtype=np.int32)
        size = self.knots.shape[1] * values.shape[1]
        return csc_array((values.ravel(), places.ravel(), starts), shape=(size, len(values)))

    def above(self, columns: Floats, squares: bool = False) -> Floats:
        """Over the rows above each knot, Σ column and Σ z × column, or else Σ z² × column alone.

        The shape is sums × predictors × knots × columns.
        """
        sums = (self._squares if squares else self._lines) @ columns
        return sums.reshape(-1, *self.knots.shape, columns.shape[1]).cumsum(axis=2)[:, :, ::-1]

    def allowed(self, parent: Floats, is_interaction: bool) -> Flags:
        """Which knots may multiply this parent: predictors × knots."""
        predictors, n = self.z.shape
        spans = _Spans(predictors, n, int(np.count_nonzero(parent)), is_interaction)
        rows_above = (
            self.above((parent != 0)[:, None].astype(float))[0, ..., 0] if is_interaction else n - 1 - self.ranks
        )
        passed = np.maximum((rows_above - spans.first) // spans.between + 1, 0)
        return (np.diff(passed, append=0) < 0) & (self.ranks >= spans.end) & (self.t[..., 0] > 0)

    def inner(self, columns: Floats) -> Floats:
        plain, times_z = self.above(columns)
        return times_z - self.t * plain


class ForwardPass:
    """Holds, for each parent and candidate hinge, its inner products after projecting out the model so far."""

    def __init__(self, x: Floats, y: Floats, degree: int, max_terms: int) -> None:
        self.candidates, self.degree, self.n = _Candidates(x, degree), degree, len(y)
        self.products: list[Product] = [()]
        self.q, self.r = np.zeros((max_terms, self.n)), np.zeros((max_terms, max_terms))
        self.q[0], self.r[0, 0] = self.n**-0.5, self.n**0.5
        self.residual = y - y.mean()
        self.targets = [0.0]
        self.stages = [Stage((0,), float(self.residual @ self.residual))]
        self.parents: list[Product] = []
        self.parent_columns = np.empty((self.n, 0))
        self.state = np.empty((4, *self.candidates.knots.shape, 0))
        self._add_parent((), np.ones(self.n))
        total = self.stages[0].rss
        gain = total
        for slots in range(1, max_terms - 1, 2):
            before = self.stages[-1].rss
            if before <= _MIN_GAIN * total or len(self.products) + 2 >= self.n or not self._step(slots, 10 * gain):
                break
            self.stages.append(Stage(tuple(range(len(self.products))), float(self.residual @ self.residual)))
            if (gain := before - self.stages[-1].rss) < _MIN_GAIN * total:
                break

    def _add_parent(self, product: Product, column: Floats) -> None:
        candidates, t = self.candidates, self.candidates.t[..., 0]
        weights = column[:, None] ** 2
        (s0, s1), (s2,) = candidates.above(weights)[..., 0], candidates.above(weights, squares=True)[..., 0]
        known = candidates.inner(np.vstack([self.q[: len(self.products)], self.residual]).T * column[:, None])
        in_model, squares = known[..., :-1], s2 - 2 * t * s1 + t**2 * s0
        size = np.maximum(squares - in_model[..., 0] ** 2, 1e-6 * s2) + 1e-200
        size[:, 1:][~candidates.allowed(column, is_interaction=bool(product))[:, 1:]] = np.inf
        size[[hinge[0] for hinge in product]] = np.inf
        with_line = s2 - t * s1 - (in_model * in_model[:, :1]).sum(axis=2)
        state = np.array([squares - (in_model**2).sum(axis=2), with_line, known[..., -1], size])
        self.state = np.concatenate([self.state, state[..., None]], axis=3)
        self.parents.append(product)
        self.parent_columns = np.column_stack([self.parent_columns, column])

    def _step(self, slots: int, most_gain: float) -> bool:
        """Add the best pair. As in earth, a small model refuses a hinge that nearly repeats its columns."""
        squares, with_line, with_residual, size = self.state
        has_line = squares[:, :1] > 1e-7 * size[:, :1]
        per_line = has_line / np.where(has_line, squares[:, :1], 1)
        slope = with_residual[:, :1] * per_line
        left = squares - with_line**2 * per_line
        is_open = left > (0.01 if slots < 15 else 1e-5) * size
        is_open[:, 0] = False
        gain = with_residual[:, :1] * slope + (with_residual - with_line * slope) ** 2 / np.where(is_open, left, np.inf)
        gain[:, 1:] *= gain[:, 1:] < most_gain
        if (best := gain.max()) <= 1e-10 * self.stages[0].rss:
            return False
        # Gains equal but for rounding go to the first candidate, whatever the order of the rows.
        j, knot, parent = map(int, np.unravel_index((gain >= best * (1 - 1e-8)).argmax(), gain.shape))
        sides = (0,) if knot == 0 else (1, -1) if has_line[j, 0, parent] else (1,)
        shifted = self.candidates.z[j] - self.candidates.t[j, knot, 0]
        for side in sides:
            column = self.parent_columns[:, parent] * (np.maximum(side * shifted, 0) if side else shifted)
            self._add((*self.parents[parent], (j, float(self.candidates.knots[j, knot]), side)), column)
        return True

    def _add(self, product: Product, column: Floats) -> None:
        count = len(self.products)
        overlap = self.q[:count] @ column
        new = column - overlap @ self.q[:count]
        new -= (self.q[:count] @ new) @ self.q[:count]
        if (length := np.sqrt(new @ new)) <= 1e-7 * np.sqrt(column @ column):
            return
        new /= length
        self.q[count], self.r[:count, count], self.r[count, count] = new, overlap, length
        self.targets.append(target := float(new @ self.residual))
        self.residual -= target * new
        along = self.candidates.inner(self.parent_columns * new[:, None])
        squares, with_line, with_residual, _ = self.state
        squares -= along * along
        with_line -= along * along[:, :1]
        with_residual -= along * target
        self.products.append(product)
        if len(product) < self.degree:
            self._add_parent(product, column)

    def pruned(self) -> list[Stage]:
        """Drop the product that matters least, again and again, down to the intercept."""
        count = len(self.products)
        root, _ = lapack.dtrtri(self.r[:count, :count])
        estimates, rss = root @ self.targets, self.stages[-1].rss
        kept: Integers = np.arange(count)
        stages = []
        while len(kept) > 1:
            variance = np.einsum("ij,ij->i", root, root)
            cost = estimates[kept[1:]] ** 2 / variance[kept[1:]]
            place = int((cost <= cost.min() * (1 + 1e-8)).argmax())
            dropped = kept[place + 1]
            share = root @ root[dropped] / variance[dropped]
            estimates, root = estimates - share * estimates[dropped], root - share[:, None] * root[dropped]
            kept, rss = kept[kept != dropped], rss + float(cost[place])
            stages.append(Stage(tuple(kept.tolist()), rss))
        return stages
