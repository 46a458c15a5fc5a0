"""The ways in which students get a knot's term wrong, commonest first."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from .expression import ONE, Node, add, indicator, minus, multiply, positive_part, power, subtract

Rule = Callable[[Node], Node]


@dataclass(frozen=True)
class _Hinge:
    """(x − knot)₊ to a whole power."""

    x: Node
    knot: Node
    degree: int

    def raised(self, node: Node) -> Node:
        return power(node, self.degree)

    def beyond(self, node: Node) -> Node:
        return multiply(node, indicator(self.x, ">", self.knot))

    @property
    def shifted(self) -> Node:
        return subtract(self.x, self.knot)

    @property
    def both_raised(self) -> Node:
        return subtract(self.raised(self.x), self.raised(self.knot))

    @property
    def x_raised(self) -> Node:
        return subtract(self.raised(self.x), self.knot)


def _as_hinge(node: Node) -> _Hinge | None:
    base, exponent = node.parts if node.kind == "power" else (node, ONE)
    if base.kind != "pos" or exponent.kind != "number" or exponent.value % 1 or len(base.parts[0].terms) != 2:
        return None
    x, shift = base.parts[0].terms
    is_hinge = x.kind == "variable" and shift.unsigned.kind == "number"
    return _Hinge(x, minus(shift), int(exponent.value)) if is_hinge else None


def _in_each_hinge(slip: Callable[[_Hinge], Node], lowest_degree: int, node: Node) -> Node:
    if hinge := _as_hinge(node):
        return slip(hinge) if hinge.degree >= lowest_degree else node
    return node.with_parts(*(_in_each_hinge(slip, lowest_degree, part) for part in node.parts))


def _rule(slip: Callable[[_Hinge], Node], lowest_degree: int = 1) -> Rule:
    return partial(_in_each_hinge, slip, lowest_degree)


def _to_the_power(degree: int, hinge: _Hinge) -> Node:
    return power(positive_part(hinge.shifted), degree)


def _wrong_side(column: Node) -> Node:
    def flipped(node: Node) -> Node:
        if node.kind != "test" or node.parts[0].kind != "variable":
            return node
        return replace(node, value=tuple({">=": ">", "<": "<="}.get(sign, sign) for sign in node.value))

    return column.rewrite(flipped)


SLIPS: list[tuple[str, Rule]] = [
    ("no-positive-part", _rule(lambda hinge: hinge.raised(hinge.shifted))),
    ("power-before-shift", _rule(lambda hinge: positive_part(hinge.both_raised), 2)),
    ("power-left-out", _rule(partial(_to_the_power, 1), 2)),
    ("shift-left-out", _rule(lambda hinge: hinge.beyond(hinge.raised(hinge.x)))),
    ("power-before-shift", _rule(lambda hinge: positive_part(hinge.x_raised), 2)),
    ("power-before-shift", _rule(lambda hinge: hinge.beyond(hinge.both_raised), 2)),
    ("power-before-shift", _rule(lambda hinge: hinge.beyond(hinge.x_raised), 2)),
    ("power-before-shift", _rule(lambda hinge: hinge.both_raised, 2)),
    ("power-before-shift", _rule(lambda hinge: hinge.x_raised, 2)),
    ("wrong-side-of-cut", _wrong_side),
    ("sign-of-knot", _rule(lambda hinge: hinge.raised(positive_part(add(hinge.x, hinge.knot))))),
    *(("wrong-power", _rule(partial(_to_the_power, degree))) for degree in (2, 3, 4)),
]
"""Each rule gives a column or a term as it is after the slip, or unchanged if the slip cannot be made in it."""
