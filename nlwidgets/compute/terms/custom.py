"""A basis of the user's own."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import comb
from typing import Any

import numpy as np

from ...base.arrays import Floats, Points
from ...base.errors import InputError
from ...base.limits import check_size
from ...base.notation import Notation
from ..bases.basis import Basis, Textbook
from ..bases.symbols import Label, Symbol
from ..columns import Column
from ..model import UserDefined
from .knots import value_range
from .term import Term


@dataclass(frozen=True, repr=False)
class CustomBasis(UserDefined, Term):
    """Subclass this, with your settings as annotated attributes, and write `columns`.

    >>> class Waves(nl.CustomBasis):
    ...     period: float = 12
    ...     def columns(self, x, training):
    ...         angle = 2 * np.pi * x / self.period
    ...         return {"sin": np.sin(angle), "cos": np.cos(angle)}
    >>> Waves("month", period=6).table([0, 1.5]).round(6).to_numpy().tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """

    @abstractmethod
    def columns(self, x: Floats, training: Floats) -> Mapping[str, Any]:
        """The basis at `x`, by name and without the intercept.

        Take anything learned (a range, quantiles) from `training`, the x of the rows being fitted, and never
        from `x`: then a prediction does not depend on the rows beside it.
        """

    def learn(self, column: Column) -> Basis:
        return _Learned(self, column.numbers())


@dataclass(frozen=True)
class _Named(Symbol):
    name: str
    term: CustomBasis
    training: Floats = field(compare=False)

    def at(self, values: Floats) -> Floats:
        return np.asarray(self.term.columns(values, self.training)[self.name], dtype=float)

    def write(self, style: Notation) -> str:
        return f"{style.name(self.name)}({style.name(self.x)})"


class _Learned(Basis):
    """The user's columns, standardised so that their units do not decide the rank."""

    def __init__(self, term: CustomBasis, training: Floats) -> None:
        self.term, self.training = term, training.view()
        self.training.flags.writeable = False
        self.title, self.predictors = term.x, (term.x,)
        low, high = value_range(term.x, training)
        self.reach = high - low
        self.names = list(self._named(self.training[:1]))
        check_size(len(training), len(self.names))
        table = self._table(self.training)
        if not np.isfinite(table).all():
            raise InputError(f"{term.label} gives a missing or infinite value on the data. Check its columns().")
        self.centre, spread = table.mean(axis=0), table.std(axis=0)
        # A column that varies by rounding alone, such as a sine sampled at its zeros, must not be blown up.
        self.spread = np.where(spread > 1e-11 * np.maximum(np.abs(self.centre), min(spread.max(), 1)), spread, np.inf)

    @property
    def width(self) -> int:
        return len(self.names)

    def _named(self, x: Floats) -> Mapping[str, Any]:
        named = self.term.columns(x.copy(), self.training)
        if not isinstance(named, Mapping) or not named or any(np.shape(v) != x.shape for v in named.values()):
            raise InputError(f"columns() of {self.term.label} must return a dict of arrays, each as long as x.")
        return named

    def _table(self, x: Floats) -> Floats:
        return np.array(list(self._named(x).values()), dtype=float).T

    def columns(self, points: Points) -> Floats:
        return (self._table(points[self.term.x]) - self.centre) / self.spread

    def _differentiate(self, points: Points, x: str, order: int) -> Floats:
        step = self.reach * np.finfo(float).eps ** (1 / (order + 2)) / 4
        shifted = [self.columns({x: points[x] + (order / 2 - k) * step}) for k in range(order + 1)]
        return np.sum([(-1) ** k * comb(order, k) * table for k, table in enumerate(shifted)], axis=0) / step**order

    def polynomial_form(self, x: str) -> tuple[tuple[float, ...], int]:
        if x in self.predictors:
            raise InputError(f"{self.term.label} is not made of polynomial pieces. Use equation().")
        return (), 0

    def textbook(self) -> Textbook:
        labels: list[Label] = [(_Named(self.term.x, name, self.term, self.training),) for name in self.names]
        return [(), *labels], np.vstack([-self.centre / self.spread, np.diag(1 / self.spread)])
