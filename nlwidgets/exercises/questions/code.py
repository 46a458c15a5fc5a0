"""A check of something made in code."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...base.errors import InputError
from ...base.limits import number_between
from ...compute.fit import Fit
from ...compute.model import Model
from ..judging.code import CodeJudge
from ..judging.mistakes import read_mistakes
from ..judging.values import Probe, training_rows
from ..judging.verdict import BLANK, Unreadable, Verdict, authoring
from .question import Question
from .task import Task


class ValueQuestion(Question):
    """A question whose answer is `value`, measured by `probe`. Building it is the attempt."""

    def __init__(self, task: Task, value: Any, probe: Probe) -> None:
        self.probe = probe
        super().__init__(task)
        self.submit(value)

    def submit(self, answer: Any) -> Verdict:
        try:
            measured = self.probe.measure(answer)
        except Unreadable as error:
            self._show(error.verdict)
            return error.verdict
        return super().submit(measured)

    def _message(self, verdict: Verdict) -> tuple[str, str]:
        if verdict.is_attempt:
            return super()._message(verdict)
        advice = "Not answered yet. Replace the `...` with your code, run that cell, then this one."
        text, kind = (advice, "hint") if verdict is BLANK else super()._message(verdict)
        return text + " Your earlier answer is still on record." * bool(self.history.attempts), kind


class CodeQuestion(ValueQuestion):
    """Check `value` against `expected`: a number, array, list of names, function, model or fit.

    Fits are compared by their predictions, so any equivalent basis is right. `at` gives the rows, or a function's
    argument; models are fitted to `data` and `y`. With `any_basis`, a table is right if it spans the same curves.

    >>> nl.CodeQuestion("fit", "Fit a line.", ..., expected=[1, 2]).verdict.mistake
    'blank'
    """

    def __init__(
        self,
        id: str,
        prompt: str,
        value: Any,
        expected: Any,
        *,
        at: Any = None,
        data: Any = None,
        y: Any = None,
        tolerance: float | None = None,
        any_basis: bool = False,
        mistakes: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        if (isinstance(expected, Model) or data is not None) and (data is None or y is None):
            raise InputError("Models are compared by fitting them. Give both data= and y=.")
        if callable(expected) and at is None:
            raise InputError("Functions are compared by their values. Give the argument to try as at=.")
        if tolerance is not None:
            number_between("tolerance", tolerance, 0, float("inf"))
        needs_rows = isinstance(expected, Fit) and at is None and data is None
        probe = Probe(training_rows(expected) if needs_rows else at, data, y)
        with authoring():
            if (key := probe.measure(expected)) is None:
                raise InputError(f"expected={expected!r} will not do. Give the right answer, computed in this cell.")
            wrong = [replace(m, answer=probe.measure(m.answer)) for m in read_mistakes(mistakes, several=False)]
            is_fit = isinstance(expected, Model) or hasattr(expected, "predict")
            judge = CodeJudge(key, wrong, tolerance, any_basis, isinstance(expected, set | frozenset), is_fit)
        super().__init__(Task.of(id, prompt, "code", {}, judge, **common), value, probe)
