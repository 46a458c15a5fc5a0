"""Judge the working of a finite difference, with its rounding carried through."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import mul

from .cells import Cell, CellJudge, Rows, as_typed
from .curves import Curve
from .equations.targets import difference
from .expression import ONE, Node, add, number
from .mistakes import Mistake
from .numerals import unit_of_digit
from .precise import decimal_value

_DIGITS_ASKED = 4


class DifferenceJudge(CellJudge):
    """A row for the intercept and each column, with its change and its contribution; then a row with the total."""

    def __init__(
        self, curve: Curve, coefficients: Sequence[Fraction], a: Fraction, b: Fraction, mistakes: Sequence[Mistake]
    ) -> None:
        self.coefficients = coefficients
        self._changes = difference(add(ONE, *curve.columns), None, curve.name, number(a), number(b))
        key, total = self._working({}), 2 * len(coefficients)
        rows = [*(range(start, start + 2) for start in range(0, total, 2)), [total]]
        super().__init__(key, rows, [replace(m, answer=[*as_typed(key[:-1]), [m.answer]]) for m in mistakes])

    def matches(self, cells: Sequence[Cell], wanted: Sequence[Fraction]) -> list[bool]:
        """A number may follow from the true ones before it, from those rounded, or from the right ones typed."""
        changes, contributions, total = wanted[:-1:2], wanted[1::2], wanted[-1]
        typed_changes = [_accepted(cell, change) for cell, change in zip(cells[:-1:2], changes, strict=True)]
        starts = [changes, _rounded(changes), _filled(typed_changes, changes)]
        routes = [list(map(mul, self.coefficients, start)) for start in starts]
        typed = [_accepted(cell, *ways) for cell, *ways in zip(cells[1::2], *routes, strict=True)]
        sums = [sum(parts, Fraction(0)) for parts in (*routes, *map(_rounded, routes), _filled(typed, contributions))]
        # An instructor's wrong total is not the sum of the rows above it.
        is_total = _accepted(cells[-1], *(sums if sums[0] == total else [total])) is not None
        return [*(value is not None for row in zip(typed_changes, typed, strict=True) for value in row), is_total]

    def slips(self) -> Iterator[tuple[str, Rows]]:
        return ((slip.name, self._working(changes)) for slip in self._changes.slips for changes in slip.ways())

    def version_1_leeway(self) -> list[Fraction]:
        leeway = [abs(value) / 1000 for value in self.values]
        return [*leeway[:-1], max(leeway[-1], sum(map(_unit, self.values[1::2])) / Fraction(2))]

    def _working(self, spoilt: Mapping[int, Node]) -> Rows:
        changes = [decimal_value(spoilt.get(place, term)) for place, term in enumerate(self._changes.terms)]
        contributions = list(map(mul, self.coefficients, changes))
        return [*map(list, zip(changes, contributions, strict=True)), [sum(contributions, Fraction(0))]]


def _unit(value: Fraction) -> Fraction:
    return unit_of_digit(value, _DIGITS_ASKED)


def _accepted(cell: Cell, *ways: Fraction) -> Fraction | None:
    """The cell's value, if it is one of these numbers to the digits asked for, rounded or cut short."""
    values = (value for value, _ in cell.readings)
    return next((value for value in values if any(value == w or abs(value - w) < _unit(w) for w in ways)), None)


def _rounded(values: Sequence[Fraction]) -> list[Fraction]:
    return [round(value / _unit(value)) * _unit(value) if value else value for value in values]


def _filled(typed: Sequence[Fraction | None], true: Sequence[Fraction]) -> list[Fraction]:
    return [right if value is None else value for value, right in zip(typed, true, strict=True)]
