"""A grammar for typed mathematics. Nothing that a student types is ever run.

comparison = sum { ("<" | "<=" | ">" | ">=") sum }
sum        = product { ("+" | "-") product }
product    = signed { ["*" | "/"] signed }
signed     = ("+" | "-") signed | raised
raised     = atom ["₊"] ["^" exponent] ["₊"]
atom       = number | variable | coefficient | "(" comparison ")" | function "(" arguments ")"
"""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

from ...base.limits import MAX_DEGREE
from .expression import COMPARISONS, KINKS, Node, add, minus, multiply, number, positive_part, power
from .tokens import Token, tokens
from .verdict import Unreadable, quoted

MAX_DEPTH = 20
_END = Token("end", None, "")


def parse(text: Any, variables: Mapping[str, str]) -> Node:
    """The tree of `text`. `variables` maps each accepted spelling to a variable's name.

    >>> float(parse("y = 2(x−35)₊³", {"x": "x"}).evaluate({"x": 37}))
    16.0
    """
    if not isinstance(text, str):
        raise Unreadable("Type the answer as text.")
    parser = _Parser(list(tokens(text, variables)))
    tree = parser.comparison()
    parser.expect("end")
    return tree


def read_number(answer: Any) -> float:
    """A number, typed as people do, or arithmetic on numbers.

    >>> read_number("−1,210.97"), read_number("14^3")
    (-1210.97, 2744.0)
    """
    tree = parse(str(answer) if isinstance(answer, Real) else answer, {})
    if tree.has("coefficient", *KINKS):
        raise Unreadable("Give a number here, or arithmetic on numbers.")
    value = float(tree.evaluate({}))
    if not math.isfinite(value):
        raise Unreadable(f"{quoted(answer)} is not a finite number.")
    return value


class _Parser:
    def __init__(self, found: list[Token]) -> None:
        self._tokens, self._depth = [_END, *reversed(found)], 0

    @property
    def next(self) -> Token:
        return self._tokens[-1]

    def take(self, *kinds: str) -> Token | None:
        return self._tokens.pop() if self.next.kind in kinds else None

    def expect(self, kind: str) -> None:
        if not self.take(kind):
            raise self._surprise(kind)

    def comparison(self) -> Node:
        left, tests = self.sum(), []
        while sign := self.take(*COMPARISONS):
            right = self.sum()
            tests.append(Node(sign.kind, (left, right)))
            left = right
        return multiply(*tests) if tests else left

    def sum(self) -> Node:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            term = self.product()
            terms.append(minus(term) if sign.kind == "-" else term)
        return add(*terms)

    def product(self) -> Node:
        factors, divisors = [self.signed()], []
        while True:
            if self.take("/"):
                divisors.append(self.signed())
            elif self.take("*") or self.next.kind in ("variable", "coefficient", "function", "("):
                factors.append(self.signed())
            else:
                break
        if not divisors:
            return multiply(*factors)
        return Node("divide", (multiply(*factors), multiply(*divisors)))

    def signed(self) -> Node:
        is_negative = False
        while sign := self.take("+", "-"):
            is_negative ^= sign.kind == "-"
        return minus(self.raised()) if is_negative else self.raised()

    def raised(self) -> Node:
        base, is_truncated = self.atom(), self.take("₊")
        exponent = self.exponent() if self.take("^") else 1
        return power(positive_part(base) if is_truncated or self.take("₊") else base, exponent)

    def exponent(self) -> float:
        sign = self.take("+", "-")
        tree = self.atom()
        value = math.nan if tree.has("variable", "coefficient") else float(tree.evaluate({}))
        if not abs(value) <= MAX_DEGREE:
            raise Unreadable(f"A power must be a number no larger than {MAX_DEGREE}.")
        return -value if sign and sign.kind == "-" else value

    def atom(self) -> Node:
        if token := self.take("number", "variable", "coefficient"):
            return Node(token.kind, value=token.value)
        function = self.take("function")
        name = function.value if function else "i"
        parts = self.bracket(2 if name in ("max", "min") else 1)
        if name == "frac":
            return Node("divide", (*parts, *self.bracket(1)))
        if name == "max" and number(0) in parts:
            return positive_part(parts[parts[0] == number(0)])
        return parts[0] if name == "i" else Node(name, parts)

    def bracket(self, count: int) -> tuple[Node, ...]:
        self.expect("(")
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Unreadable(f"The brackets go more than {MAX_DEPTH} deep.")
        parts = [self.comparison()]
        while len(parts) < count:
            self.expect(",")
            parts.append(self.comparison())
        self.expect(")")
        self._depth -= 1
        return tuple(parts)

    def _surprise(self, wanted: str) -> Unreadable:
        found = self.next
        if wanted == ",":
            return Unreadable("`max` and `min` take two values, as in `max(0, x - 35)`.")
        if found.kind == "number":
            return Unreadable(f"A sign is missing before {quoted(found.text)}: `^` for a power, `*` for a product.")
        if found.kind == "end":
            return Unreadable("A closing bracket is missing." if wanted == ")" else "Something is missing at the end.")
        if found.kind == ")" and wanted == "end":
            return Unreadable("There is one closing bracket too many.")
        return Unreadable(f"{quoted(found.text)} is out of place.")
