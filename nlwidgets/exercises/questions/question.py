"""What every question does: judge, record, hint, reveal, and come back after a restart."""

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from traitlets import Dict, List

from ...base.errors import InputError
from ...charts.markup import paragraph, show
from ..answers.record import Event, History, new_event, seed_of
from ..answers.store import Store
from ..card import Card
from ..editions.defined import Defined
from ..forms import Entries, build_form
from ..frames import RESCUE, WAITING, button, part, region
from ..judging.mistakes import Mistake
from ..judging.verdict import BLANK, Unreadable, Verdict, is_blank
from ..prose import dedented, prose, verbatim
from ..registry import building, current_setting, register
from .task import Task

RECORDED = Verdict(False, "recorded", "Your answer is recorded. It is marked when you hand in; the last one counts.")
_REVEAL_TIP = "This is recorded. In marking, the last answer checked before it counts."
_BACK = button("Go back to the saved answer", "back", kind="nl-back")
_UNSAVED = f'<span class="nl-unsaved" hidden>Not saved yet. {_BACK}</span>'

Variation = Callable[[np.random.Generator], "Question"]


class Question(Defined, Card):  # type: ignore[misc]  # As for Card.
    """A `Task` as a widget. `vary` makes a practice question from a random generator."""

    entries = List().tag(sync=True, echo_update=False)
    """What the inputs hold."""
    outcome = Dict().tag(sync=True)
    """What is saved and what was checked, for the browser to compare with the inputs as they change."""

    verdict = BLANK
    """The verdict on screen."""

    def __init__(self, task: Task, vary: Variation | None = None, action: str = "Check") -> None:
        setting = current_setting()
        self.task, self.id, self.variant, self._vary = task, task.id, setting.variant, vary
        self._action, self._rounds = action if task.judge else "Save answer", 0
        self.form = build_form(task.form, task.settings, seed_of(task.id))
        self.form.on_drag = self._dragged
        self._saved: Entries = list(self.form.empty)
        self._checked: Entries | None = None
        self._attempt: Event | None = None
        form, status = self.form.html(), 'role="status" tabindex="-1"'
        self._layout = seed_of(form)
        frame = f"""{RESCUE if setting.is_listed else ""}<div role="group" aria-label="Question {show(task.id)}">
            <span class="nl-id">{show(task.id)}</span>{prose(task.prompt)}{region("notices")}{form}
            <div class="nl-buttons">{region("actions")}{_UNSAVED}{WAITING}</div>
            {region("feedback", status)}{region("help", 'aria-live="polite"')}{part("extra")}</div>"""
        parts = {"chart": self.form.widget} if self.form.widget else {}
        super().__init__(setting.store, frame, "nl-question", entries=self._saved, parts=parts)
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
        with self.hold_sync():
            if verdict.is_attempt:
                if not self.repeats(self.history, answer):
                    outcome = {"correct": verdict.correct, "mistake": verdict.mistake} if self.task.judge else {}
                    self._record("attempt", answer=answer, **outcome, edition=self.edition)
                self.entries = self._saved = self._entries_for(answer)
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
        if faults := self.form.faults(answer):
            advice = "Your answer is recorded, but a box marked ? cannot be read as a number. Mend it, and save again."
            return replace(RECORDED, feedback=advice, marks=faults)
        return RECORDED

    def reveal_hint(self) -> None:
        self.on_hint(self.history.count("hint") + 1)

    def reveal_solution(self) -> None:
        if self.task.judge and not self.history.count("solution"):
            self._record("solution")
        self._draw()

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
            return self._vary(np.random.default_rng(seed))

    def on_edit(self, entries: Entries) -> None:
        self.set_state(
            {"entries": entries}
        )  # As coming from the browser, so that it is not sent back over newer typing.
        self.show(preview=self.form.preview(entries))
        self.still_changed()

    def on_check(self, entries: Entries) -> None:
        self.on_edit(entries)
        self.submit(self.form.answer_of(entries))

    def on_back(self) -> None:
        """The browser has put the saved answer back. That is no new attempt, even at a corrected question."""
        self._resume()

    def on_hint(self, number: int | str) -> None:
        """The button names its hint, so pressing it again while the kernel is busy spends no other."""
        if self.history.count("hint") + 1 == int(number) <= len(self.task.hints):
            self._record("hint", number=int(number))
        self._draw()

    def on_solution(self) -> None:
        self.reveal_solution()

    def on_practise(self) -> None:
        self._rounds += 1
        self.put("extra", self.practice(self.store.read().seed + self._rounds))
        self._draw()

    def answers_changed(self, question: str | None) -> None:
        if question is None and self.history.last_attempt != self._attempt:
            self._resume()
        elif question is None:
            self._draw()

    def still(self) -> dict[str, Any]:
        pieces = [f"`{self.id}` {dedented(self.task.prompt)}", self.form.on_paper(self.entries)]
        bundle = {}
        if picture := self.form.picture():
            bundle["image/png"] = base64.b64encode(picture).decode()
            pieces.append(f"![The axes to draw on](data:image/png;base64,{bundle['image/png']})")
        if self.entries != self._saved:
            pieces.append("*This answer was not saved.*")
        elif self.verdict.is_attempt:
            pieces.append(self._message(self.verdict)[0])
        return bundle | {"text/markdown": "\n\n".join(filter(None, pieces))}

    def _record(self, kind: str, **details: Any) -> None:
        variant = {} if self.variant is None else {"variant": self.variant}
        self.store.add(new_event(self.id, kind, **variant, **details))
        self.send_copy()

    def _dragged(self, place: int, height: float) -> None:
        self.entries = [*self.entries[:place], height, *self.entries[place + 1 :]]
        self.form.preview(self.entries)
        self.still_changed()

    def _entries_for(self, answer: Any) -> Entries:
        """Inputs that already give this answer stay as they are, since the student may be typing on."""
        return self.entries if self.form.answer_of(self.entries) == answer else self.form.entries_of(answer)

    def _resume(self) -> None:
        """Show the saved answer, unless something else has been entered over it."""
        last, has_draft = self.saved(self.history), self.entries != self._saved
        verdict = (last.verdict or self.judge(last.answer)) if last else BLANK
        self._saved = self._entries_for(last.answer) if last and verdict.is_attempt else list(self.form.empty)
        if not has_draft:
            self.entries = self._saved
        if self.entries == self._saved and last and verdict.is_attempt and not last.changed:
            self._show(verdict)
        else:
            self._draw()

    def _show(self, verdict: Verdict) -> None:
        self.verdict, self._checked = verdict, self.entries
        self._draw()

    def _message(self, verdict: Verdict) -> tuple[str, str]:
        """The reply in Markdown, and its kind."""
        if verdict.correct or verdict == RECORDED:
            return f"✓ {verdict.feedback}", "good"
        if verdict.is_attempt and self.task.judge:
            return f"✗ {verdict.feedback}", "error"
        return verdict.feedback, "hint" if verdict is BLANK else "note"

    @property
    def _has_saved(self) -> bool:
        return self._saved != list(self.form.empty)

    @property
    def _is_locked(self) -> bool:
        return False

    def _draw(self) -> None:
        history, verdict = self.history, self.verdict
        last, self._attempt = self.saved(history), history.last_attempt
        hints = self.task.hints[: history.count("hint")]
        solution = self.worked_solution()
        is_solved = bool(history.count("solution") and solution)
        asides = [f"**Hint {number}.** {dedented(hint)}" for number, hint in enumerate(hints, 1)]
        if is_solved:
            asides.append(f"**Solution**\n\n{solution}")
        notices = [paragraph(text, "note") for text in (self.correction, last and last.notice) if text]
        if last and not last.notice and self.form.empty and not self._has_saved:
            notices.append(prose(f"Your saved answer, {verbatim(last.answer)}, does not fit this question.", "note"))
        self.form.overlay(self.key if is_solved or verdict.correct else None)
        keeps_mark = bool(last and last.changed and last.was_right)
        with self.hold_sync():
            self.outcome = {
                "id": self.id,
                "over": f"{self._layout} {self._attempt['id'] if self._attempt else ''}",
                "saved": self._saved,
                "checked": self._checked,
                "marks": verdict.marks,
                "hasSaved": self._has_saved,
                "savesItself": self.task.judge is None,
                "isLocked": self._is_locked,
                "isDone": verdict.correct or verdict == RECORDED or self._is_locked or keeps_mark,
            }
            self.show(
                notices="".join(notices),
                preview=self.form.preview(self.entries),
                actions="" if self._is_locked else self._buttons(len(hints), bool(solution), is_solved),
                feedback="" if self._checked is None else prose(*self._message(verdict)),
                help="".join(prose(aside, "aside") for aside in asides),
            )
        self.still_changed()

    def _buttons(self, hints_shown: int, has_solution: bool, is_solved: bool) -> str:
        buttons, hints = [], len(self.task.hints)
        if self.form.empty:
            buttons.append(button(self._action, "check", kind="nl-primary"))
        if hints:
            label = f"Hint {min(hints_shown + 1, hints)} of {hints}" if hints > 1 else "Hint"
            buttons.append(button(label, "hint", _REVEAL_TIP, is_on=hints_shown < hints, number=hints_shown + 1))
        if has_solution:
            buttons.append(button("Show solution", "solution", _REVEAL_TIP, is_on=not is_solved))
        if self._vary and self.store.path:
            label = "Practise another" if self._rounds else "Practise"
            buttons.append(button(label, "practise", "The same task with fresh numbers"))
        return "".join(buttons)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"


def _as_json(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return np.asarray(value).tolist() if hasattr(value, "__array__") else None if value is ... else str(value)
