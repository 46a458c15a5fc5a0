"""An equation to type."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...base.errors import InputError
from ...base.limits import column_names, number_between
from ...base.notation import LATEX
from ..judging import expression
from ..judging.curves import Curve, read_numbers
from ..judging.equations import targets
from ..judging.equations.judge import EquationJudge, require_variation
from ..judging.equations.places import Interval
from ..judging.expression import Node
from ..judging.mistakes import read_mistakes
from ..judging.numerals import exact
from ..judging.parser import parse
from ..judging.verdict import authoring
from ..judging.writing import write
from . import practice
from .question import Question
from .task import Task


class EquationQuestion(Question):
    """Type `answer`, or the spline of these `knots` and `degree` or `coefficients`, in any equivalent form.

    With `interval` the task is its polynomial there; with `difference=(a, b)`, it is f(b) − f(a).

    >>> question = nl.EquationQuestion("model", "Write the model.", knots=[35], degree=1)
    >>> question.judge("y = β₀ + β₁x + β₂ max(0, x − 35)").correct
    True
    """

    def __init__(
        self,
        id: str,
        prompt: str,
        answer: str | None = None,
        *,
        knots: Iterable[float] = (),
        degree: int | None = None,
        coefficients: Sequence[float] | None = None,
        interval: tuple[float | None, float | None] | None = None,
        difference: tuple[float | str, float | str] | None = None,
        variable: str | Sequence[str] = "x",
        left: str | None = None,
        any_basis: bool = True,
        tolerance: float | None = None,
        mistakes: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        if (answer is None) == (degree is None and coefficients is None):
            raise InputError("Give either answer='…', or the knots with a degree or coefficients.")
        if interval is not None and difference is not None:
            raise InputError("Give either interval or difference, not both.")
        x, *others = column_names("variable", variable)
        spellings = {name: name for name in (x, *others)} | ({} if others else {"x": x})
        betas = None if coefficients is None else read_numbers("coefficients", coefficients)
        curve = Curve.of(x, knots, degree, betas) if answer is None else None
        with authoring():
            function = curve.equation(betas) if curve else parse(answer, spellings)
            require_variation(function)
            as_slopes = curve.with_slopes(betas) if curve else None
            if difference is not None:
                a, b = _ends(difference)
                spellings = {name: name for name in (*a.values("variable"), *b.values("variable"), *others)}
                left = left or f"f({write(b, LATEX)}) - f({write(a, LATEX)})"
                target = targets.difference(function, as_slopes, x, a, b)
            elif interval is not None:
                target = targets.piece(function, as_slopes, _interval(interval))
            else:
                target = targets.whole_function(function, as_slopes)
            if tolerance is not None:
                number_between("tolerance", tolerance, 0, 0.5)
            judge = EquationJudge(target, spellings, any_basis, tolerance, read_mistakes(mistakes))

        def vary(random: Any) -> Question:
            assert curve
            return EquationQuestion("practice", **practice.equation(random, curve, bool(betas), interval, difference))

        left = left or f"f({', '.join(write(expression.variable(name), LATEX) for name in (x, *others))})"
        settings = {"variables": spellings, "left": left, "has_coefficients": target.key.has("coefficient")}
        super().__init__(Task.of(id, prompt, "equation", settings, judge, **common), vary if curve else None)


def _ends(difference: Any) -> list[Node]:
    if not isinstance(difference, tuple | list) or len(difference) != 2 or difference[0] == difference[1]:
        raise InputError(f"difference={difference!r} will not do. Give two ends, such as ('a', 'b') or (24.5, 73.5).")
    return [
        expression.variable(end)
        if isinstance(end, str)
        else expression.number(number_between("difference", end, -1e15, 1e15))
        for end in difference
    ]


def _interval(interval: Any) -> Interval:
    if not isinstance(interval, tuple | list) or len(interval) != 2:
        raise InputError(f"interval={interval!r} will not do. Give its two ends, with None for an open one.")
    low = -math.inf if interval[0] is None else number_between("interval", interval[0], -math.inf, math.inf)
    is_open = interval[1] in (None, math.inf)
    high = math.inf if is_open else number_between("interval", interval[1], low, math.inf, ends=False)
    return None if math.isinf(low) else exact(low), None if is_open else exact(high)
