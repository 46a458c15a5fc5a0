"""Judge a drawn spline by its heights at the points that fix it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.limits import number_between
from .cells import read_cells
from .curves import Curve, Rule, no_positive_part, read_as_slopes, read_numbers, shift_left_out
from .mistakes import Mistake
from .verdict import WRONG, Judge, Unreadable, Verdict


def handle_places(curve: Curve, low: float, high: float) -> list[float]:
    """The ends and the knots, and a place in the end intervals for each degree above 1."""
    if not curve.knots:
        return np.linspace(low, high, curve.degree + 1).tolist()
    between = [(low + curve.knots[0]) / 2, (curve.knots[-1] + high) / 2]
    return sorted([low, *curve.knots, high, *between[: curve.degree - 1]])


def read_heights(answer: Any, count: int) -> Floats:
    if not isinstance(answer, list | tuple) or len(answer) != count:
        raise Unreadable(f"Give a height at each of the {count} points.")
    heights = read_cells([answer], [count])
    if np.isnan(heights).any():
        raise Unreadable(f"Give a height at each of the {count} points.")
    return heights


class DrawingJudge(Judge):
    """`extent` holds the truth, 0 and the commonest mistake, so that the axis does not give the answer away."""

    blank = None

    def __init__(
        self,
        curve: Curve,
        coefficients: Sequence[float],
        places: Sequence[float],
        tolerance: float | None,
        mistakes: Sequence[Mistake],
    ) -> None:
        def heights(own: Sequence[float], slip: Rule | None = None) -> list[float]:
            return (own[0] + curve.table(places, slip) @ own[1:]).round(12).tolist()

        self.key = heights(coefficients)
        as_slopes = heights(read_as_slopes(coefficients)) if curve.degree == 1 else self.key
        shown = [0, *self.key, *as_slopes]
        size = max(shown) - min(shown) or 1
        self.extent = min(shown) - 0.12 * size, max(shown) + 0.12 * size
        self.tolerance = 0.031 * size if tolerance is None else number_between("tolerance", tolerance, 0, float("inf"))
        wrong = {
            "coefficients-as-slopes": as_slopes,
            "no-positive-part": heights(coefficients, no_positive_part),
            "shift-left-out": heights(coefficients, shift_left_out),
            "intercept-left-out": heights([0, *coefficients[1:]]),
        }
        own = [replace(mistake, answer=read_numbers("mistakes", mistake.answer)) for mistake in mistakes]
        self.recognise([*own, *(Mistake.named(name, answer) for name, answer in wrong.items())])

    def read(self, answer: Any) -> Floats:
        return read_heights(answer, len(self.key))

    def agree(self, given: Floats, wanted: Floats) -> bool:
        return bool((np.abs(given - wanted) <= self.tolerance).all())

    def judge(self, answer: Any) -> Verdict:
        right = np.abs(self.read(answer) - self.key) <= self.tolerance
        return replace(super().judge(answer), marks=tuple(np.where(right, "right", "wrong").tolist()))

    def otherwise(self, given: Floats) -> Verdict:
        return replace(
            WRONG, feedback="Not yet. Start at the left, and work out the height at the first point marked ✗."
        )
