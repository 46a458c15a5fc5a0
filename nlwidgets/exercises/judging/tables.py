"""The keys of basis tables and finite differences, with the mistakes that follow from each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...base.arrays import Floats
from .cells import CellJudge, as_typed
from .curves import SLIPS, Curve
from .mistakes import Mistake


def basis_table_judge(curve: Curve, x: Sequence[float], mistakes: Sequence[Mistake]) -> CellJudge:
    """Whole numbers must be exact; others right to four significant digits."""
    key = curve.table(x)
    own = [replace(mistake, answer=np.asarray(mistake.answer).tolist()) for mistake in mistakes]
    derived = [Mistake.named(name, as_typed(curve.table(x, slip))) for name, slip in SLIPS]
    return CellJudge(key, [*own, *derived], share=1e-11, slack=np.where(key % 1, 5e-4 * np.abs(key), 0).ravel())


def difference_judge(
    curve: Curve, coefficients: Sequence[float], a: float, b: float, mistakes: Sequence[Mistake]
) -> CellJudge:
    """A row for the intercept and each column, with its change and its contribution; then a row with the total."""

    def working(changes: Floats, of_intercept: float = 0) -> list[Any]:
        rows = [[c, c * coefficient] for c, coefficient in zip([of_intercept, *changes], coefficients, strict=True)]
        return [*rows, [sum(contribution for _, contribution in rows)]]

    changes = np.diff(curve.table([a, b]), axis=0)[0]
    key, degree = working(changes), curve.degree
    shifted = np.diff(np.maximum(np.subtract.outer([a, b], curve.knots), 0), axis=0)[0]
    powers_of_change = np.r_[(b - a) ** np.arange(1.0, degree + 1), shifted**degree] if degree else changes
    wrong = [
        ("power-of-difference", working(powers_of_change)),
        ("intercept-kept", working(changes, of_intercept=1)),
        ("wrong-sign", working(-changes)),
        *((name, working(np.diff(curve.table([a, b], slip), axis=0)[0])) for name, slip in SLIPS),
    ]
    own = [replace(m, answer=[*as_typed(key[:-1]), [m.answer]]) for m in mistakes]
    # Contributions rounded to four digits can cancel, and leave a total with fewer right.
    slack = [0.0] * 2 * len(coefficients) + [sum(_half_a_digit(row[1]) for row in key[:-1])]
    return CellJudge(key, [*own, *(Mistake.named(name, as_typed(rows)) for name, rows in wrong)], 1e-3, slack)


def _half_a_digit(value: float) -> float:
    return 0.5 * 10.0 ** (np.floor(np.log10(abs(value))) - 3) if value else 0.0
