"""Judge a drawn spline by its heights at the points that fix it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.limits import number_between
from .cells import Cell, read_cells
from .curves import Curve, read_numbers
from .equations.targets import whole_function
from .expression import Node
from .mistakes import Mistake
from .numerals import exact, last_significant_unit, last_unit, unit_of_digit
from .verdict import RIGHT, WRONG, Judge, Unreadable, Verdict

_USUAL_TOLERANCE, _FINEST_TOLERANCE, _MARGIN = Fraction(31, 1000), Fraction(12, 1000), Fraction(12, 100)
"""As shares of the heights' range. The finest is about three pixels."""
_OFF = "Not yet. Start at the left, and work out the height at the first point marked ✗."
_ONLY_ROUGH = "Close. A typed height has to be right to its last digit: look again at those marked ✗."


def handle_places(curve: Curve, low: Fraction, high: Fraction) -> list[Fraction]:
    """The ends and the knots, and a place in the end intervals for each degree above 1."""
    if not curve.knots:
        return [exact(float(low + (high - low) * step / curve.degree)) for step in range(curve.degree + 1)]
    between = [(low + curve.knots[0]) / 2, (curve.knots[-1] + high) / 2]
    return sorted([low, *curve.knots, high, *between[: curve.degree - 1]])


@dataclass(frozen=True)
class _Height:
    """A height given as text was typed. One given as a number was dragged."""

    cell: Cell
    is_typed: bool

    def distance(self, wanted: Fraction) -> Fraction:
        return abs(self.cell.nearest(wanted)[0] - wanted)


def _read(answer: Any, count: int) -> list[_Height]:
    cells = read_cells([answer], [count]) if isinstance(answer, list | tuple) and len(answer) == count else []
    if not cells or not all(cell.readings for cell in cells):
        raise Unreadable(f"Give a height at each of the {count} points.")
    return [_Height(cell, isinstance(given, str)) for cell, given in zip(cells, answer, strict=True)]


def read_heights(answer: Any, count: int) -> Floats:
    return np.array([float(height.cell.readings[0][0]) for height in _read(answer, count)])


class DrawingJudge(Judge):
    """`extent` holds the truth and the commonest mistake, so that the axis does not give the answer away."""

    blank = None

    def __init__(
        self,
        curve: Curve,
        coefficients: Sequence[Fraction],
        places: Sequence[Fraction],
        tolerance: float | None,
        mistakes: Sequence[Mistake],
    ) -> None:
        self._curve, self._places = curve, places
        self._function, self._as_slopes = curve.equation(coefficients), curve.with_slopes(coefficients)
        self._truth = self._heights(self._function)
        self.key = list(map(float, self._truth))
        self._frame([*self._truth, *self._heights(self._as_slopes or self._function)])
        self._named = [(mistake, _authors_heights(mistake, len(places))) for mistake in mistakes]
        self._authors_tolerance = None if tolerance is None else exact(number_between("tolerance", tolerance, 0, 1e300))

    @cached_property
    def mistakes(self) -> Sequence[Mistake]:  # type: ignore[override]
        drawn = [replace(mistake, answer=list(map(float, wrong))) for mistake, wrong in self._wrong]
        return [mistake for mistake in drawn if self(mistake.answer).mistake == mistake.name]

    @cached_property
    def tolerance(self) -> Fraction:
        """For a drag. It is narrow enough to tell every slip from the truth, as far as a hand can."""
        if self._authors_tolerance is not None:
            return self._authors_tolerance
        finest = _FINEST_TOLERANCE * self._size
        gaps = [max(abs(a - b) for a, b in zip(wrong, self._truth, strict=True)) for _, wrong in self._wrong]
        return min([_USUAL_TOLERANCE * self._size, *(max(gap / 2, finest) for gap in gaps if gap > finest)])

    def read(self, answer: Any) -> list[_Height]:
        return _read(answer, len(self.key))

    def agree(self, given: Sequence[_Height], wanted: Sequence[Fraction]) -> bool:
        return all(map(self._is_right, given, wanted))

    def judge(self, answer: Any) -> Verdict:
        given = self.read(answer)
        marks = tuple("right" if is_right else "wrong" for is_right in map(self._is_right, given, self._truth))
        if "wrong" not in marks:
            return replace(RIGHT, marks=marks)
        if fitting := [(mistake, wrong) for mistake, wrong in self._wrong if self.agree(given, wrong)]:
            mistake, _ = min(fitting, key=lambda fit: sum(map(_Height.distance, given, fit[1])))
            return Verdict(False, mistake.name, mistake.feedback, marks)
        if self._is_within(given, self.tolerance):
            return Verdict(False, "close", _ONLY_ROUGH, marks)
        return replace(WRONG, feedback=_OFF, marks=marks)

    def judge_version_1(self, answer: Any) -> Verdict:
        """Version 1 stored a dragged height as text too, and took its tolerance from an axis that always held 0."""
        verdict = self(answer)
        tolerance = _USUAL_TOLERANCE * self._size_with_zero if self._authors_tolerance is None else self.tolerance
        if verdict.marks and self._is_within(self.read(answer), tolerance):
            return replace(RIGHT, marks=("right",) * len(self.key))
        return verdict

    def _frame(self, shown: Sequence[Fraction]) -> None:
        """Set the axis. It holds 0 only if that leaves the curve half of it."""
        low, high = min(shown), max(shown)
        self._size_with_zero = (max(high, Fraction(0)) - min(low, Fraction(0))) or Fraction(1)
        if not 0 < 2 * (high - low) < self._size_with_zero:
            low, high = min(low, Fraction(0)), max(high, Fraction(0))
        self._size = (high - low) or Fraction(1)
        self.extent = float(low - _MARGIN * self._size), float(high + _MARGIN * self._size)

    @cached_property
    def _wrong(self) -> list[tuple[Mistake, list[Fraction]]]:
        slips = whole_function(self._function, self._as_slopes).wrong_answers()
        return [*self._named, *((Mistake(slip.name, None, slip.feedback), self._heights(f)) for slip, f in slips)]

    def _heights(self, function: Node) -> list[Fraction]:
        return [height for (height,) in self._curve.values([function], self._places)]

    def _is_within(self, given: Sequence[_Height], tolerance: Fraction) -> bool:
        return all(height.cell.is_within(tolerance, true) for height, true in zip(given, self._truth, strict=True))

    def _is_right(self, height: _Height, wanted: Fraction) -> bool:
        (value, typed), allowed = height.cell.nearest(wanted), self.tolerance
        if height.is_typed and self._authors_tolerance is None:
            # The zeros of 69,000,000 hold places if the axis is too coarse to show them.
            coarsest = unit_of_digit(self._size / 20, 1)
            unit = unit_of_digit(wanted, 4)
            if typed is not None:
                unit = max(last_unit(typed), min(last_significant_unit(typed) if typed else coarsest, coarsest))
            allowed = min(unit / 2, _USUAL_TOLERANCE * self._size)
        return abs(value - wanted) <= allowed + self._size / 10**9


def _authors_heights(mistake: Mistake, count: int) -> list[Fraction]:
    if len(heights := read_numbers("mistakes", mistake.answer)) != count:
        raise InputError(f"The mistake {mistake.name!r} has {len(heights)} heights. Give {count}, one for each point.")
    return heights
