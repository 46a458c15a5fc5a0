"""Polynomials and splines as expressions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, Self

import numpy as np

from ...base.errors import InputError
from ...base.limits import MAX_SPLINE_DEGREE, whole_number
from ...base.notation import LATEX
from .expression import (
    ZERO,
    Node,
    add,
    coefficient,
    divide,
    indicator,
    minus,
    multiply,
    number,
    positive_part,
    power,
    subtract,
    variable,
)
from .numerals import exact
from .precise import Undefined, decimal_value
from .writing import write

_MOST_NUMBERS, _LARGEST = 40, 1e25


@dataclass(frozen=True)
class Curve:
    """The truncated-power basis in `name`, without the intercept. Degree 0 gives a step function's indicators."""

    name: str
    knots: tuple[Fraction, ...]
    degree: int

    @classmethod
    def of(cls, name: str, knots: Iterable[float], degree: int | None, coefficients: Any = None) -> Self:
        """Check an instructor's arguments. The degree follows from the number of coefficients, if there are any."""
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"variable={name!r} will not do. Give the predictor's name, such as 'age'.")
        places = tuple(sorted(set(read_numbers("knots", knots, fewest=0))))
        if coefficients is not None:
            count = len(read_numbers("coefficients", coefficients))
            if count <= len(places) or degree not in (None, count - 1 - len(places)):
                raise InputError(
                    f"coefficients has {count} values, which does not suit {len(places)} knots. Give the "
                    "intercept, one for each power, then one for each knot."
                )
            degree = count - 1 - len(places)
        return cls(name, places, whole_number("degree", degree, 0 if places else 1, MAX_SPLINE_DEGREE))

    @property
    def columns(self) -> list[Node]:
        x, knots = variable(self.name), list(map(number, self.knots))
        if self.degree == 0:
            between = [multiply(indicator(x, ">=", low), indicator(x, "<", high)) for low, high in pairwise(knots)]
            return [*between, indicator(x, ">=", knots[-1])]
        return [power(x, exponent) for exponent in range(1, self.degree + 1)] + list(map(self.hinge, self.knots))

    @property
    def formulas(self) -> list[str]:
        """The columns in LaTeX."""
        return [write(column, LATEX) for column in self.columns]

    def hinge(self, knot: Fraction) -> Node:
        return power(positive_part(subtract(variable(self.name), number(knot))), self.degree)

    def values(self, trees: Sequence[Node], places: Iterable[Fraction]) -> list[list[Fraction]]:
        """A row for each place."""
        try:
            return [[decimal_value(tree, {self.name: place}) for tree in trees] for place in places]
        except Undefined:
            raise InputError("The question's numbers are too large or too small to raise to that power.") from None

    def equation(self, coefficients: Iterable[Fraction] | None = None) -> Node:
        """With the numbers given, intercept first, or else with b0, b1, … There is a term for each, if only 0."""
        if coefficients is None:
            return add(coefficient("b0"), *(multiply(coefficient(f"b{j}"), c) for j, c in enumerate(self.columns, 1)))
        intercept, *others = coefficients
        return add(number(intercept), *(scaled(size, c) for size, c in zip(others, self.columns, strict=True)))

    def with_slopes(self, coefficients: Sequence[Fraction] | None) -> Node | None:
        """The linear spline whose slopes are the given coefficients, if this is a linear spline."""
        if coefficients is None or self.degree != 1:
            return None
        return self.equation([*coefficients[:2], *(after - before for before, after in pairwise(coefficients[1:]))])


@dataclass(frozen=True)
class NaturalCurve(Curve):
    """x and the d(x, k) − d(x, next to last) of a natural cubic spline. The first and last knots are the boundary."""

    @classmethod
    def around(cls, curve: Curve, boundary: Any) -> Self:
        ends = read_numbers("boundary", boundary)
        if len(ends) != 2 or not curve.knots or not ends[0] < curve.knots[0] <= curve.knots[-1] < ends[1]:
            raise InputError(f"boundary={boundary!r} will not do. Give two values, with at least one knot between.")
        return cls(curve.name, (ends[0], *curve.knots, ends[1]), 3)

    @property
    def formulas(self) -> list[str]:
        x = write(variable(self.name), LATEX)
        *own, next_to_last = (f"d({x}, {write(number(knot), LATEX)})" for knot in self.knots[:-1])
        return [x, *(f"{first} - {next_to_last}" for first in own)]

    @property
    def definition(self) -> str:
        x, last = write(variable(self.name), LATEX), self.knots[-1]
        cubes = f"({x} - k)_+^3 - {write(self.hinge(last), LATEX)}"
        return rf"d({x}, k) = \dfrac{{{cubes}}}{{{write(number(last), LATEX)} - k}}"

    @property
    def columns(self) -> list[Node]:
        return [variable(self.name), *(subtract(self.d(knot), self.d(self.knots[-2])) for knot in self.knots[:-2])]

    def d(self, knot: Fraction) -> Node:
        last = self.knots[-1]
        return divide(subtract(self.hinge(knot), self.hinge(last)), number(last - knot))


def scaled(size: Fraction, column: Node) -> Node:
    """The term as a person writes it: `x` and not `1x`."""
    term = column if abs(size) == 1 else multiply(number(abs(size)), column)
    return ZERO if size == 0 else minus(term) if size < 0 else term


def read_numbers(argument: str, values: Any, fewest: int = 1) -> list[Fraction]:
    try:
        numbers = np.asarray(list(values), dtype=float)
    except (TypeError, ValueError, OverflowError):
        numbers = np.array(np.nan)
    if numbers.ndim != 1 or not fewest <= numbers.size <= _MOST_NUMBERS or not (np.abs(numbers) < _LARGEST).all():
        raise InputError(
            f"{argument}={values!r} will not do. Give a list of {fewest} to {_MOST_NUMBERS} numbers, each smaller "
            f"than {_LARGEST:g}."
        )
    return list(map(exact, numbers.tolist()))
