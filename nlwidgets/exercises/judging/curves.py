"""Polynomials and splines as expressions, and the ways in which students get them wrong."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.limits import MAX_SPLINE_DEGREE, whole_number
from ...compute.terms.knots import read_knots
from .expression import Node, add, minus, multiply, number, positive_part, power, subtract, variable

Rule = Callable[[Node], Node]


@dataclass(frozen=True)
class Curve:
    """The truncated-power basis in `name`, without the intercept. Degree 0 gives a step function's indicators."""

    name: str
    knots: tuple[float, ...]
    degree: int

    @classmethod
    def of(cls, name: str, knots: Iterable[float], degree: int | None, coefficients: Any = None) -> Self:
        """Check an instructor's arguments. The degree follows from the number of coefficients, if there are any."""
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"variable={name!r} will not do. Give the predictor's name, such as 'age'.")
        places = tuple(sorted(set(read_knots("knots", knots))))
        if coefficients is not None:
            count = len(read_numbers("coefficients", coefficients))
            if count <= len(places) or degree not in (None, count - 1 - len(places)):
                raise InputError(
                    f"coefficients has {count} values, which does not suit knots={list(places)}. Give the "
                    "intercept, one for each power, then one for each knot."
                )
            degree = count - 1 - len(places)
        return cls(name, places, whole_number("degree", degree, 0 if places else 1, MAX_SPLINE_DEGREE))

    @property
    def columns(self) -> list[Node]:
        x, knots = variable(self.name), list(map(number, self.knots))
        if self.degree == 0:
            beyond = [Node(">=", (x, knot)) for knot in knots]
            before = [Node("<", (x, knot)) for knot in knots[1:]]
            return [*map(multiply, beyond, before), beyond[-1]]
        powers = [power(x, exponent) for exponent in range(1, self.degree + 1)]
        return powers + [power(positive_part(subtract(x, knot)), self.degree) for knot in knots]

    def table(self, x: Any, slip: Rule | None = None) -> Floats:
        """The columns at `x`, or what they would be after a slip."""
        columns = [column.rewrite(slip) if slip else column for column in self.columns]
        return np.column_stack([column.evaluate({self.name: x}) for column in columns])

    def equation(self, coefficients: Iterable[float] | None = None) -> Node:
        """With the numbers given, intercept first, or else with b0, b1, …"""
        if coefficients is None:
            intercept, *rest = (Node("coefficient", value=f"b{j}") for j in range(len(self.columns) + 1))
            return add(intercept, *map(multiply, rest, self.columns))
        first, *others = coefficients
        terms = [multiply(number(abs(value)), column) for value, column in zip(others, self.columns, strict=True)]
        return add(number(first), *(minus(term) if v < 0 else term for v, term in zip(others, terms, strict=True)))


def read_numbers(argument: str, values: Any) -> list[float]:
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    if numbers.ndim != 1 or not 0 < numbers.size <= 40 or not np.isfinite(numbers).all():
        raise InputError(f"{argument}={values!r} will not do. Give a list of 1 to 40 finite numbers.")
    return numbers.tolist()


def read_as_slopes(coefficients: Sequence[float]) -> list[float]:
    """The coefficients of the linear spline whose slopes are the given coefficients."""
    return [coefficients[0], *np.diff(coefficients[1:], prepend=0).tolist()]


def _truncated_power(node: Node) -> tuple[Node, Node, float] | None:
    """The x, the −k and the p of (x − k)₊ᵖ."""
    if node.kind == "power" and node.parts[0].kind == "pos" and len(terms := node.parts[0].parts[0].terms) == 2:
        return terms[0], terms[1], float(node.parts[1].evaluate({}))
    return None


def no_positive_part(node: Node) -> Node:
    return node.parts[0] if node.kind == "pos" else node


def _powers_of_both(node: Node) -> Node:
    if found := _truncated_power(node):
        x, shift, exponent = found
        return positive_part(subtract(power(x, exponent), power(minus(shift), exponent)))
    return node


def _power_of_x_alone(node: Node) -> Node:
    if found := _truncated_power(node):
        x, shift, exponent = found
        return positive_part(add(power(x, exponent), shift))
    return node


def _power_left_out(node: Node) -> Node:
    return node.parts[0] if _truncated_power(node) else node


def shift_left_out(node: Node) -> Node:
    if node.kind == "pos" and len(terms := node.parts[0].terms) == 2:
        return multiply(terms[0], Node(">", (terms[0], minus(terms[1]))))
    return node


def _wrong_side(node: Node) -> Node:
    return Node({">=": ">", "<": "<="}.get(node.kind, node.kind), node.parts, node.value)


def _also_untruncated(slip: Rule) -> Rule:
    return lambda node: no_positive_part(slip(node)) if _truncated_power(node) else node


def _only_beyond_the_knot(slip: Rule) -> Rule:
    def rule(node: Node) -> Node:
        found = _truncated_power(node)
        return multiply(slip(node), Node(">", (found[0], minus(found[1])))) if found else node

    return rule


SLIPS: list[tuple[str, Rule]] = [
    ("no-positive-part", no_positive_part),
    ("power-before-shift", _powers_of_both),
    ("power-before-shift", _power_of_x_alone),
    ("power-before-shift", _only_beyond_the_knot(_power_of_x_alone)),
    ("power-before-shift", _also_untruncated(_powers_of_both)),
    ("power-before-shift", _also_untruncated(_power_of_x_alone)),
    ("power-left-out", _power_left_out),
    ("shift-left-out", shift_left_out),
    ("wrong-side-of-cut", _wrong_side),
]
"""Each mistake in writing down a basis, as a rule for `Node.rewrite`."""
