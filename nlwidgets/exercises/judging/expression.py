"""An expression as a tree, which can be evaluated and rewritten."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

COMPARISONS: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
KINKS = ("pos", "abs", "max", "min", *COMPARISONS)
"""The operations that change their rule at some point."""
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "sum": lambda *terms: reduce(np.add, terms),
    "product": lambda *factors: reduce(np.multiply, factors),
    "minus": np.negative,
    "divide": np.divide,
    "power": np.power,
    "pos": lambda value: np.maximum(value, 0),
    "max": np.maximum,
    "min": np.minimum,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    **COMPARISONS,
}


@dataclass(frozen=True)
class Node:
    """An operation on `parts`; or a "number", "variable" or "coefficient" with its `value`."""

    kind: str
    parts: tuple["Node", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def names(self, kind: str) -> list[str]:
        """The variables or the coefficients in use, sorted."""
        return sorted({node.value for node in self.walk() if node.kind == kind})

    def has(self, *kinds: str) -> bool:
        return any(node.kind in kinds for node in self.walk())

    def rewrite(self, rule: Callable[["Node"], "Node"]) -> "Node":
        """Apply `rule` to every node, from the leaves up."""
        return rule(replace(self, parts=tuple(part.rewrite(rule) for part in self.parts)))

    def put(self, name: str, value: "Node") -> "Node":
        return self.rewrite(lambda node: value if node.kind == "variable" and node.value == name else node)

    @property
    def terms(self) -> tuple["Node", ...]:
        return self.parts if self.kind == "sum" else (self,)

    def evaluate(self, values: Mapping[str, Any]) -> Any:
        """In floating point, so that no input is slow: what overflows or is undefined is not finite."""
        if not self.parts:
            return np.asarray(self.value if self.kind == "number" else values[self.value], dtype=float)
        parts = [part.evaluate(values) for part in self.parts]
        with np.errstate(all="ignore"):
            return np.asarray(_OPERATIONS[self.kind](*parts), dtype=float)

    def breakpoints(self) -> list[float]:
        """Where a kink or a step falls, if what is inside it is a straight line in the variables."""
        found = []
        for node in self.walk():
            if node.kind in KINKS and not node.has("coefficient"):
                inside = subtract(*node.parts) if len(node.parts) == 2 else node.parts[0]
                at_0, at_1 = (float(inside.evaluate(dict.fromkeys(inside.names("variable"), t))) for t in (0, 1))
                if at_0 != at_1 and abs(root := at_0 / (at_0 - at_1)) < 1e12:
                    found.append(float(f"{root:.10g}"))
        return found


def number(value: float) -> Node:
    return minus(number(-value)) if value < 0 else Node("number", value=float(value))


def variable(name: str) -> Node:
    return Node("variable", value=name)


def minus(node: Node) -> Node:
    return node.parts[0] if node.kind == "minus" else Node("minus", (node,))


def add(*terms: Node) -> Node:
    return terms[0] if len(terms) == 1 else Node("sum", terms) if terms else number(0)


def subtract(first: Node, second: Node) -> Node:
    return add(first, minus(second))


def multiply(*factors: Node) -> Node:
    return factors[0] if len(factors) == 1 else Node("product", factors)


def power(base: Node, exponent: float) -> Node:
    return base if exponent == 1 else Node("power", (base, number(exponent)))


def positive_part(node: Node) -> Node:
    return Node("pos", (node,))
