"""Evaluate an expression to 300 digits, so that no origin or unit of x loses the ones that matter."""

import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

import mpmath

from .expression import Node

Real: TypeAlias = Any

_MP = mpmath.mp.clone()
_MP.dps = 300
_NOISE_BITS = 930
"""A sum this much smaller than its largest term is what rounding left of zero."""
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_GROWING = ("exp", "sin", "cos", "tan", "tanh")
_FUNCTIONS: dict[str, Callable[..., Real]] = {
    **{name: getattr(_MP, name) for name in ("sqrt", "log", "log10", *_GROWING)},
    "log2": lambda inside: _MP.log(inside, 2),
    "pi": lambda: +_MP.pi,
    "product": lambda *factors: _MP.fprod(factors),
    "minus": operator.neg,
    "divide": operator.truediv,
    "power": operator.pow,
    "pos": lambda inside: max(inside, _MP.zero),
    "abs": abs,
    "max": max,
    "min": min,
}


class Undefined(ArithmeticError):
    """The expression has no real value here, or one too extreme to work out."""


def real(number: Fraction | float) -> Real:
    return _MP.mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else _MP.mpf(number)


def value(node: Node, at: Mapping[str, Real], steepest: float = 1e6) -> Real:
    """`steepest` is the largest argument that an exponential or a wave may have."""
    if node.kind == "number":
        return real(node.value)
    if node.kind in ("variable", "coefficient"):
        return at[node.value]
    parts = [value(part, at, steepest) for part in node.parts]
    if node.kind == "sum":
        return _total(parts)
    if node.kind == "test":
        gaps = (_total([left, -right]) for left, right in pairwise(parts))
        return real(all(_SIGNS[sign](gap, 0) for sign, gap in zip(node.value, gaps, strict=True)))
    if node.kind in (*_GROWING, "power") and abs(parts[-1]) > steepest:
        raise Undefined
    try:
        result = _FUNCTIONS[node.kind](*parts)
    except ZeroDivisionError:
        raise Undefined from None
    if isinstance(result, _MP.mpc) or not _MP.isfinite(result):
        raise Undefined
    return result


def decimal_value(node: Node, at: Mapping[str, Fraction] | None = None) -> Fraction:
    """Exact for a decimal of up to 50 digits."""
    result = value(node, {name: real(place) for name, place in (at or {}).items()})
    if result and abs(_MP.mag(result)) > 1020:
        raise Undefined
    return Fraction(_MP.nstr(result, 50))


def _total(terms: Sequence[Real]) -> Real:
    total = sum(terms, _MP.zero)
    return _MP.zero if total and _MP.mag(total) < max(map(_MP.mag, terms)) - _NOISE_BITS else total
