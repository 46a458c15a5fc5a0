"""Fresh numbers for practice: each function gives a question's arguments, in the shape of the original."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ...base.notation import LATEX
from ..judging.curves import Curve
from ..judging.writing import write

_KINDS = {0: "step function", 1: "linear spline", 2: "quadratic spline", 3: "cubic spline"}
_POSITIVE_PART = "$(u)_+$ is $u$ when $u$ is positive, and 0 otherwise. Subtract the knot before taking a power."
_TERM_BY_TERM = "Evaluate each column at both ends, subtract, and only then multiply by its coefficient."


def basis_table(random: Generator, like: Curve) -> dict[str, Any]:
    curve = _fresh(random, like)
    x = {*random.choice(np.arange(1, _end(curve) + 1), 4, replace=False).tolist(), *curve.knots[:1], _end(curve)}
    prompt = f"Fill in the basis of {_described(curve)}."
    return {"prompt": prompt, "knots": curve.knots, "degree": curve.degree, "x": sorted(x), "hints": [_POSITIVE_PART]}


def drawing(random: Generator, like: Curve) -> dict[str, Any]:
    curve = _fresh(random, like)
    return {
        "prompt": f"Draw {_described(curve)} from its coefficients.",
        "knots": curve.knots,
        "coefficients": _coefficients(random, curve),
        "span": (0, _end(curve)),
        "hints": ["Work out $f$ at each point. Only the knots to its left add anything."],
    }


def difference(random: Generator, like: Curve) -> dict[str, Any]:
    curve = _fresh(random, like)
    a, b = _ends(random, curve)
    prompt = f"Find the change in this function from {a} to {b}, term by term."
    arguments = {"knots": curve.knots, "coefficients": _coefficients(random, curve), "a": a, "b": b}
    return {"prompt": prompt, **arguments, "hints": [_TERM_BY_TERM]}


def equation(random: Generator, like: Curve, has_numbers: bool, interval: Any, ends: Any) -> dict[str, Any]:
    curve = _fresh(random, like)
    if not (curve.knots or has_numbers):
        curve = replace(curve, degree=int(random.integers(2, 6)))
    betas = _coefficients(random, curve) if has_numbers else None
    function = f"Let $f(x) = {write(curve.equation(betas), LATEX)}$."
    arguments: dict[str, Any] = {"knots": curve.knots, "degree": curve.degree, "coefficients": betas}
    if interval is not None and curve.knots:
        piece = random.integers(len(curve.knots))
        low, high = [*curve.knots, None][piece : piece + 2]
        where = f"from {low:g} to {high:g}" if high else f"above {low:g}"
        prompt = f"{function} Write it as a polynomial for $x$ {where}."
        return {"prompt": prompt, **arguments, "interval": (low, high), "hints": [_POSITIVE_PART]}
    if ends is not None:
        a, b = ends if isinstance(ends[0], str) else _ends(random, curve)
        prompt = f"{function} Write $f({b}) - f({a})$."
        return {"prompt": prompt, **arguments, "difference": (a, b), "hints": [_TERM_BY_TERM]}
    numbers = f" Its coefficients, intercept first, are ${', '.join(f'{b:g}' for b in betas)}$." if betas else ""
    hint = "Write the intercept, then one term for each column of the basis."
    return {"prompt": f"Write the equation of {_described(curve)}.{numbers}", **arguments, "hints": [hint]}


def _fresh(random: Generator, like: Curve) -> Curve:
    """Small whole knots, so that the arithmetic can be done by hand."""
    knots = np.cumsum(random.integers(2, 7, len(like.knots))) + 1.0
    return Curve("x", tuple(knots.tolist()), like.degree)


def _end(curve: Curve) -> float:
    return max(curve.knots, default=6) + 4


def _ends(random: Generator, curve: Curve) -> tuple[int, int]:
    return int(random.integers(1, 4)), int(_end(curve) - random.integers(0, 4))


def _coefficients(random: Generator, curve: Curve) -> list[float]:
    return random.choice([-4.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0], len(curve.columns) + 1).tolist()


def _described(curve: Curve) -> str:
    if not curve.knots:
        return f"a polynomial of degree {curve.degree}"
    *others, last = (f"{knot:g}" for knot in curve.knots)
    places = f"knots at {', '.join(others)} and {last}" if others else f"a knot at {last}"
    return f"a {_KINDS.get(curve.degree, f'spline of degree {curve.degree}')} with {places}"
