"""Judge the data that `Probe.measure` took from a student's value, array, model or fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...base.arrays import Floats
from .mistakes import Mistake
from .spans import same_span
from .values import OTHER_PREDICTORS
from .verdict import WRONG, Judge, Unreadable, Verdict

_OTHER_PREDICTORS = Verdict(False, "other-predictors", "Your fit uses a predictor that this question does not.")


class CodeJudge(Judge):
    blank = ...

    def __init__(
        self,
        key: dict[str, Any],
        mistakes: Sequence[Mistake],
        tolerance: float | None = None,
        any_basis: bool = False,
        any_order: bool = False,
        is_fit: bool = False,
    ) -> None:
        self.key, self.tolerance, self.any_basis, self.any_order = key, tolerance, any_basis, any_order
        self.is_fit = is_fit
        self.recognise(mistakes)

    def read(self, answer: Any) -> dict[str, Any]:
        match answer:
            case {"shape": [*shape], "values": [*values]} if _is_sound(shape, values):
                return {"shape": shape, "values": sorted(values, key=str) if self.any_order else values}
        raise Unreadable("This is not a value that the question recorded.")

    def agree(self, given: dict[str, Any], wanted: dict[str, Any]) -> bool:
        if any(isinstance(value, str) for value in (*given["values"], *wanted["values"])):
            return given == wanted
        first, second = _numbers(given), _numbers(wanted)
        if self.any_basis and given["shape"][:1] == wanted["shape"][:1] and len(first) == len(second):
            ones = np.ones((len(first), 1))
            return same_span(np.hstack([ones, first]), np.hstack([ones, second]), 1e-6)
        if given["shape"] != wanted["shape"] or first.shape != second.shape:
            return False
        if self.tolerance is not None:
            return bool(np.allclose(first, second, 1e-11, self.tolerance, equal_nan=True))
        # Predictions share one scale; the entries of an array, such as coefficients, need not.
        floor = (1e-5 if self.is_fit else 1e-11) * np.nan_to_num(np.abs(second)).max(initial=0)
        return bool(np.allclose(first, second, 5e-5, floor + 1e-14, equal_nan=True))

    def otherwise(self, given: dict[str, Any]) -> Verdict:
        if given == OTHER_PREDICTORS:
            return _OTHER_PREDICTORS
        shape, wanted = given["shape"], self.key["shape"]
        has_names = any(isinstance(value, str) for value in self.key["values"])
        if self.is_fit:
            reason = "Your fit predicts differently. Check its terms, knots and degree, and the rows and response used."
        elif shape != wanted and not has_names and not (self.any_basis and shape[:1] == wanted[:1]):
            return Verdict(False, "wrong-shape", f"You have {_described(shape)}, but {_described(wanted)} is needed.")
        elif self.any_basis:
            reason = "Your columns, with an intercept, do not make the same curves as the basis asked for."
        else:
            return WRONG
        return Verdict(False, "wrong", reason)

    def worked(self) -> str:
        values = [f"{value:.6g}" if isinstance(value, float) else f"`{value}`" for value in self.key["values"]]
        return f"The answer is {', '.join(values)}." if len(values) <= 8 and not self.is_fit else ""


def _is_sound(shape: list[Any], values: list[Any]) -> bool:
    is_shape = len(shape) <= 2 and all(isinstance(size, int) and size >= 0 for size in shape)
    are_values = all(v is None or isinstance(v, str) or (isinstance(v, int | float) and abs(v) < 1e308) for v in values)
    return is_shape and are_values and (len(shape) < 2 or (shape[1] > 0 and len(values) % shape[1] == 0))


def _numbers(data: dict[str, Any]) -> Floats:
    return np.array(data["values"], dtype=float).reshape(-1, data["shape"][1] if len(data["shape"]) == 2 else 1)


def _described(shape: list[int]) -> str:
    if len(shape) == 2:
        return f"a table of {shape[0]:,} rows × {shape[1]:,} columns"
    return f"a list of {shape[0]:,} values" if shape else "a single value"
