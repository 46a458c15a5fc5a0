"""Whether two sets of columns can make the same curves."""

import numpy as np

from ...base.arrays import Floats


def same_span(first: Floats, second: Floats, tolerance: float = 1e-7) -> bool:
    is_finite = np.isfinite(first).all() and np.isfinite(second).all()
    return bool(is_finite) and within_span(first, second, tolerance) and within_span(second, first, tolerance)


def within_span(columns: Floats, basis: Floats, tolerance: float = 1e-7) -> bool:
    """Whether each of `columns` is a combination of those of `basis`."""
    columns, basis = _unit(columns), _unit(basis)
    left_over = columns - basis @ np.linalg.lstsq(basis, columns, rcond=1e-11)[0]
    return bool(np.abs(left_over).max(initial=0) <= tolerance)


def _unit(columns: Floats) -> Floats:
    sizes = np.abs(columns).max(axis=0)
    return columns / np.where(sizes > 0, sizes, 1)
