"""What every question does: judge, record, hint, reveal, and come back after a restart."""

import base64
import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from ipywidgets import Button, HBox, HTMLMath, VBox

from ...base.errors import InputError
from ...charts.markup import show
from ...charts.style import set_class
from ..answers.record import History, new_event
from ..answers.store import Store
from ..card import Card
from ..editions.defined import Defined
from ..forms import build_form
from ..judging.mistakes import Mistake
from ..judging.verdict import BLANK, Unreadable, Verdict, is_blank
from ..prose import dedented, prose
from ..registry import building, current_setting, register
from ..round_trip import RoundTrip
from .task import Task

RECORDED = Verdict(False, "recorded", "Your answer is recorded. It is marked when you hand in; the last one counts.")
_REVEAL_TIP = "This is recorded. In marking, the last answer checked before it counts."

Variation = Callable[[np.random.Generator], "Question"]


class Question(Defined, Card):
    """A `Task` as a widget. `vary` makes a practice question from a random generator."""

    verdict = BLANK
    """The verdict on screen."""

    def __init__(self, task: Task, vary: Variation | None = None, action: str = "Check") -> None:
        setting = current_setting()
        self.task, self.id, self.variant, self._vary = task, task.id, setting.variant, vary
        self.form = build_form(task.form, task.settings)
        self.form.on_edit = lambda: self._feedback.add_class("nl-stale")
        self.form.on_enter = self._check_soon
        self._feedback, self._help, self._extra = HTMLMath(), HTMLMath(), VBox()
        self._round_trip = RoundTrip()
        self._check = Button(description=action if task.judge else "Save answer", _dom_classes=["nl-primary"])
        self._check.on_click(self._check_soon)
        self._hint = self.button("Hint", self.reveal_hint, _REVEAL_TIP)
        self._solution = self.button("Show solution", self.reveal_solution, _REVEAL_TIP)
        self._practise = self.button("Practise", self._next_practice, "The same task with fresh numbers")
        self._rounds = 0
        self.offstage = buttons = [self._check, self._hint, self._solution, self._practise]
        wanted = [self.form.takes_input, task.hints, self.worked_solution(), vary]
        self._buttons = HBox([b for b, on in zip(buttons, wanted, strict=True) if on], _dom_classes=["nl-row"])
        prompt = HTMLMath(f'<span class="nl-id">{show(task.id)}</span>{prose(task.prompt)}')
        rows = [prompt, self.form, self._buttons, self._feedback, self._help, self._extra, self._round_trip]
        super().__init__(setting.store, rows, "nl-question")
        self._resume()
        if setting.is_listed:
            register(self)

    @property
    def key(self) -> Any:
        """An answer that is right."""
        if self.task.judge is None:
            raise AttributeError("This question only records answers, and holds no key.")
        return self.task.judge.key

    @property
    def blank(self) -> Any:
        return self.task.judge.blank if self.task.judge else None

    @property
    def mistakes(self) -> Sequence[Mistake]:
        """The wrong answers that it recognises."""
        return self.task.judge.mistakes if self.task.judge else ()

    @property
    def history(self) -> History:
        return History.of(self.store.read(), self.id, self.variant)

    def submit(self, answer: Any) -> Verdict:
        """Judge an answer, record it and show the result. A blank, unreadable or repeated one is not recorded."""
        answer = json.loads(json.dumps(answer, default=_as_json))
        verdict = self.judge(answer)
        if verdict.is_attempt:
            if not self.repeats(self.history, answer):
                outcome = {"correct": verdict.correct, "mistake": verdict.mistake} if self.task.judge else {}
                self._record("attempt", answer=answer, **outcome, edition=self.edition)
            self.form.answer = answer
        self._show(verdict)
        return verdict

    def judge(self, answer: Any) -> Verdict:
        """The verdict on an answer, which is neither recorded nor shown."""
        if self.task.judge:
            return self.task.judge(answer)
        if is_blank(answer):
            return BLANK
        try:
            self.form.read(answer)
        except Unreadable as error:
            return error.verdict
        return RECORDED

    def reveal_hint(self) -> None:
        if (shown := self.history.count("hint")) < len(self.task.hints):
            self._record("hint", number=shown + 1)
        self._show_help()

    def reveal_solution(self) -> None:
        if self.task.judge and not self.history.count("solution"):
            self._record("solution")
        self._show_help()

    def worked_solution(self) -> str:
        """The author's solution and the right answer, in Markdown."""
        judge = self.task.judge
        parts = [dedented(self.task.solution), judge.worked(), self.form.worked(judge.key)] if judge else []
        return "\n\n".join(filter(None, parts))

    def practice(self, seed: int = 0) -> "Question":
        """The same task with fresh numbers. Nothing done in it is recorded."""
        if self._vary is None:
            raise InputError(f"{self.id!r} has no practice variants.")
        with building(Store(None)):
            question = self._vary(np.random.default_rng(seed))
        question._practise.add_class("nl-hidden")
        return question

    def answers_changed(self, question: str | None) -> None:
        if question is None:
            self._resume(keep_draft=True)

    def _record(self, kind: str, **details: Any) -> None:
        variant = {} if self.variant is None else {"variant": self.variant}
        self.store.add(new_event(self.id, kind, **variant, **details))

    def _resume(self, keep_draft: bool = False) -> None:
        has_draft = keep_draft and "nl-stale" in self._feedback._dom_classes
        attempts = self.history.attempts
        if attempts and not has_draft and (verdict := self.judge(attempts[-1])).is_attempt:
            self.form.answer = attempts[-1]
            self._show(verdict)
        else:
            self._show_help()

    def _check_soon(self, _: Any = None) -> None:
        self._round_trip.then(self.guarded(lambda: self.submit(self.form.answer)))

    def _show(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.form.mark(verdict.marks)
        self._feedback.value = f'<div role="status">{self._message(verdict)}</div>'
        self._feedback.remove_class("nl-stale")
        set_class(self, "nl-done", verdict.correct or verdict is RECORDED)
        self._show_help()

    def _message(self, verdict: Verdict) -> str:
        if verdict.correct or verdict is RECORDED:
            return prose(f"✓ {verdict.feedback}", "good")
        if verdict.is_attempt:
            return prose(f"✗ {verdict.feedback}", "error")
        return prose(verdict.feedback, "hint" if verdict is BLANK else "note")

    def _show_help(self) -> None:
        history, hints = self.history, self.task.hints
        shown, is_solved = (
            min(history.count("hint"), len(hints)),
            bool(history.count("solution") and self.worked_solution()),
        )
        pieces = [prose(f"**Hint {n}.** {dedented(hint)}", "aside") for n, hint in enumerate(hints[:shown], 1)]
        self._help.value = "".join([*pieces, prose(f"**Solution**\n\n{self.worked_solution()}", "aside") * is_solved])
        self._hint.description = f"Hint {min(shown + 1, len(hints))} of {len(hints)}" if len(hints) > 1 else "Hint"
        self._hint.disabled, self._solution.disabled = shown == len(hints), is_solved
        self.form.overlay(self.key if is_solved or self.verdict.correct else None)
        self.show_alerts()

    def _next_practice(self) -> None:
        self._rounds += 1
        earlier, self._extra.children = self._extra.children, [self.practice(self.store.read().seed + self._rounds)]
        self._practise.description = "Practise another"
        for question in earlier:
            question.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and the question as text for wherever there is no kernel."""
        text = f"`{self.id}` {dedented(self.task.prompt)}\n\n{self.form.on_paper()}"
        bundle = super()._repr_mimebundle_(**options)
        if picture := self.form.picture():
            bundle["image/png"] = base64.b64encode(picture).decode()
            text += f"\n\n![The axes to draw on](data:image/png;base64,{bundle['image/png']})"
        return {**bundle, "text/markdown": text.strip()}


def _as_json(value: Any) -> Any:
    return np.asarray(value).tolist() if hasattr(value, "__array__") else None if value is ... else str(value)
