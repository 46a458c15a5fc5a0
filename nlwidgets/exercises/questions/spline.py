"""Questions on a polynomial or a spline: its basis table, its drawing, and a finite difference."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from ...base.errors import InputError
from ...base.limits import number_between, whole_number
from ...base.notation import LATEX
from ...charts.span import round_step, snap
from ..judging.basis_table import BasisTableJudge
from ..judging.curves import Curve, NaturalCurve, read_numbers
from ..judging.difference_table import DifferenceJudge
from ..judging.drawing import DrawingJudge, handle_places
from ..judging.expression import variable as symbol
from ..judging.mistakes import read_mistakes
from ..judging.numerals import exact, plain
from ..judging.verdict import authoring
from ..judging.writing import write
from . import practice
from .question import Question
from .task import Task


class BasisTableQuestion(Question):
    """Fill in the truncated-power basis at each `x`. The first `given` rows are filled in already.

    With a `boundary` the basis is that of a natural cubic spline, as `NaturalSpline.table` gives it.

    >>> question = nl.BasisTableQuestion("table", "Fill it in.", knots=[35], degree=1, x=[25, 37])
    >>> question.judge([[25, -10], [37, 2]]).mistake
    'no-positive-part'
    """

    def __init__(
        self,
        id: str,
        prompt: str,
        *,
        x: Iterable[float],
        knots: Iterable[float] = (),
        degree: int = 1,
        boundary: tuple[float, float] | None = None,
        variable: str = "x",
        given: int = 0,
        formulas: bool = True,
        mistakes: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        curve, places = Curve.of(variable, knots, degree), read_numbers("x", x)
        if boundary is not None:
            curve = NaturalCurve.around(curve, boundary)
        given = whole_number("given", given, 0, len(places) - 1)
        with authoring():
            judge = BasisTableJudge(curve, places[given:], read_mistakes(mistakes, several=False))
        names = [f"$b_{{{j}}}$" + (f" ${{= {f}}}$" if formulas else "") for j, f in enumerate(curve.formulas, 1)]
        shown: list[list[Any]] = [
            *([_shown(value) for value in row] for row in curve.values(curve.columns, places[:given])),
            *([None] * len(names) for _ in places[given:]),
        ]
        settings = {
            "header": [f"${write(symbol(variable), LATEX)}$", *names],
            "labels": [f"b{j}" for j in range(1, len(names) + 1)],
            "rows": [[plain(place), *row] for place, row in zip(places, shown, strict=True)],
        }
        if isinstance(curve, NaturalCurve):
            settings["advice"] = f"Here ${curve.definition}$. Give four significant digits, or type the arithmetic."

        vary = partial(_varied, partial(BasisTableQuestion, formulas=formulas), practice.basis_table, curve)
        super().__init__(Task.of(id, prompt, "cells", settings, judge, **common), vary)


class DifferenceQuestion(Question):
    """Work out f(b) − f(a) term by term, from `coefficients` with the intercept first.

    >>> nl.DifferenceQuestion("change", "From 1 to 3.", coefficients=[5, 2, 1], a=1, b=3).key
    [['0', '0'], ['2', '4'], ['8', '8'], ['12']]
    """

    def __init__(
        self,
        id: str,
        prompt: str,
        *,
        coefficients: Sequence[float],
        a: float,
        b: float,
        knots: Iterable[float] = (),
        variable: str = "x",
        mistakes: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        curve, betas = Curve.of(variable, knots, None, coefficients), read_numbers("coefficients", coefficients)
        start, end = exact(number_between("a", a, -1e15, 1e15)), exact(number_between("b", b, -1e15, 1e15))
        with authoring():
            judge = DifferenceJudge(curve, betas, start, end, read_mistakes(mistakes))
        # Typeset mathematics takes the keyboard's focus, so between the boxes the rows are named in plain text.
        names = ["Intercept", *(write(column).replace(" - ", " − ") for column in curve.columns)]
        rows = [[name, _printed(beta), None, None] for name, beta in zip(names, betas, strict=True)]
        settings = {
            "header": ["Column", "Coefficient", "Change in the column", "Contribution"],
            "labels": ["", "change", "contribution"],
            "rows": [*rows, [f"**f({plain(end)}) − f({plain(start)})**", "", "", None]],
            "advice": "Give four significant digits, or type the arithmetic: `2.5 * (7^2 - 3)`.",
        }
        vary = partial(_varied, DifferenceQuestion, practice.difference, curve)
        super().__init__(Task.of(id, prompt, "cells", settings, judge, **common), vary)


class DrawingQuestion(Question):
    """Draw the spline with these `coefficients`, intercept first, over `span` by dragging its points.

    >>> nl.DrawingQuestion("draw", "Draw it.", knots=[35, 65], coefficients=[-0.3, 2, -2, -3], span=(0, 80)).key
    [-0.3, 69.7, 69.7, 24.7]
    """

    def __init__(
        self,
        id: str,
        prompt: str,
        *,
        knots: Iterable[float],
        coefficients: Sequence[float],
        span: tuple[float, float],
        variable: str = "x",
        tolerance: float | None = None,
        mistakes: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        curve, betas = Curve.of(variable, knots, None, coefficients), read_numbers("coefficients", coefficients)
        whole_number("The degree that the coefficients imply", curve.degree, 1, 3)
        ends = read_numbers("span", span)
        if len(ends) != 2 or not all(ends[0] < inner < ends[1] for inner in (*curve.knots, sum(ends) / 2)):
            raise InputError(f"span={span!r} will not do. Give the two ends, with every knot between them.")
        places = handle_places(curve, *ends)
        with authoring():
            judge = DrawingJudge(curve, betas, places, tolerance, read_mistakes(mistakes, several=False))
        names = ["Intercept", *(f"${write(column, LATEX)}$" for column in curve.columns)]
        settings = {
            "variable": variable,
            "knots": list(map(float, curve.knots)),
            "places": list(map(float, places)),
            "extent": _rounded_outwards(*judge.extent),
            "coefficients": dict(zip(names, map(_printed, betas), strict=True)),
        }
        vary = partial(_varied, DrawingQuestion, practice.drawing, curve)
        super().__init__(Task.of(id, prompt, "drawing", settings, judge, **common), vary)


def _varied(kind: Any, arguments: Any, curve: Curve, random: Any) -> Question:
    return kind("practice", **arguments(random, curve))


def _rounded_outwards(low: float, high: float) -> list[float]:
    step = round_step(high - low, 14)
    return [snap(step * math.floor(low / step), step), snap(step * math.ceil(high / step), step)]


def _shown(value: Fraction) -> str:
    """Every digit of a short decimal, and six of one that does not end."""
    return plain(value) if len(plain(value)) < 20 else f"{float(value):.6g}"


def _printed(coefficient: Fraction) -> str:
    return f"{float(coefficient):.10g}".replace("-", "−")
