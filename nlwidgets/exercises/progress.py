"""The panel that shows what is done, and carries the answers file out of a session and back."""

from collections.abc import Sequence
from typing import Any

from ..base.notes import counted
from ..charts.markup import Markup, paragraph, show, table
from .answers.record import MAX_BYTES
from .answers.store import current_store
from .card import Card
from .frames import DOWNLOAD_BUTTON, ID_FIELD, KEEPING, NAME_FIELD, OFFERS, WAITING, button, region
from .overview import LessonStanding, Standing, overview

_ADVICE = (
    "Download your answers to hand in, and before you leave Binder, which keeps nothing. If they are marked, the last "
    "answer checked before a hint or solution counts."
)
_UPLOAD_TIP = f"Add the attempts in a file that you downloaded earlier (at most {MAX_BYTES // 10**6} MB)"
_FRAME = f"""{OFFERS}{region("lesson")}{region("course")}{paragraph(_ADVICE, "hint")}
<div class="nl-buttons">{NAME_FIELD}{ID_FIELD}</div>
<div class="nl-buttons">{DOWNLOAD_BUTTON}{button("Restore from a file", "choose", _UPLOAD_TIP)}{WAITING}</div>
<input type="file" accept=".json" data-limit="{MAX_BYTES}" hidden>{KEEPING}"""


class Progress(Card):
    """The state of every question, the student's name and id, and the answers file's download and restore.

    `lesson` names the notebook, so that its questions are listed even before any has been run.

    >>> nl.Progress()
    <Progress>
    """

    def __init__(self, lesson: str | None = None) -> None:
        self.lesson = lesson
        super().__init__(current_store(), _FRAME, "nl-progress")

    @property
    def states(self) -> dict[str, str]:
        """Each question's state: "not started", "not yet right", "right", "predicted", "recorded" or "changed"."""
        return {question.id: question.state for question in _open(overview(self.store, self.lesson)).questions}

    def download(self) -> bytes:
        """The answers file as it stands, with any attempts that could not be saved."""
        return self.store.read().to_bytes()

    def restore(self, content: bytes) -> int:
        """Merge a downloaded file into the answers, and return the number of events that were new."""
        return self._restore(content)

    def answers_changed(self, question: str | None) -> None:
        answers, lessons = self.store.read(), overview(self.store, self.lesson)
        own, known = _open(lessons), {question.id for lesson in lessons for question in lesson.questions}
        elsewhere = len({event["question"] for event in answers.events} - known)
        others = f"The file also holds your work on {counted(elsewhere, 'other question')}."
        heading = f"<p><b>Your progress: {_tally(own.questions)}</b> {_bar(own.questions)}</p>"
        with self.hold_sync():
            self.fields = {"name": answers.name, "student_id": answers.student_id}
            self.show(
                lesson=heading + _table(own.questions) if own.questions else "<p><b>Your progress</b></p>",
                course=_course(lessons) + (paragraph(others, "hint") if elsewhere else ""),
            )
        self.still_changed()

    def still(self) -> dict[str, Any]:
        questions = _open(overview(self.store, self.lesson)).questions
        if all(question.state == "not started" for question in questions):
            return {"text/markdown": "*In Jupyter, this panel shows your progress and downloads your answers.*"}
        lines = "\n".join(f"- `{question.id}`: {question.state}" for question in questions)
        return {"text/markdown": f"**Your progress: {_tally(questions)}**\n\n{lines}"}

    def __repr__(self) -> str:
        return "<Progress>"


def _open(lessons: Sequence[LessonStanding]) -> LessonStanding:
    return next(lesson for lesson in lessons if lesson.is_open)


def _done(questions: Sequence[Standing]) -> int:
    return sum(question.is_done for question in questions)


def _tally(questions: Sequence[Standing]) -> str:
    return f"{_done(questions)} of {len(questions)} done"


def _bar(questions: Sequence[Standing]) -> str:
    return f'<progress aria-hidden="true" value="{_done(questions)}" max="{len(questions)}"></progress>'


def _table(questions: Sequence[Standing]) -> str:
    def row(question: Standing) -> list[object]:
        state = Markup(f'<span class="nl-{"tick" if question.is_done else "open"}">{question.state}</span>')
        return [question.id, state, question.attempts, question.hints, "seen" if question.solution_seen else ""]

    notices = (paragraph(f"{question.id}: {question.notice}", "note") for question in questions if question.notice)
    return table(["Question", "State", "Attempts", "Hints", "Solution"], map(row, questions)) + "".join(notices)


def _course(lessons: Sequence[LessonStanding]) -> str:
    """Each lesson folds open to its own table."""

    def folded(title: str, questions: Sequence[Standing], content: str) -> str:
        summary = f"<span>{show(title)}</span> <span>{_tally(questions)}</span> {_bar(questions)}"
        return f"<details><summary>{summary}</summary>{content}</details>"

    if len(lessons := [lesson for lesson in lessons if lesson.questions or lesson.is_open]) < 2:
        return ""
    each = "".join(folded(one.title, one.questions, _table(one.questions)) for one in lessons if one.questions)
    return folded("The whole course", [question for lesson in lessons for question in lesson.questions], each)
