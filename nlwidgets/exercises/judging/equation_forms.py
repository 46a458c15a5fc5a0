"""From a function to its finite difference, and from a right equation to the usual wrong ones."""

import operator
from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.polynomial import Polynomial

from .curves import SLIPS
from .expression import Node, add, minus, multiply, number, power, subtract, variable

Named = list[tuple[str, Node]]


def difference(function: Node, x: str, a: Node, b: Node) -> Node:
    """f(b) − f(a), term by term."""

    def change(term: Node) -> Node:
        if term.kind == "minus":
            return minus(change(term.parts[0]))
        factors = term.parts if term.kind == "product" else (term,)
        column = multiply(*(factor for factor in factors if _uses(factor, x)))
        return multiply(*(f for f in factors if not _uses(f, x)), subtract(column.put(x, b), column.put(x, a)))

    return add(*(change(term) for term in function.terms if _uses(term, x)))


def differences(function: Node, wrong: Named, x: str, a: Node, b: Node) -> tuple[Node, Named]:
    """The right difference; and those of the `wrong` functions, and with the intercept kept."""
    key = difference(function, x, a, b)
    intercept = [term for term in function.terms if not _uses(term, x)]
    others = [(name, difference(tree, x, a, b)) for name, tree in wrong]
    return key, [("intercept-kept", add(*intercept, *key.terms)), *others]


def wrong_equations(key: Node) -> Iterator[tuple[str, Node]]:
    """Each named mistake that can be made in writing `key`."""
    for name, slip in [*SLIPS, ("power-of-difference", _power_of_difference)]:
        yield name, key.rewrite(slip)
    if key.has("coefficient") and "b0" not in key.names("coefficient") and len(key.names("variable")) != 1:
        yield "intercept-kept", add(Node("coefficient", value="b0"), *key.terms)
    yield "wrong-sign", minus(key)
    for place, term in enumerate(key.terms if len(key.terms) > 1 else ()):
        is_intercept = place == 0 and not term.has("variable", "sum")
        rest = add(*key.terms[:place], *key.terms[place + 1 :])
        yield "intercept-left-out" if is_intercept else "term-left-out", rest


def expanded(tree: Node) -> Node | None:
    """A polynomial in one variable, multiplied out; None if `tree` is anything else."""
    names = tree.names("variable")
    try:
        coefficients = _polynomial(tree).coef.astype(float)
    except (KeyError, ValueError):
        return None
    if len(names) > 1:
        return None
    terms = []
    for exponent, value in enumerate(coefficients):
        if abs(value) > 1e-13 * np.abs(coefficients).max():
            size = number(float(f"{abs(value):.10g}"))
            term = multiply(size, power(variable(names[0]), exponent)) if exponent else size
            terms.append(minus(term) if value < 0 else term)
    return add(*terms)


def _polynomial(node: Node) -> Polynomial:
    if not node.has("variable"):
        return Polynomial([float(node.evaluate({}))])
    if node.kind == "variable":
        return Polynomial([0, 1])
    parts = list(map(_polynomial, node.parts))
    if node.kind == "power":
        return parts[0] ** float(parts[1].coef[0])
    if node.kind == "minus":
        return -parts[0]
    return reduce({"sum": operator.add, "product": operator.mul}[node.kind], parts)


def _power_of_difference(node: Node) -> Node:
    if node.kind == "sum" and len(node.parts) == 2 and node.parts[1].kind == "minus":
        first, second = node.parts[0], node.parts[1].parts[0]
        if first.kind == second.kind == "power" and first.parts[1] == second.parts[1]:
            return power(subtract(first.parts[0], second.parts[0]), float(first.parts[1].evaluate({})))
    return node


def _uses(node: Node, x: str) -> bool:
    return variable(x) in node.walk()
