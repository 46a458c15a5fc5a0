"""Name a part of an equation in a reply, without giving its value."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from ....base.notation import LATEX
from ..expression import Node, multiply, power, variable
from ..numerals import plain
from ..writing import write
from .algebra import Monomial

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def maths(node: Node) -> str:
    return f"${write(node, LATEX)}$"


def joined(phrases: Iterable[str]) -> str:
    *others, last = dict.fromkeys(phrases)
    return f"{', '.join(others)} and {last}" if others else last


def knot_named(knot: Fraction, knots: Sequence[Fraction]) -> str:
    """By its position, since where it lies may be what the question asks."""
    place = knots.index(knot)
    if len(knots) == 1:
        return "the knot"
    return f"the {_ORDINALS[place]} knot" if place < len(_ORDINALS) else f"knot number {place + 1}"


def part_named(monomial: Monomial, knots: Sequence[Fraction]) -> str:
    if (knot := next((factor.knot for factor in monomial if factor.knot is not None), None)) is not None:
        if knot in knots:
            return f"the term for {knot_named(knot, knots)}"
        return f"your term that starts at {plain(knot)}, which is not a knot here"
    powers = [power(variable(factor.name), factor.exponent) for factor in monomial]
    return f"the coefficient of {maths(multiply(*powers))}" if powers else "the constant"
