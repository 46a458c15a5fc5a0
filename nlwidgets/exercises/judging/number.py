"""Judge one number."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from ...base.limits import number_between
from .mistakes import Mistake
from .numerals import plain
from .parser import read_number
from .verdict import CLOSE, WRONG, Judge, Verdict


class NumberJudge(Judge):
    """With no `tolerance`, a whole number must be exact, and any other within `share` of its size."""

    def __init__(
        self, answer: float, tolerance: float | None, mistakes: Sequence[Mistake] = (), share: float | None = None
    ) -> None:
        self.value = number_between("answer", answer, -1e300, 1e300)
        self.tolerance = None if tolerance is None else number_between("tolerance", tolerance, 0, float("inf"))
        self.share = share or (0 if isinstance(answer, Integral) else 0.005)
        self.key = plain(self.value)
        self.recognise([*mistakes, Mistake.named("wrong-sign", plain(-self.value))])

    def read(self, answer: Any) -> float:
        return read_number(answer)

    def agree(self, given: float, wanted: float) -> bool:
        return abs(given - wanted) <= self._allowed(wanted)

    def otherwise(self, given: float) -> Verdict:
        is_whole = self.share == 0 and self.tolerance is None
        return CLOSE if not is_whole and abs(given - self.value) <= 3 * self._allowed(self.value) else WRONG

    def worked(self) -> str:
        return f"The answer is {self.value:.{12 if self.share == 0 else 6}g}."

    def _allowed(self, wanted: float) -> float:
        allowed = self.share * abs(wanted) if self.tolerance is None else self.tolerance
        return allowed + 1e-11 * max(abs(wanted), allowed)
