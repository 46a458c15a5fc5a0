"""Judge a table of basis columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from .cells import Cell, CellJudge, Rows
from .curves import Curve, NaturalCurve
from .mistakes import Mistake
from .numerals import last_significant_unit, unit_of_digit
from .slips import SLIPS

_DIGITS_ASKED, _DIGITS_OF_A_CALCULATOR = 4, 10


class BasisTableJudge(CellJudge):
    """A whole number must be exact, as far as a calculator shows it. Others need four or more right digits."""

    def __init__(self, curve: Curve, x: Sequence[Fraction], mistakes: Sequence[Mistake]) -> None:
        self.curve, self.x, width = curve, x, len(curve.columns)
        columns = [range(column, width * len(x), width) for column in range(width)]
        own = [replace(mistake, answer=np.asarray(mistake.answer, dtype=object).tolist()) for mistake in mistakes]
        super().__init__(curve.values(curve.columns, x), columns, own)

    def matches(self, cells: Sequence[Cell], wanted: Sequence[Fraction]) -> list[bool]:
        return list(map(_is_right, cells, wanted))

    def slips(self) -> Iterator[tuple[str, Rows]]:
        curve = self.curve
        if isinstance(curve, NaturalCurve):
            yield "constraint-left-out", curve.values([curve.columns[0], *map(curve.d, curve.knots[:-2])], self.x)
        for name, rule in SLIPS:
            yield name, curve.values(list(map(rule, curve.columns)), self.x)

    def version_1_leeway(self) -> list[Fraction]:
        return [abs(value) / (2000 if value % 1 else 10**11) for value in self.values]


def _is_right(cell: Cell, wanted: Fraction) -> bool:
    if not cell.readings:
        return False
    value, typed = cell.nearest(wanted)
    unit = unit_of_digit(wanted, _DIGITS_ASKED) if wanted % 1 else Fraction(0)
    if typed:
        unit = min(unit, last_significant_unit(typed))
    # Less than a whole unit, for those who cut a number short instead of rounding it.
    return value == wanted or abs(value - wanted) < max(unit, unit_of_digit(wanted, _DIGITS_OF_A_CALCULATOR))
