"""A grammar for typed mathematics. Nothing that a student types is ever run.

comparison = sum { ("<" | "<=" | ">" | ">=") sum }
sum        = product { ("+" | "-") product }
product    = signed { ["*" | "/"] signed }
signed     = ("+" | "-") signed | raised
raised     = atom ["₊"] ["^" ["+" | "-"] atom] ["₊"]
atom       = number | variable | coefficient | constant | "(" comparison ")" | "|" sum "|"
           | function "(" arguments ")" | function [number] raised

No part of the text stands twice in the tree, so a walk over it takes time in proportion to the text.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from numbers import Real
from typing import Any

from ...base.limits import MAX_DEGREE
from .expression import KINKS, ONE, ZERO, Node, add, divide, minus, multiply, positive_part, power
from .precise import Undefined, decimal_value
from .tokens import Token, tokens
from .verdict import Unreadable, quoted

MAX_DEPTH = 20
_END = Token("end", None, "")
_E = Node("exp", (ONE,))
_STARTS_A_FACTOR = ("variable", "coefficient", "constant", "function", "(")


def parse(text: Any, variables: Mapping[str, str], mark: str | None = None) -> Node:
    """The tree of `text`. `variables` maps each accepted spelling to a variable's name.

    >>> decimal_value(parse("y = 2(x−35)₊³", {"x": "x"}), {"x": 37})
    Fraction(16, 1)
    """
    if not isinstance(text, str):
        raise Unreadable("Type the answer as text.")
    parser = _Parser(list(tokens(text, variables, mark)))
    tree = parser.comparison()
    parser.expect("end")
    return tree


def read_arithmetic(answer: Any, mark: str | None = None) -> tuple[Fraction, Node]:
    """The value and the tree of a number, typed as people do, or of arithmetic on numbers."""
    tree = parse(str(answer) if isinstance(answer, Real) else answer, {}, mark)
    if tree.has("coefficient", *KINKS):
        raise Unreadable("Give a number here, or arithmetic on numbers.")
    try:
        return decimal_value(tree), tree
    except Undefined:
        raise Unreadable(f"{quoted(answer)} is not a finite number.") from None


def read_number(answer: Any) -> float:
    """The value alone.

    >>> read_number("−1,210.97"), read_number("14^3")
    (-1210.97, 2744.0)
    """
    return float(read_arithmetic(answer)[0])


class _Parser:
    def __init__(self, found: list[Token]) -> None:
        self._tokens, self._openers = [_END, *reversed(found)], ["start"]

    @property
    def next(self) -> Token:
        return self._tokens[-1]

    def take(self, *kinds: str) -> Token | None:
        return self._tokens.pop() if self.next.kind in kinds else None

    def expect(self, kind: str) -> None:
        if not self.take(kind):
            raise self._surprise(kind)

    def comparison(self) -> Node:
        parts, signs = [self.sum()], []
        while sign := self.take("<", "<=", ">", ">="):
            signs.append(sign.kind)
            parts.append(self.sum())
        return Node("test", tuple(parts), tuple(signs)) if signs else parts[0]

    def sum(self) -> Node:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            term = self.product()
            terms.append(minus(term) if sign.kind == "-" else term)
        return add(*terms)

    def product(self) -> Node:
        factors, divisors = [self.signed()], []
        while True:
            opens_bars = self.next.kind == "|" and "|" not in self._openers[-1:]
            if self.take("/"):
                divisors.append(self.signed())
            elif self.take("*") or self.next.kind in _STARTS_A_FACTOR or opens_bars:
                factors.append(self.signed())
            else:
                break
        return divide(multiply(*factors), multiply(*divisors)) if divisors else multiply(*factors)

    def signed(self) -> Node:
        is_negative = False
        while sign := self.take("+", "-"):
            is_negative ^= sign.kind == "-"
        return minus(self.raised()) if is_negative else self.raised()

    def raised(self) -> Node:
        base, is_truncated = self.atom(), self.take("₊")
        exponent = self.exponent(base) if self.take("^") else ONE
        if is_truncated or self.take("₊"):
            return power(positive_part(base), exponent)
        return Node("exp", (exponent,)) if base is _E else power(base, exponent)

    def exponent(self, base: Node) -> Node:
        sign, tree = self.take("+", "-"), self.atom()
        if tree.kind == "number" and tree.value > MAX_DEGREE and base.has("variable", "coefficient"):
            raise Unreadable(f"A power must be no larger than {MAX_DEGREE}.")
        return minus(tree) if sign and sign.kind == "-" else tree

    def atom(self) -> Node:
        if token := self.take("number"):
            return Node("number", value=Fraction(token.value), typed=token.value)
        if token := self.take("variable", "coefficient"):
            return Node(token.kind, value=token.value)
        if token := self.take("constant"):
            return _E if token.value == "e" else Node("pi")
        if self.take("|"):
            with self._inside("|"):
                inside = self.sum()
            self.expect("|")
            return Node("abs", (inside,))
        function = self.take("function")
        return self.call(function.value) if function else self.bracket(1)[0]

    def call(self, name: str) -> Node:
        if self.next.kind != "(":
            with self._inside(self._openers[-1]):
                scale = [self.raised()] if self.next.kind == "number" else []
                rest = [self.raised()] if not scale or self.next.kind in ("variable", "constant") else []
                rest += [self.raised()] if rest == [Node("pi")] and self.next.kind == "variable" else []
            return Node(name, (multiply(*scale, *rest),))
        parts = self.bracket(2 if name in ("max", "min") else 1)
        if name == "frac":
            return divide(parts[0], self.bracket(1)[0])
        if name == "max" and ZERO in parts:
            return positive_part(parts[parts[0] == ZERO])
        return parts[0] if name == "i" else Node(name, parts)

    def bracket(self, count: int) -> tuple[Node, ...]:
        self.expect("(")
        with self._inside("("):
            parts = [self.comparison()]
            while len(parts) < count:
                self.expect(",")
                parts.append(self.comparison())
        self.expect(")")
        return tuple(parts)

    @contextmanager
    def _inside(self, opener: str) -> Iterator[None]:
        if len(self._openers) > MAX_DEPTH:
            raise Unreadable(f"The brackets go more than {MAX_DEPTH} deep.")
        self._openers.append(opener)
        yield
        self._openers.pop()

    def _surprise(self, wanted: str) -> Unreadable:
        found = self.next
        if wanted == ",":
            return Unreadable("`max` and `min` take two values, as in `max(0, x - 35)`.")
        if found.kind == "number":
            return Unreadable(f"A sign is missing before {quoted(found.text)}: `^` for a power, `*` for a product.")
        if found.kind == "end":
            closer = {")": "A closing bracket is missing.", "|": "A closing bar is missing."}
            return Unreadable(closer.get(wanted, "Something is missing at the end."))
        if found.kind == ")" and wanted == "end":
            return Unreadable("There is one closing bracket too many.")
        return Unreadable(f"{quoted(found.text)} is out of place.")
