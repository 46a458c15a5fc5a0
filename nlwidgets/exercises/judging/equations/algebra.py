"""Multiply out a piecewise polynomial into truncated powers with rational coefficients.

That form is unique, so two expressions are the same function exactly when their forms are equal.
"""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise
from math import comb
from typing import NamedTuple

from ..expression import Node

AT_THE_KNOT = -1
_MOST_STEPS, _MOST_BITS = 30_000, 20_000


class Factor(NamedTuple):
    """xᵖ without a knot; (x − knot)ᵖ from the knot onwards; or, with `AT_THE_KNOT` for p, 1 there and 0 elsewhere."""

    name: str
    knot: Fraction | None
    exponent: int


Monomial = tuple[Factor, ...]
"""At most one factor for each name, in the order of the names."""
Form = dict[Monomial, Fraction]


class _NoForm(Exception):
    """The expression is no piecewise polynomial with rational knots, or is too long to multiply out."""


@lru_cache(maxsize=4096)
def form_of(tree: Node) -> Form | None:
    try:
        return _Expansion().of(tree)
    except _NoForm:
        return None


def root_of(form: Form) -> tuple[str, Fraction, Fraction] | None:
    """The x, r and c of a form that is c (x − r)ᵖ with p odd, and so has the sign of c (x − r)."""
    top = max(form, key=lambda monomial: sum(factor.exponent for factor in monomial), default=())
    if len(top) != 1 or top[0].knot is not None or top[0].exponent % 2 == 0:
        return None
    (name, _, degree), scale = top[0], form[top]
    root = -form.get(_power_of(name, degree - 1), Fraction(0)) / (degree * scale)
    binomial = {_power_of(name, j): scale * comb(degree, j) * (-root) ** (degree - j) for j in range(degree + 1)}
    return (name, root, scale) if form == _sum(binomial) else None


def _power_of(name: str, exponent: int) -> Monomial:
    return (Factor(name, None, exponent),) if exponent else ()


def _constant(value: Fraction | int) -> Form:
    return {(): Fraction(value)} if value else {}


def _sum(*forms: Form) -> Form:
    total: Form = defaultdict(Fraction)
    for form in forms:
        for monomial, value in form.items():
            total[monomial] += value
    return {monomial: value for monomial, value in total.items() if value}


def _negated(form: Form) -> Form:
    return {monomial: -value for monomial, value in form.items()}


def _as_number(form: Form) -> Fraction:
    if set(form) - {()}:
        raise _NoForm
    return form.get((), Fraction(0))


def _is_not_negative(form: Form) -> Form:
    """The indicator of form ≥ 0."""
    if not (found := root_of(form)):
        return _constant(_as_number(form) >= 0)
    name, root, scale = found
    onwards, at = (Factor(name, root, 0),), (Factor(name, root, AT_THE_KNOT),)
    return {onwards: Fraction(1)} if scale > 0 else {(): Fraction(1), onwards: Fraction(-1), at: Fraction(1)}


def _indicator(left: Form, sign: str, right: Form) -> Form:
    larger, smaller = (left, right) if sign in (">=", "<") else (right, left)
    at_least = _is_not_negative(_sum(larger, _negated(smaller)))
    return at_least if "=" in sign else _sum(_constant(1), _negated(at_least))


def _factor_product(first: Factor, second: Factor) -> dict[Factor, Fraction]:
    """Two factors in one variable, written about the later of their knots."""
    if first.knot == second.knot and AT_THE_KNOT not in (first.exponent, second.exponent):
        return {first._replace(exponent=first.exponent + second.exponent): Fraction(1)}
    early, late = sorted([first, second], key=lambda f: (f.knot is not None, f.knot, f.exponent == AT_THE_KNOT))
    if early.exponent == AT_THE_KNOT:
        return {early: Fraction(early == late)}
    gap = (late.knot or Fraction(0)) - (early.knot or 0)
    if late.exponent == AT_THE_KNOT:
        return {late: gap**early.exponent}
    return {
        late._replace(exponent=late.exponent + j): comb(early.exponent, j) * gap ** (early.exponent - j)
        for j in range(early.exponent + 1)
    }


class _Expansion:
    """Counts its steps, so that no text can keep it busy."""

    def __init__(self) -> None:
        self._steps = 0

    def of(self, node: Node) -> Form:
        parts = [self.of(part) for part in node.parts]
        match node.kind:
            case "number":
                return _constant(node.value)
            case "variable" | "coefficient":
                return {_power_of(node.value, 1): Fraction(1)}
            case "sum":
                return _sum(*parts)
            case "minus":
                return _negated(parts[0])
            case "product":
                return reduce(self._product, parts)
            case "divide" if _as_number(parts[1]):
                return self._product(parts[0], _constant(1 / _as_number(parts[1])))
            case "power":
                return self._power(parts[0], _as_number(parts[1]))
            case "test":
                tests = (_indicator(a, sign, b) for sign, (a, b) in zip(node.value, pairwise(parts), strict=True))
                return reduce(self._product, tests)
            case "pos":
                return self._larger(parts[0], {})
            case "abs":
                return self._larger(parts[0], _negated(parts[0]))
            case "max":
                return self._larger(*parts)
            case "min":
                return _negated(self._larger(*map(_negated, parts)))
        raise _NoForm

    def _larger(self, first: Form, second: Form) -> Form:
        lead = _sum(first, _negated(second))
        return _sum(second, self._product(lead, _is_not_negative(lead)))

    def _power(self, base: Form, exponent: Fraction) -> Form:
        if exponent % 1 or abs(exponent) > 300 or (exponent <= 0 and not _as_number(base)):
            raise _NoForm
        factor = base if exponent > 0 else _constant(1 / _as_number(base))
        return reduce(self._product, [factor] * abs(int(exponent)), _constant(1))

    def _product(self, first: Form, second: Form) -> Form:
        return _sum(*(self._monomials(m, n, a * b) for m, a in first.items() for n, b in second.items()))

    def _monomials(self, first: Monomial, second: Monomial, scale: Fraction) -> Form:
        bits = scale.numerator.bit_length() + scale.denominator.bit_length()
        self._steps += 1 + bits // 200 + sum(max(factor.exponent, 1) for factor in (*first, *second))
        if self._steps > _MOST_STEPS or bits > _MOST_BITS:
            raise _NoForm
        choices: dict[str, dict[Factor, Fraction]] = {factor.name: {factor: Fraction(1)} for factor in first}
        for factor in second:
            other = next((other for other in first if other.name == factor.name), None)
            choices[factor.name] = _factor_product(other, factor) if other else {factor: Fraction(1)}
        form: Form = {(): scale}
        for name in sorted(choices):
            if (size := len(form) * len(choices[name])) > _MOST_STEPS - self._steps:
                raise _NoForm
            self._steps += size
            form = {(*start, f): a * b for start, a in form.items() for f, b in choices[name].items()}
        return form
