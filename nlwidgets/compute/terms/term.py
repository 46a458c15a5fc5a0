"""Terms, and the two ways to combine them: `+` and `*`."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, Self

import numpy as np
import pandas as pd

from ...base.arrays import Floats, Integers
from ...base.errors import InputError
from ...base.limits import column_name, one_of
from .. import outcome
from ..bases.basis import Basis, Indicators, Product
from ..bases.symbols import Label, evaluate_labels
from ..columns import Column, as_index, find_column, read_column
from ..linear.fit import LinearFit
from ..model import Model
from ..sample import Sample
from .refinement import (
    IN_COMPANY,
    LONE_CURVE,
    Allowance,
    CurvePlan,
    KnotChoice,
    Plan,
    SurfacePlan,
    fit_with_enough_knots,
)


@dataclass(frozen=True, repr=False)
class Additive(Model[LinearFit]):
    """A model that the engine fits as a sum of bases."""

    takes = ("family", "weights", "offset", "errors")

    @abstractmethod
    def blocks(self) -> list[tuple["Term", ...]]:
        """The model's main effects and interactions, each as the terms to multiply."""

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.x for block in self.blocks() for term in block))

    @property
    def factors(self) -> tuple[str, ...]:
        return tuple(term.x for block in self.blocks() for term in block if term.is_factor)

    def __add__(self, other: Any) -> "Sum":
        return Sum((*_summands(self), *_summands(other)))

    def __radd__(self, other: Any) -> "Additive":
        return self if other == 0 else Sum((*_summands(other), self))  # sum() starts from 0.

    def __mul__(self, other: Any) -> "Interaction":
        _summands(other)
        return Interaction(self, other)

    def _fit(self, sample: Sample) -> LinearFit:
        # As in R, main effects come before interactions, and a block named twice counts once.
        blocks = sorted({frozenset(block): block for block in self.blocks()}.values(), key=len)
        # A curve for each group takes the place of the common one.
        grouped = {
            term for block in blocks if any(term.is_factor for term in block) for term in block if term.is_smooth
        }
        blocks = [block for block in blocks if len(block) > 1 or block[0] not in grouped]
        if not any(term.is_smooth for block in blocks for term in block):
            return LinearFit.of(self, sample, [_product(block, sample) for block in blocks])
        allowance = LONE_CURVE if len(blocks) == 1 and sample.family.is_least_squares else IN_COMPANY
        parts = [part for block in blocks for part in _parts(block, sample, allowance)]
        return fit_with_enough_knots(parts, partial(LinearFit.of, self, sample))

    @classmethod
    def held_out_outcomes(
        cls, models: Sequence[Self], sample: Sample, folds: Integers, tick: Callable[[int], None]
    ) -> Floats:
        """Under least squares, leave-one-out needs one refit for each basis that it can lead to, not for each row."""
        if folds.max() + 1 == sample.n and sample.family.is_least_squares:
            kinds = [model._kinds_of_row(sample) for model in models]
            if all(own is not None for own in kinds):
                means = [model._left_out_means(sample, own) for model, own in zip(models, kinds, strict=True)]
                tick(sample.n)
                return outcome.of_means(np.array(means)[:, None])
        return super().held_out_outcomes(models, sample, folds, tick)

    def _kinds_of_row(self, sample: Sample) -> Any:
        """A number for each row, shared by those whose removal gives the same basis; None if there is no telling."""
        kinds = np.zeros(sample.n, dtype=int)
        for term in dict.fromkeys(term for block in self.blocks() for term in block):
            column = sample.columns[term.x]
            if (turns := term.turning_values(column)) is None:
                return None
            if len(turns):
                ranks = np.searchsorted(turns, column.values) + np.searchsorted(turns, column.values, "right")
                kinds = pd.factorize(kinds * (2 * len(turns) + 1) + ranks)[0]
        return kinds

    def _left_out_means(self, sample: Sample, kinds: Integers) -> Floats:
        whole, means = self.fit_sample(sample), np.full(sample.n, np.nan)
        # A row at an end may take a knot with it, and one of high leverage costs the formula its digits.
        refit = whole.leverage > 0.99
        for values in sample.points.values():
            refit[[values.argmin(), values.argmax()]] = True
        for kind in np.unique(kinds[~refit]):
            rows, fit = np.flatnonzero((kinds == kind) & ~refit), whole
            if kinds.any():
                with suppress(InputError):  # The row's own refit then names the cause.
                    others = sample.take(np.delete(np.arange(sample.n), rows[0]))
                    fit = LinearFit.of(self, sample, self.fit_sample(others).bases) if len(rows) > 2 else whole
                refit[rows] = (fit is whole) | (fit.leverage[rows] > 0.99)
            rows = rows[~refit[rows]]
            means[rows] = sample.y[rows] - fit.residuals[rows] / (1 - fit.leverage[rows])
        for row in np.flatnonzero(refit):
            means[row] = outcome.means(self.fold_outcomes([self], sample, np.arange(sample.n) == row)).item()
        return means


@dataclass(frozen=True, repr=False)
class Term(Additive):
    """A model of one predictor, `x`."""

    x: str

    is_smooth = False
    is_factor = False

    def __post_init__(self) -> None:
        self._set(x=column_name("x", self.x))

    def turning_values(self, column: Column) -> Floats | None:
        """Sorted values, such that leaving out any one row between two of them gives the term the same curves.

        There are none if the rows never matter, and None means that there is no telling.
        """
        return None

    @abstractmethod
    def learn(self, column: Column) -> Basis:
        """The basis for these training values."""

    def knot_choice(self, column: Column) -> KnotChoice:
        """For a term that `is_smooth`, where its knots may go."""
        raise NotImplementedError

    def blocks(self) -> list[tuple["Term", ...]]:
        return [(self,)]

    def textbook_labels(self, column: Column) -> list[Label]:
        return [label for label in self.learn(column).textbook()[0] if label]

    def bspline_columns(self, column: Column, at: Floats) -> Floats:
        raise InputError(f"basis='bspline' needs a term with knots, and {self.label} has none. Leave it out.")

    def table(self, x: Any, basis: str = "textbook") -> pd.DataFrame:
        """The textbook's basis at the values `x`, or at a table's own, in columns b1, b2, …

        `basis="bspline"` gives the matrix of R's `bs` or `ns`.

        >>> nl.Spline("x", knots=[35], degree=1).table([25, 37]).to_numpy().tolist()
        [[25.0, 0.0], [37.0, 2.0]]
        """
        one_of("basis", basis, ("textbook", "bspline"))
        x = find_column(x, self.x) if isinstance(x, pd.DataFrame | Mapping) else x
        column = read_column(self.x, x)
        if np.isinf(column.values).any():
            raise InputError("x has an infinite value. Give finite numbers.")
        known = column.take(np.flatnonzero(~np.isnan(column.values)))
        if basis == "bspline":
            values = self.bspline_columns(known, column.values)
            values[np.isnan(column.values)] = np.nan
        else:
            values = evaluate_labels(self.textbook_labels(known), {self.x: column.values})
        return pd.DataFrame(values, as_index(self.x, x), [f"b{number + 1}" for number in range(values.shape[1])])


@dataclass(frozen=True, repr=False)
class Sum(Additive):
    """`a + b`: an additive model, or a GAM if a term is a smoothing spline."""

    terms: tuple[Additive, ...]

    def blocks(self) -> list[tuple[Term, ...]]:
        return [block for term in self.terms for block in term.blocks()]

    def as_code(self, prefix: str) -> str:
        return " + ".join(term.as_code(prefix) for term in self.terms)


@dataclass(frozen=True, repr=False)
class Interaction(Additive):
    """`a * b`: both, and their products. With a `Factor`, a curve for each group."""

    left: Additive
    right: Additive

    def blocks(self) -> list[tuple[Term, ...]]:
        left, right = self.left.blocks(), self.right.blocks()
        return [*left, *right, *(tuple(dict.fromkeys(first + second)) for first in left for second in right)]

    def as_code(self, prefix: str) -> str:
        left, right = self.left.as_code(prefix), self.right.as_code(prefix)
        left = f"({left})" if isinstance(self.left, Sum) else left
        return f"{left} * {right}" if isinstance(self.right, Term) else f"{left} * ({right})"


def _summands(model: Any) -> tuple[Additive, ...]:
    if not isinstance(model, Additive):
        raise InputError(
            f"{model!r} cannot be combined with + or *. Combine terms such as Linear, Factor and Spline; KNN, "
            "MARS and LocalRegression stand alone."
        )
    return model.terms if isinstance(model, Sum) else (model,)


def _product(block: tuple[Term, ...], sample: Sample) -> Basis:
    return reduce(Product, (term.learn(sample.columns[term.x]) for term in block))


def _parts(block: tuple[Term, ...], sample: Sample, allowance: Allowance) -> list[Basis | Plan]:
    """A block's basis, or the plans for its smooths."""
    term, *others = sorted(block, key=lambda term: not term.is_smooth)
    if not term.is_smooth:
        return [_product(block, sample)]
    column = sample.columns[term.x]
    if not others:
        return [CurvePlan(term.knot_choice(column), allowance)]
    other, other_column = others[0], sample.columns[others[0].x]
    if len(others) == 1 and other.is_smooth and other.x != term.x:
        return [SurfacePlan(term.knot_choice(column), other.knot_choice(other_column), sample.points)]
    if len(others) > 1 or not isinstance(groups := other.learn(other_column), Indicators):
        raise InputError(
            f"{term.label} can be multiplied by one Factor, or by one SmoothingSpline of another predictor. Use "
            "NaturalSpline for other products."
        )
    plans: list[Basis | Plan] = []
    for level in groups.levels:
        try:
            choice = term.knot_choice(column.take(np.flatnonzero(other_column.values == level.code)))
        except InputError as error:
            raise InputError(f"Where {other.x} is {level.level!r}: {error}") from None
        plans.append(CurvePlan(choice, allowance, level))
    return plans
