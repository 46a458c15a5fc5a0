"""Terms, and the two ways to combine them: `+` and `*`."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from ...base.arrays import Floats, Integers
from ...base.errors import InputError
from ...base.limits import MAX_COLUMNS, column_name
from ..bases.basis import Basis, Indicators, Product, WithinGroup
from ..bases.symbols import Label, evaluate_labels
from ..columns import Column, find_column, read_column
from ..linear.fit import LinearFit
from ..model import Model
from ..sample import Sample


class KnotBudget(NamedTuple):
    """A smoothing spline has a knot at every x up to `exact_up_to` distinct values, and beyond that `knots`."""

    exact_up_to: int
    knots: int


ALONE, _IN_COMPANY = KnotBudget(250, 60), KnotBudget(50, 20)
_MOST_KNOTS = 240


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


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

    def __rmul__(self, other: Any) -> "Interaction":
        _summands(other)
        return Interaction(other, self)

    def _fit(self, sample: Sample) -> LinearFit:
        # As in R, main effects come before interactions, and a block named twice counts once.
        blocks = sorted({frozenset(block): block for block in self.blocks()}.values(), key=len)
        grouped = {term for block in blocks if len(block) > 1 for term in block if term.is_smooth}
        blocks = [block for block in blocks if len(block) > 1 or block[0] not in grouped]
        if not any(term.is_smooth for block in blocks for term in block):
            return LinearFit.of(self, sample, [basis for block in blocks for basis in _learn(block, sample, ALONE)])
        # numpy and scipy each bring a pool of BLAS threads. Taking turns on small matrices, they stall each other.
        with _blas().limit(limits=1):
            return self._fit_smooths(blocks, sample)

    def _fit_smooths(self, blocks: list[tuple["Term", ...]], sample: Sample) -> LinearFit:
        """A smooth starts with few knots, and gets more if the data choose a curve that needs them."""
        budget = ALONE if len(blocks) == 1 and sample.family.is_least_squares else _IN_COMPANY
        while True:
            bases = [basis for block in blocks for basis in _learn(block, sample, budget)]
            fit = LinearFit.of(self, sample, bases)
            smooths = zip((basis for basis in bases if basis.penalty()), fit.solution.smooth_df, strict=True)
            is_cramped = any(basis.is_thinned and df > 0.5 * basis.width for basis, df in smooths)
            has_room = budget.knots < _MOST_KNOTS and 2.5 * sum(basis.width for basis in bases) < MAX_COLUMNS
            if not is_cramped or not has_room or fit.solution.separated:
                return fit
            budget = budget._replace(knots=2 * budget.knots)

    @classmethod
    def held_out_outcomes(
        cls, models: Sequence[Self], sample: Sample, folds: Integers, tick: Callable[[int], None]
    ) -> Floats:
        """Leave-one-out needs no refits where leaving a row out cannot change the basis."""
        is_fixed = all(term.has_fixed_span for model in models for block in model.blocks() for term in block)
        if folds.max() + 1 < sample.n or not sample.family.is_least_squares or not is_fixed:
            return super().held_out_outcomes(models, sample, folds, tick)
        result = np.empty((len(models), 1, sample.n, 1))
        for model, outcome in zip(models, result[:, 0], strict=True):
            fit = model.fit_sample(sample)
            leverage = fit.leverage
            # A row at an end may take a knot with it, and one of high leverage costs the formula its digits.
            refit = leverage > 0.99
            for values in sample.points.values():
                refit[[values.argmin(), values.argmax()]] = True
            outcome[:, 0] = sample.y - fit.residuals / np.where(refit, 1, 1 - leverage)
            for row in np.flatnonzero(refit):
                outcome[row] = cls.fold_outcomes([model], sample, np.arange(sample.n) == row)[0, 0]
        tick(sample.n)
        return result


@dataclass(frozen=True, repr=False)
class Term(Additive):
    """A model of one predictor, `x`."""

    x: str

    is_smooth = False
    is_factor = False

    def __post_init__(self) -> None:
        self._set(x=column_name("x", self.x))

    @property
    def has_fixed_span(self) -> bool:
        """Whether the curves that the term can make are the same whatever the training rows."""
        return False

    @abstractmethod
    def learn(self, column: Column, budget: KnotBudget) -> Basis:
        """The basis for these training values. Only a smoothing spline heeds the `budget`."""

    def blocks(self) -> list[tuple["Term", ...]]:
        return [(self,)]

    def textbook_labels(self, column: Column) -> list[Label]:
        return [label for label in self.learn(column, ALONE).textbook()[0] if label]

    def table(self, x: Any) -> pd.DataFrame:
        """The textbook's basis at the values `x`, or at a table's own, in columns b1, b2, …

        >>> nl.Spline("x", knots=[35], degree=1).table([25, 37]).to_numpy().tolist()
        [[25.0, 0.0], [37.0, 2.0]]
        """
        x = find_column(x, self.x) if isinstance(x, pd.DataFrame | Mapping) else x
        column = read_column(self.x, x)
        if np.isinf(column.values).any():
            raise InputError("x has an infinite value. Give finite numbers.")
        labels = self.textbook_labels(column.take(np.flatnonzero(~np.isnan(column.values))))
        return pd.DataFrame(
            evaluate_labels(labels, {self.x: column.values}),
            columns=[f"b{number}" for number in range(1, len(labels) + 1)],
            index=pd.Index(np.atleast_1d(x), name=self.x),
        )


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


def _learn(block: tuple[Term, ...], sample: Sample, budget: KnotBudget) -> list[Basis]:
    smooths = [term for term in block if term.is_smooth]
    if len(block) == 1 or not smooths:
        product, *rest = (term.learn(sample.columns[term.x], budget) for term in block)
        for basis in rest:
            product = Product(product, basis)
        return [product]
    smooth, (other, *more) = smooths[0], [term for term in block if term is not smooths[0]]
    groups = other.learn(sample.columns[other.x], budget)
    if more or not isinstance(groups, Indicators):
        raise InputError(f"{smooth.label} can be multiplied by one Factor only. Use NaturalSpline for other products.")
    bases: list[Basis] = []
    for level in groups.levels:
        rows = np.flatnonzero(sample.columns[other.x].values == level.code)
        try:
            bases.append(WithinGroup(smooth.learn(sample.columns[smooth.x].take(rows), budget), level))
        except InputError as error:
            raise InputError(f"Where {other.x} is {level.level!r}: {error}") from None
    return bases
