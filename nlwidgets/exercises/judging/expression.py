"""An expression as a tree of exact numbers, names and operations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .numerals import exact

KINKS = ("pos", "abs", "max", "min", "test")
"""The operations that change their rule at some point."""


@dataclass(frozen=True)
class Node:
    """An operation on `parts`; or a "number", "variable" or "coefficient" with its `value`.

    A "test" is 1 where each part stands to the next as its sign in `value` says, and 0 elsewhere.
    """

    kind: str
    parts: tuple["Node", ...] = ()
    value: Any = None
    typed: Decimal | None = field(default=None, compare=False)
    """The digits of a number that was read from text."""

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.parts)

    def values(self, kind: str) -> list[Any]:
        """The variables, the coefficients or the numbers in use, sorted."""
        return sorted({node.value for node in self.walk() if node.kind == kind})

    def has(self, *kinds: str) -> bool:
        return any(node.kind in kinds for node in self.walk())

    def rewrite(self, rule: Callable[["Node"], "Node"]) -> "Node":
        """Apply `rule` to every node, from the leaves up."""
        return rule(self.with_parts(*(part.rewrite(rule) for part in self.parts)))

    def with_parts(self, *parts: "Node") -> "Node":
        return replace(self, parts=parts) if parts else self

    def put(self, name: str, value: "Node") -> "Node":
        return self.rewrite(lambda node: value if node.kind == "variable" and node.value == name else node)

    @property
    def terms(self) -> tuple["Node", ...]:
        return self.parts if self.kind == "sum" else (self,)

    @property
    def unsigned(self) -> "Node":
        return self.parts[0] if self.kind == "minus" else self


def number(value: float | Fraction) -> Node:
    return minus(number(-value)) if value < 0 else Node("number", value=exact(value))


def variable(name: str) -> Node:
    return Node("variable", value=name)


def coefficient(name: str) -> Node:
    return Node("coefficient", value=name)


def minus(node: Node) -> Node:
    return node.parts[0] if node.kind == "minus" else Node("minus", (node,))


def add(*terms: Node) -> Node:
    return terms[0] if len(terms) == 1 else Node("sum", terms) if terms else ZERO


def subtract(first: Node, second: Node) -> Node:
    return add(first, minus(second))


def multiply(*factors: Node) -> Node:
    return factors[0] if len(factors) == 1 else Node("product", factors) if factors else ONE


def divide(top: Node, bottom: Node) -> Node:
    return Node("divide", (top, bottom))


def power(base: Node, exponent: int | Node) -> Node:
    raised_to = exponent if isinstance(exponent, Node) else number(exponent)
    return base if raised_to == ONE else Node("power", (base, raised_to))


def positive_part(node: Node) -> Node:
    return Node("pos", (node,))


def indicator(left: Node, sign: str, right: Node) -> Node:
    return Node("test", (left, right), (sign,))


ZERO, ONE = number(0), number(1)
