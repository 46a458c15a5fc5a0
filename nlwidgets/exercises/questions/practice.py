"""Fresh numbers for practice: each function gives a question's arguments, in the shape of the original."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.random import Generator

from ...base.notation import LATEX
from ..judging.curves import Curve, NaturalCurve
from ..judging.numerals import plain, unit_of_digit
from ..judging.writing import write

_KINDS = {0: "step function", 1: "linear spline", 2: "quadratic spline", 3: "cubic spline"}
_POSITIVE_PART = "$(u)_+$ is $u$ when $u$ is positive, and 0 otherwise. Subtract the knot before taking a power."
_TERM_BY_TERM = "Evaluate each column at both ends, subtract, and only then multiply by its coefficient."


def basis_table(random: Generator, like: Curve) -> dict[str, Any]:
    curve = _fresh(random, like)
    x = {
        *random.choice(np.arange(1, _end(curve) + 1), 4, replace=False).tolist(),
        *_floats(curve.knots[:1]),
        _end(curve),
    }
    arguments: dict[str, Any] = {"knots": _floats(curve.knots), "degree": curve.degree}
    prompt = f"Fill in the basis of {_described(curve)}."
    if isinstance(like, NaturalCurve):
        low, *inner, high = arguments["knots"]
        arguments = {"knots": inner, "boundary": (low, high)}
        prompt = f"Fill in the basis of {_described(curve, 'natural ')}. The first and the last are its boundary."
    return {"prompt": prompt, **arguments, "x": sorted(x), "hints": [_POSITIVE_PART]}


def drawing(random: Generator, like: Curve) -> dict[str, Any]:
    curve = _fresh(random, like)
    return {
        "prompt": f"Draw {_described(curve)} from its coefficients.",
        "knots": _floats(curve.knots),
        "coefficients": _floats(_visible_coefficients(random, curve)),
        "span": (0, _end(curve)),
        "hints": ["Work out $f$ at each point. Only the knots to its left add anything."],
    }


def difference(random: Generator, like: Curve) -> dict[str, Any]:
    curve = _fresh(random, like)
    a, b = _ends(random, curve)
    prompt = f"Find the change in this function from {a} to {b}, term by term."
    arguments = {"knots": _floats(curve.knots), "coefficients": _floats(_coefficients(random, curve)), "a": a, "b": b}
    return {"prompt": prompt, **arguments, "hints": [_TERM_BY_TERM]}


def equation(random: Generator, like: Curve, has_numbers: bool, interval: Any, ends: Any) -> dict[str, Any]:
    curve = _fresh(random, like)
    if not (curve.knots or has_numbers):
        curve = replace(curve, degree=int(random.integers(2, 6)))
    betas = _coefficients(random, curve) if has_numbers else None
    function = f"Let $f(x) = {write(curve.equation(betas), LATEX)}$."
    arguments: dict[str, Any] = {
        "knots": _floats(curve.knots),
        "degree": curve.degree,
        "coefficients": betas and _floats(betas),
    }
    if interval is not None and curve.knots:
        piece = random.integers(len(curve.knots))
        low, high = [*_floats(curve.knots), None][piece : piece + 2]
        where = f"from {low:g} to {high:g}" if high else f"above {low:g}"
        prompt = f"{function} Write it as a polynomial for $x$ {where}."
        return {"prompt": prompt, **arguments, "interval": (low, high), "hints": [_POSITIVE_PART]}
    if ends is not None:
        a, b = ends if isinstance(ends[0], str) else _ends(random, curve)
        prompt = f"{function} Write $f({b}) - f({a})$."
        return {"prompt": prompt, **arguments, "difference": (a, b), "hints": [_TERM_BY_TERM]}
    numbers = f" Its coefficients, intercept first, are ${', '.join(map(plain, betas))}$." if betas else ""
    hint = "Write the intercept, then one term for each column of the basis."
    return {"prompt": f"Write the equation of {_described(curve)}.{numbers}", **arguments, "hints": [hint]}


def _fresh(random: Generator, like: Curve) -> Curve:
    """Small whole knots, so that the arithmetic can be done by hand."""
    knots = np.cumsum(random.integers(2, 7, len(like.knots))) + 1
    return Curve("x", tuple(map(Fraction, knots.tolist())), like.degree)


def _floats(numbers: Iterable[Fraction]) -> list[float]:
    return list(map(float, numbers))


def _end(curve: Curve) -> int:
    return int(max(curve.knots, default=6)) + 4


def _ends(random: Generator, curve: Curve) -> tuple[int, int]:
    return int(random.integers(1, 4)), int(_end(curve) - random.integers(0, 4))


def _coefficients(random: Generator, curve: Curve) -> list[Fraction]:
    return list(map(Fraction, random.choice([-4, -3, -2, -1, 1, 2, 3, 4], len(curve.columns) + 1).tolist()))


def _visible_coefficients(random: Generator, curve: Curve) -> list[Fraction]:
    """Coefficients with which no term is too small to see beside the others, or as near to that as a few draws come."""
    (reach,) = curve.values(curve.columns, [Fraction(_end(curve))])

    def drawn() -> list[Fraction]:
        intercept, *others = _coefficients(random, curve)
        if curve.degree == 1:
            return [intercept, *others]
        return [10 * intercept, *(c * 10 / unit_of_digit(top, 1) for c, top in zip(others, reach, strict=True))]

    def evenness(coefficients: list[Fraction]) -> Fraction:
        sizes = [abs(c * top) for c, top in zip(coefficients, [Fraction(1), *reach], strict=True)]
        return min(sizes) / sum(sizes)

    return max((drawn() for _ in range(12)), key=evenness)


def _described(curve: Curve, adjective: str = "") -> str:
    if not curve.knots:
        return f"a polynomial of degree {curve.degree}"
    *others, last = map(plain, curve.knots)
    places = f"knots at {', '.join(others)} and {last}" if others else f"a knot at {last}"
    return f"a {adjective}{_KINDS.get(curve.degree, f'spline of degree {curve.degree}')} with {places}"
