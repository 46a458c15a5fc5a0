"""Judge one number."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any

from ...base.limits import number_between
from .mistakes import Mistake
from .numerals import exact, plain
from .parser import read_arithmetic
from .verdict import CLOSE, WRONG, Judge, Verdict

_EITHER_SIGN = re.compile(r"^\s*(?:±|\+/?-|\\pm)")
_PERCENT = re.compile(r"\\?%|per ?cent", re.IGNORECASE)


def read_quantity(answer: Any, unit: str = "") -> tuple[Fraction, bool]:
    """A number that may have ± before it, and its unit or a percent sign after it; and whether it has that sign.

    >>> read_quantity("±1441 people", "people"), read_quantity("81.5 %")
    ((Fraction(1441, 1), False), (Fraction(163, 2), True))
    """
    if not isinstance(answer, str):
        return read_arithmetic(answer)[0], False
    text = _EITHER_SIGN.sub("", answer, 1).strip()
    if unit and text.lower().endswith(unit.lower()) and not unit[0].isdigit():
        return read_arithmetic(text[: -len(unit)])[0], False
    sign = next((found for found in _PERCENT.finditer(text) if found.end() == len(text)), None)
    return read_arithmetic(text[: sign.start()] if sign else text)[0], sign is not None


class NumberJudge(Judge):
    """With no `tolerance`, a whole number must be exact, and any other within `share` of its size."""

    def __init__(
        self,
        answer: float,
        tolerance: float | None,
        mistakes: Sequence[Mistake] = (),
        share: float | None = None,
        unit: str = "",
    ) -> None:
        size = number_between("answer", answer, -math.inf, math.inf, ends=False)
        self.value, self.unit = exact(answer if isinstance(answer, Integral) else size), unit
        self.tolerance = None if tolerance is None else exact(number_between("tolerance", tolerance, 0, 1e300))
        self.share = exact(share or (0 if isinstance(answer, Integral) else 0.005))
        self._is_whole = isinstance(answer, Integral) and self.share == 0 and self.tolerance is None
        self.key = plain(self.value if isinstance(answer, Integral) else size)
        self.recognise([*mistakes, Mistake.named("wrong-sign", plain(-self.read(self.key)))])

    def read(self, answer: Any) -> Fraction:
        value, has_percent_sign = read_quantity(answer, self.unit)
        if not has_percent_sign or _PERCENT.match(self.unit):
            return value
        # An answer above 1 may itself be a percentage, with the prompt alone saying so.
        readings = [value / 100, value] if abs(self.value) > 1 else [value / 100]
        return min(readings, key=lambda reading: abs(reading - self.value))

    def agree(self, given: Fraction, wanted: Fraction) -> bool:
        return abs(given - wanted) <= self._allowed(wanted)

    def otherwise(self, given: Fraction) -> Verdict:
        return CLOSE if not self._is_whole and abs(given - self.value) <= 3 * self._allowed(self.value) else WRONG

    def worked(self) -> str:
        return f"The answer is {self.key if self.share == 0 else f'{float(self.value):.6g}'}."

    def _allowed(self, wanted: Fraction) -> Fraction:
        allowed = self.share * abs(wanted) if self.tolerance is None else self.tolerance
        # A float's key is written to twelve digits.
        return allowed if self._is_whole else allowed + max(abs(wanted), allowed) / 10**11
