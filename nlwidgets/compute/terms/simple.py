"""Lines, polynomials and factors."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ...base.arrays import Floats, Points
from ...base.errors import InputError
from ...base.limits import MAX_DEGREE, MAX_LEVELS, whole_number
from ...base.notes import listed
from ..bases.basis import Basis, Indicators
from ..bases.bsplines import polynomial_pieces
from ..bases.piecewise import PiecewiseBasis
from ..bases.symbols import Label, Level, Power, Symbol
from ..columns import Column
from ..linear.design import Design
from ..model import Trained
from ..outcome import of_means
from ..sample import Sample
from .knots import value_range
from .term import Term


def powers(x: str, degree: int) -> list[Symbol]:
    return [Power(x, exponent) for exponent in range(1, degree + 1)]


@dataclass(frozen=True, repr=False)
class Polynomial(Term):
    """The powers of `x` up to `degree`, as R's `poly(x, degree)`.

    >>> nl.Polynomial("horsepower", degree=2).fit(nl.datasets.auto(), "mpg").equation(digits=4)
    predicted mpg = 56.9 - 0.4662·horsepower + 0.001231·horsepower²
    """

    degree: int = field(default=2, metadata={"shown": True})

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(degree=whole_number("degree", self.degree, 0, MAX_DEGREE))

    def turning_values(self, column: Column) -> Floats:
        return np.empty(0)

    def learn(self, column: Column) -> PiecewiseBasis:
        x = column.numbers()
        pieces = polynomial_pieces(*value_range(self.x, x), self.degree)
        self._require_distinct(x, self.degree + 1)
        return PiecewiseBasis(self.x, self.x, pieces, powers(self.x, self.degree))

    def textbook_labels(self, column: Column) -> list[Label]:
        column.numbers()
        return [(symbol,) for symbol in powers(self.x, self.degree)]

    def sharing_key(self) -> Hashable:
        return type(self), self.x

    @classmethod
    def outcomes(cls, models: Sequence[Self], train: Sample, points: Points) -> Floats:
        nested = _nested_predictions(models, train, points)
        return super().outcomes(models, train, points) if nested is None else nested

    @classmethod
    def training_outcomes(cls, models: Sequence[Self], sample: Sample) -> Trained:
        nested = _nested_predictions(models, sample, sample.points)
        if nested is None:
            return super().training_outcomes(models, sample)
        return nested, [model.degree + 1 for model in models], []


def _nested_predictions(models: Sequence[Polynomial], train: Sample, points: Points) -> Floats | None:
    """Least squares for every degree from the factorisation of the highest, if that has full rank."""
    if not train.is_plain:
        return None
    top = max(models, key=lambda model: model.degree)
    column = train.columns[top.x]
    pieces, centre = top.learn(column).pieces, train.y.mean()
    triangle = Design(pieces.local(column.values, 0).T).reduce(train.y - centre)
    if (inverse := triangle.full_rank_inverse()) is None:
        return None
    coefficients = np.cumsum(inverse * triangle.target, axis=1).T[[model.degree for model in models]]
    return of_means(centre + coefficients @ pieces.local(points[top.x], 0))


@dataclass(frozen=True, repr=False)
class Linear(Term):
    """A straight line in `x`."""

    def turning_values(self, column: Column) -> Floats:
        return np.empty(0)

    def learn(self, column: Column) -> Basis:
        return Polynomial(self.x, 1).learn(column)

    def textbook_labels(self, column: Column) -> list[Label]:
        return Polynomial(self.x, 1).textbook_labels(column)


@dataclass(frozen=True, repr=False)
class Factor(Term):
    """A level for each group, measured from the `reference` or else the first, as R's `factor(x)`."""

    reference: Any = None

    is_factor = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.reference, Hashable):
            raise InputError(f"reference={self.reference!r} will not do. Give one level of {self.x!r}.")
        if isinstance(self.reference, np.generic):
            self._set(reference=self.reference.item())

    def turning_values(self, column: Column) -> Floats:
        return np.empty(0)

    def learn(self, column: Column) -> Indicators:
        codes = column.levels()
        if len(codes) > MAX_LEVELS:
            raise InputError(
                f"{self.label} has {len(codes):,} levels; the limit is {MAX_LEVELS}. If {self.x!r} is an id, leave "
                "it out; if it is a measurement, use Linear or a spline; otherwise merge its rare levels."
            )
        if len(codes) < 2:
            raise InputError(f"{self.x!r} has a single level, so there are no groups to compare. Leave it out.")
        levels = [Level(self.x, code, column.label(code)) for code in codes.tolist()]
        if self.reference is None:
            return Indicators(self.x, levels)
        names = [level.level for level in levels]
        if self.reference not in [*names, *(column.labels or {}).values()]:
            raise InputError(f"reference={self.reference!r} is not a level of {self.x!r}. It has {listed(names)}.")
        basis = Indicators(self.x, sorted(levels, key=lambda level: level.level != self.reference))
        if self.reference not in names:
            basis.notes = (f"No row used has {self.x} = {self.reference!r}, so the reference is {names[0]!r}.",)
        return basis
