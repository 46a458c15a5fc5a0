"""A check of something made in code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...base.errors import InputError
from ...base.limits import number_between
from ...compute.fit import Fit
from ...compute.model import Model
from ..editions.definition import Definition, plain
from ..judging.code import CodeJudge, FunctionJudge
from ..judging.mistakes import Mistake, read_mistakes
from ..judging.values import OTHER_PREDICTORS, Probe, restored_rows, stored_rows, training_rows
from ..judging.verdict import BLANK, Unreadable, Verdict, authoring
from .question import Question
from .task import Task

_MOST_ACCEPTED = 2000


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


@dataclass(frozen=True)
class Measured:
    """`expected` as a lesson's file keeps it. `rows` are where a fit is tried, if the question names none."""

    key: dict[str, Any]
    is_fit: bool
    any_order: bool
    rows: dict[str, Any] | None = None
    fingerprint: dict[str, Any] | None = None


class CodeQuestion(ValueQuestion, defines_itself=True):
    """Check `value` against `expected`: a number, array, list of names, function, model or fit.

    Fits are compared by their predictions, so any equivalent basis is right. `at` gives the rows, or a function's
    argument; models are fitted to `data` and `y`. With `any_basis`, a table is right if it spans the same curves.
    With `accept`, any answer is right for which `accept(values, at)` is true, and `expected` is one such.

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
        accept: Callable[[Any, Any], Any] | None = None,
        mistakes: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        if (isinstance(expected, Model) or data is not None) and (data is None or y is None):
            raise InputError("Models are compared by fitting them. Give both data= and y=.")
        if callable(expected) and at is None:
            raise InputError("Functions are compared by their values. Give the argument to try as at=.")
        if tolerance is not None:
            number_between("tolerance", tolerance, 0, float("inf"))
        if accept is not None and (not callable(accept) or (data is not None and at is None)):
            raise InputError("accept= takes a function of the values and of at=, which a model or fit then needs.")
        expected_data = expected.fingerprint if isinstance(expected, Measured) else None
        probe = Probe(at, data, y, most_rows=_MOST_ACCEPTED) if accept else Probe(at, data, y)
        with authoring():
            measured = expected if isinstance(expected, Measured) else _measured(expected, probe)
            if measured.rows:
                probe = replace(probe, at=restored_rows(measured.rows))
            wrong = [own for m in read_mistakes(mistakes, several=False) for own in _wrong_answers(m, measured, probe)]
            if accept is None:
                judge = CodeJudge(measured.key, wrong, tolerance, any_basis, measured.any_order, measured.is_fit)
            else:
                judge = FunctionJudge(measured.key, wrong, measured.is_fit, lambda values: accept(values, at))
                if not isinstance(expected, Measured):
                    _check_accepted(judge, measured)
        self.accept = accept
        task = Task.of(id, prompt, "code", {}, judge, **common)
        self.definition = Definition.of("CodeQuestion", {"id": id, "prompt": prompt, **common})
        self.definition.arguments.update(
            expected={name: getattr(measured, name) for name in ("key", "is_fit", "any_order", "rows")},
            tolerance=plain(tolerance),
            any_basis=bool(any_basis),
            has_function=accept is not None,
            fingerprint=expected_data or Probe(at, data, y).taken_fingerprint(),
            mistakes={
                m.name: {"answer": [own.answer for own in wrong if own.name == m.name], "feedback": m.feedback}
                for m in wrong
            },
        )
        super().__init__(task, value, replace(probe, fingerprint=expected_data))


def _measured(expected: Any, probe: Probe) -> Measured:
    rows = None
    if isinstance(expected, Fit) and probe.at is None and probe.data is None:
        rows = stored_rows(training_rows(expected))
        probe = replace(probe, at=restored_rows(rows))
    if (key := probe.measure(expected)) is None:
        raise InputError(f"expected={expected!r} will not do. Give the right answer, computed in this cell.")
    is_fit = isinstance(expected, Model) or hasattr(expected, "predict")
    return Measured(key, is_fit, isinstance(expected, set | frozenset), rows)


def _wrong_answers(mistake: Mistake, right: Measured, probe: Probe) -> list[Mistake]:
    """A list is several wrong answers if each of its items is shaped like the right one."""
    if isinstance(mistake.answer, list | tuple):
        parts = [probe.measure(part) for part in mistake.answer]
        were_measured = all(own is part for own, part in zip(parts, mistake.answer, strict=True))
        if were_measured or all(
            own and own["shape"] in (right.key["shape"], OTHER_PREDICTORS["shape"]) for own in parts
        ):
            return [replace(mistake, answer=own) for own in parts]
    return [replace(mistake, answer=probe.measure(mistake.answer))]


def _check_accepted(judge: CodeJudge, right: Measured) -> None:
    if right.rows:
        raise InputError("With accept=, give the rows to predict as at=, such as at=test.")
    if right.key["shape"][:1] > [_MOST_ACCEPTED]:
        raise InputError(f"accept= takes at most {_MOST_ACCEPTED:,} rows, since each answer stores them. Give fewer.")
    if not (verdict := judge(right.key)).correct:
        raise InputError(f"accept= turns down expected=, which must be a right answer. {verdict.feedback}")
