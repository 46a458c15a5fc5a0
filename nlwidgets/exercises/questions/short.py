"""Questions answered with a number, a choice or a few sentences."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ipywidgets import Widget

from ...base.limits import whole_number
from ..judging.choice import ChoiceJudge, SeveralJudge
from ..judging.mistakes import read_mistakes
from ..judging.number import NumberJudge
from ..judging.verdict import CLOSE, WRONG, Verdict, authoring
from ..prose import dedented
from .question import Question
from .task import Task

Options = Mapping[Any, str] | Sequence[Any]


class NumberQuestion(Question):
    """A number within an absolute `tolerance`: by default exact for an int, and within 0.5% for a float.

    >>> nl.NumberQuestion("step", "Predict at age 25.", answer=1210.97).judge("1210,97").correct
    True
    """

    def __init__(
        self,
        id: str,
        prompt: str,
        answer: float,
        tolerance: float | None = None,
        unit: str = "",
        *,
        mistakes: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        with authoring():
            judge = NumberJudge(answer, tolerance, read_mistakes(mistakes), unit=unit)
        super().__init__(Task.of(id, prompt, "number", {"unit": unit}, judge, **common))


class ChoiceQuestion(Question):
    """One of `options`, which maps each option to the reason why it is right or wrong.

    >>> reasons = {"Yes": "The pieces meet.", "No": "Look at a knot."}
    >>> nl.ChoiceQuestion("joined", "Is a spline continuous?", reasons, answer="Yes").judge("No").feedback
    'Look at a knot.'
    """

    def __init__(
        self,
        id: str,
        prompt: str,
        options: Options,
        answer: Any,
        *,
        shuffle: bool = True,
        mistakes: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        judge = ChoiceJudge(options, answer, read_mistakes(mistakes))
        super().__init__(Task.of(id, prompt, "choice", _choices(judge.reasons, shuffle), judge, **common))


class SelectAllQuestion(Question):
    """Every one of `options` that is in `answer`, and no other. `options` may map each to its reason.

    >>> options = ["It is continuous", "It has no knots", "Its pieces are straight"]
    >>> question = nl.SelectAllQuestion("true", "What holds of a linear spline?", options, answer=options[::2])
    >>> question.judge(["Its pieces are straight", "It is continuous"]).correct
    True
    """

    def __init__(
        self,
        id: str,
        prompt: str,
        options: Options,
        answer: Sequence[Any],
        *,
        shuffle: bool = True,
        mistakes: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        judge = SeveralJudge(options, answer, read_mistakes(mistakes, several=False))
        super().__init__(Task.of(id, prompt, "several", _choices(judge.reasons, shuffle), judge, **common))


class WrittenQuestion(Question):
    """A few sentences, which the instructor marks. `solution` is shown beside them then, and never on the card.

    >>> nl.WrittenQuestion("meaning", "What does the slope mean?").submit("Pay rises with age.").mistake
    'recorded'
    """

    def __init__(self, id: str, prompt: str, *, lines: int = 4, **common: Any) -> None:
        super().__init__(Task.of(id, prompt, "written", {"lines": whole_number("lines", lines, 1, 40)}, **common))


class PredictQuestion(Question):
    """Commit to one of `options`, or to a number, and then see `reveal` and the widget that `show` returns.

    >>> nl.PredictQuestion("fit", "Guess R².", answer=0.69, reveal="The curve explains most.").judge("0.7").correct
    True
    """

    def __init__(
        self,
        id: str,
        prompt: str,
        options: Options | None = None,
        *,
        answer: Any,
        reveal: str = "",
        show: Callable[[], Widget] | None = None,
        tolerance: float | None = None,
        unit: str = "",
        shuffle: bool = True,
        mistakes: Mapping[str, Any] | None = None,
        solution: str = "",
        points: float = 0,
        **common: Any,
    ) -> None:
        self._make_widget, wrong = show, read_mistakes(mistakes)
        common |= {"solution": f"{dedented(reveal)}\n\n{dedented(solution)}", "points": points}
        if options is None:
            with authoring():
                task = Task.of(
                    id, prompt, "number", {"unit": unit}, NumberJudge(answer, tolerance, wrong, 0.1, unit), **common
                )
        else:
            judge = ChoiceJudge(options, answer, wrong)
            task = Task.of(id, prompt, "choice", _choices(judge.reasons, shuffle), judge, **common)
        super().__init__(task, action="Commit and reveal")

    def submit(self, answer: Any) -> Verdict:
        if (verdict := super().submit(answer)).is_attempt:
            self.reveal_solution()
        return verdict

    def worked_solution(self) -> str:
        return ""

    @property
    def _is_locked(self) -> bool:
        return self._has_saved

    def _draw(self) -> None:
        if self._is_locked and (make := self._make_widget) and "extra" not in self.parts:
            with self.guarded():
                self.put("extra", make())
        super()._draw()

    def _message(self, verdict: Verdict) -> tuple[str, str]:
        if not verdict.is_attempt or self.task.judge is None:
            return super()._message(verdict)
        own_reason = verdict.feedback if verdict.feedback not in (WRONG.feedback, CLOSE.feedback) else ""
        opening = "✓ As you predicted." if verdict.correct else f"Not what you predicted. {own_reason}"
        return f"{opening}\n\n{self.task.judge.worked()}\n\n{self.task.solution}", "good" if verdict.correct else "note"


def _choices(options: Iterable[str], shuffle: bool) -> dict[str, Any]:
    return {"options": list(options)} | ({} if shuffle else {"shuffle": False})
