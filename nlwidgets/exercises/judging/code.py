"""Judge the data that `Probe.measure` took from a student's value, array, model or fit."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.notes import listed
from .mistakes import FEEDBACK, Mistake
from .spans import same_span
from .values import OTHER_PREDICTORS, described_error
from .verdict import RIGHT, WRONG, Judge, Unreadable, Verdict

_WRONG_ORDER = Verdict(False, "wrong", "The values are right, but in another order.")
_NOT_ACCEPTED = Verdict(False, "not-accepted", "That does not yet meet what the question asks for.")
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
        return bool(self._close(first, second).all())

    def _close(self, first: Floats, second: Floats) -> Any:
        if self.tolerance is not None:
            return np.isclose(first, second, 1e-11, self.tolerance, equal_nan=True)
        # Predictions share one scale; the entries of an array, such as coefficients, need not.
        floor = (1e-5 if self.is_fit else 1e-11) * np.nan_to_num(np.abs(second)).max(initial=0)
        return np.isclose(first, second, 5e-5, floor + 1e-14, equal_nan=True)

    def otherwise(self, given: dict[str, Any]) -> Verdict:
        if given == OTHER_PREDICTORS:
            return _OTHER_PREDICTORS
        shape, wanted = given["shape"], self.key["shape"]
        has_names = any(isinstance(value, str) for value in self.key["values"])
        if not self.is_fit and not self.any_basis and (slip := self._slip(given)):
            return slip
        if self.is_fit:
            reason = "Your fit predicts differently. Check its terms, knots and degree, and the rows and response used."
        elif shape != wanted and not has_names and not (self.any_basis and shape[:1] == wanted[:1]):
            return _wrong_shape(shape, wanted)
        elif self.any_basis:
            reason = "Your columns, with an intercept, do not make the same curves as the basis asked for."
        else:
            return WRONG
        return Verdict(False, "wrong", reason)

    def _slip(self, given: dict[str, Any]) -> Verdict | None:
        """A step that would turn this answer into the key, or else the place of the few values that are off."""
        key = self.read(self.key)
        if any(isinstance(value, str) for value in (*given["values"], *key["values"])):
            is_shuffled = sorted(given["values"], key=str) == sorted(key["values"], key=str)
            return _WRONG_ORDER if is_shuffled else None
        own, wanted = _numbers(given), _numbers(key)

        def matches(numbers: Floats, target: Floats = wanted) -> bool:
            return numbers.shape == target.shape and bool(self._close(numbers, target).all())

        if given["shape"] != key["shape"]:
            if len(given["shape"]) == 2 and given["shape"][::-1] == key["shape"] and matches(own.T):
                return Verdict(False, "transposed", "The values are right, but rows and columns are swapped.")
            if len(given["shape"]) == 2 and len(key["shape"]) == 1 and any(matches(c[:, None]) for c in own.T):
                return Verdict(False, "whole-table", "That is a whole table. Give only the column that is asked for.")
            return None
        if len(own) > 1 and matches(np.sort(own, axis=0), np.sort(wanted, axis=0)):
            return _WRONG_ORDER
        if matches(-own):
            return Verdict(False, "wrong-sign", FEEDBACK["wrong-sign"])
        if matches(own * 100) or matches(own / 100):
            return Verdict(
                False, "factor-of-100", "That is out by a factor of 100. Is a share wanted, or a percentage?"
            )
        if any(matches(own, wanted.round(places)) and np.allclose(own, wanted, 0.05) for places in range(1, 6)):
            return Verdict(False, "close", "Close, but rounded too far. Give the value as the code computed it.")
        is_off = ~self._close(own, wanted)
        by_column = own.shape[1] > 1
        off = np.flatnonzero(is_off.any(axis=0 if by_column else 1))
        count = own.shape[1] if by_column else len(own)
        if len(off) < count <= 60:
            word = ("column" if by_column else "value") + "s" * (len(off) > 1)
            return Verdict(
                False,
                "wrong",
                f"Partly right. Look again at {word} {listed((off + 1).tolist())}, counting from 1.",
            )
        return None

    def worked(self) -> str:
        values = [f"{value:.6g}" if isinstance(value, float) else f"`{value}`" for value in self.key["values"]]
        return f"The answer is {', '.join(values)}." if len(values) <= 8 and not self.is_fit else ""


class FunctionJudge(CodeJudge):
    """`accept` is the instructor's own function of the values. It returns True, False, or a reason why not."""

    def __init__(
        self, key: dict[str, Any], mistakes: Sequence[Mistake], is_fit: bool, accept: Callable[[Any], Any]
    ) -> None:
        super().__init__(key, mistakes, is_fit=is_fit)
        self._accept = accept

    def judge(self, answer: Any) -> Verdict:
        given = self.read(answer)
        if given == OTHER_PREDICTORS:
            return _OTHER_PREDICTORS
        if given["shape"] != self.key["shape"] or len(given["values"]) != len(self.key["values"]):
            return _wrong_shape(given["shape"], self.key["shape"])
        try:
            values = np.array([np.nan if value is None else value for value in given["values"]])
            outcome = self._accept(values.reshape(given["shape"])[()])
        except Exception as error:  # The instructor's function meets whatever a student computed.
            raise Unreadable(f"Checking your answer raised {described_error(error)}") from None
        if isinstance(outcome, str):
            return Verdict(False, "not-accepted", outcome)
        if outcome:
            return RIGHT
        known = next((mistake for mistake in self.mistakes if self.agree(given, mistake.answer)), None)
        return Verdict(False, known.name, known.feedback) if known else _NOT_ACCEPTED

    def worked(self) -> str:
        return ""


def _wrong_shape(shape: list[int], wanted: list[int]) -> Verdict:
    return Verdict(False, "wrong-shape", f"You have {_described(shape)}, but {_described(wanted)} is needed.")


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
