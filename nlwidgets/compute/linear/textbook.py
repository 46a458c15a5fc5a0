"""Show a fit, made in a stable basis, in the textbook's: coefficients, the equation, the pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb, factorial

import numpy as np
import pandas as pd

from ...base.arrays import Floats, Points
from ...base.notation import HTML, LATEX, TEXT, Equation, Notation
from ..bases.basis import Basis, Indicators
from ..bases.smooth import WithinGroup
from ..bases.symbols import Label, NaturalCubic, Power, evaluate_labels, write_label
from ..sample import Sample
from .design import design_matrix, places
from .engine import Solution

_LINK_RANGE = 5
_FLOAT_DIGITS = 16


@dataclass(frozen=True, eq=False)
class TextbookForm:
    """The textbook's columns, and the linear map from a solution's coefficients to theirs.

    Smooths have no textbook columns: as in mgcv each is centred, and its mean joins the intercept or its group.
    """

    bases: Sequence[Basis]
    solution: Solution
    sample: Sample

    @cached_property
    def _rows(self) -> dict[Label, Floats]:
        size = len(self.solution.coefficients)
        rows: dict[Label, Floats] = {(): np.eye(1, size)[0]}
        for basis, place in zip(self.bases, places(self.bases), strict=True):
            if basis.penalty() is None:
                for label, row in zip(*basis.textbook(), strict=True):
                    rows.setdefault(label, np.zeros(size))[place] += row
        if not self.solution.smooth_df:
            return rows
        return {label: row + row @ self.centring for label, row in rows.items()}

    @cached_property
    def centring(self) -> Floats:
        """Times the coefficients, what centring the smooths adds to those of the intercept and the factors."""
        placed = list(zip(self.bases, places(self.bases), strict=True))
        shifts = np.zeros((len(self.solution.coefficients),) * 2)
        for basis, place in placed:
            if isinstance(basis, WithinGroup):
                groups, own = next((b, p) for b, p in placed if isinstance(b, Indicators) and basis.level in b.levels)
                is_level = np.array([level == basis.level for level in groups.levels], dtype=float)
                means = column_means(basis.smooth, self.sample)
                # The intercept is the first level, and the others are measured from it.
                shifts[0, place], shifts[own, place] = is_level[0] * means, np.outer(is_level[1:] - is_level[0], means)
            elif basis.penalty():
                shifts[0, place] = column_means(basis, self.sample)
        return shifts

    @property
    def labels(self) -> list[Label]:
        return list(self._rows)

    @cached_property
    def matrix(self) -> Floats:
        """As in R, a column that repeats earlier ones is left out (its row is NaN) and the rest adjust."""
        matrix, free = np.array(list(self._rows.values())), self.solution.undetermined
        sizes = np.linalg.norm(matrix, axis=1)
        for index in reversed(range(len(matrix)) if free.size else ()):
            overlap = matrix[index] @ free
            if np.linalg.norm(overlap) > 1e-7 * sizes[index]:
                direction = free @ overlap / (overlap @ overlap)
                free = free - np.outer(direction, overlap)
                matrix = matrix - np.outer(matrix @ direction, matrix[index])
                matrix[index] = np.nan
        return matrix

    @property
    def estimates(self) -> Floats:
        return self.matrix @ self.solution.coefficients

    @cached_property
    def digits_needed(self) -> int:
        """Digits with which rounding the coefficients moves no prediction by 1% of the response's range.

        With x far from 0, as years are, huge terms cancel, and an equation with the usual few is far from the fit.
        """
        points = self.sample.points
        ends = [row for values in points.values() for row in (values.argmin(), values.argmax())]
        columns = evaluate_labels(self.labels, {name: values[ends] for name, values in points.items()})
        total = np.nansum(np.abs(columns * self.estimates), axis=1).max()
        reach = _LINK_RANGE if self.sample.family.link.name else np.ptp(self.sample.y)
        return int(np.ceil(np.log10(np.clip(500 * total / reach, 10, 10.0 ** (_FLOAT_DIGITS + 1))))) if reach else 1

    def write(self, style: Notation, digits: int) -> str:
        """The equation in one notation."""
        terms = [
            (estimate, write_label(label, style) if label else "")
            for label, estimate in zip(self.labels, self.estimates, strict=True)
            if not np.isnan(estimate)
        ]
        parts = write_sum(terms, style, digits)
        parts += [f"+ {style.name(basis.title)}" for basis in self.bases if basis.penalty() is not None]
        if self.sample.offset_name is not None:
            parts.append(f"+ {style.name(self.sample.offset_name)}")
        response, link = style.name(self.sample.response), self.sample.family.link.name
        if self.sample.classes:
            left = f"{style.name('logit ')}P({response} = {style.name(self.sample.classes[1])})"
        else:
            left = f"{style.name(link)}({style.hat(response)})" if link else style.hat(response)
        natural = {(s.x, s.last): s for label in self.labels for s in label if isinstance(s, NaturalCubic)}
        remarks = [f"{name} is in days since 1970" for name, column in self.sample.columns.items() if column.is_date]
        if self.digits_needed > _FLOAT_DIGITS:
            remarks.append("the terms cancel too closely to calculate with: centre the predictors first")
        return style.lines(left, parts, [*(s.definition(style) for s in natural.values()), *map(style.name, remarks)])

    def equation(self, digits: int) -> Equation:
        return Equation.of(*(self.write(style, digits) for style in (TEXT, HTML, LATEX)))


def column_means(basis: Basis, sample: Sample) -> Floats:
    """The mean of each of a basis's columns over the training rows."""
    blocks = (slice(start, start + 20_000) for start in range(0, sample.n, 20_000))
    sums = [basis.columns({name: v[block] for name, v in sample.points.items()}).sum(axis=0) for block in blocks]
    return np.sum(sums, axis=0) / sample.n


def write_sum(terms: Sequence[tuple[float, str]], style: Notation, digits: int) -> list[str]:
    """Each coefficient with its sign and its column, ready to be joined."""
    parts: list[str] = []
    for value, column in terms:
        sign = style.minus if value < 0 else "+"
        number = f"{sign} {style.number(abs(value), digits)}" if parts else style.number(value, digits)
        parts.append(f"{number}{style.times}{column}" if column else number)
    return parts


def piece_table(bases: Sequence[Basis], solution: Solution, x: str, held: Points, span: Floats) -> pd.DataFrame:
    """The polynomial in `x` on each interval, with the other predictors at the single point `held`."""
    forms = [basis.polynomial_form(x) for basis in bases]
    knots = np.unique([knot for own, _ in forms for knot in own])
    degree = max((own for _, own in forms), default=0)
    reach = span[1] - span[0]
    edges = np.r_[knots[0] - reach, knots, knots[-1] + reach] if len(knots) else span
    centres = (edges[:-1] + edges[1:]) / 2
    if len(knots):  # Expand the end pieces near their data, where they are most accurate.
        centres[[0, -1]] = np.nextafter(knots[0], -np.inf), knots[-1]
    points = {name: np.repeat(values, len(centres)) for name, values in held.items()} | {x: centres}
    orders = range(degree + 1)
    taylor = [solution.determined(design_matrix(bases, points, x, k)) / factorial(k) for k in orders]
    table = {"from": np.r_[-np.inf, knots], "to": np.r_[knots, np.inf]}
    for power in orders:
        name = Power(x, power).write(TEXT) if power else "intercept"
        if name in table:
            name += " (slope)"
        table[name] = sum(comb(k, power) * taylor[k] * (-centres) ** (k - power) for k in orders[power:])
    return pd.DataFrame(table)
