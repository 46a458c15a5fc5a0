"""The panel that shows what is done, and carries the answers file out of a session and back."""

import base64
import re
from typing import Any

from ipywidgets import HTML, FileUpload, HBox

from ..base.errors import InputError
from ..base.notes import counted
from ..charts.markup import Markup, paragraph, show, table
from .answers.record import MAX_BYTES, Answers, Damaged, History, NewerFormat, identity
from .answers.store import current_store
from .card import Card
from .name_box import NameBox
from .questions.short import PredictQuestion
from .registry import questions

_ADVICE = (
    "Download your answers to hand in, and before leaving Binder, which keeps nothing. If they are marked, the last "
    "answer checked before a hint or solution counts."
)
_UPLOAD_TIP = f"Add the attempts in a file that you downloaded earlier (at most {MAX_BYTES // 10**6} MB)"


class Progress(Card):
    """The state of this notebook's questions, the student's name, and the answers file's download and restore.

    >>> nl.Progress()
    <Progress>
    """

    def __init__(self) -> None:
        self._name, self._summary, self._message = NameBox(self), HTML(), HTML()
        self._upload = FileUpload(accept=".json", description="Restore", tooltip=_UPLOAD_TIP)
        self._upload.observe(self.guarded(self._restore_upload), "value")
        download = self.button("Download answers", self._offer_download).add_class("nl-primary")
        controls = HBox([self._name, download, self._upload], _dom_classes=["nl-row"])
        super().__init__(current_store(), [self._summary, controls, self._message], "nl-progress")
        self.answers_changed(None)

    @property
    def states(self) -> dict[str, str]:
        """Each question's state: "not started", "not yet right", "right", "predicted" or "recorded"."""
        return {question.id: _state(question, question.history) for question in self._questions()}

    def download(self) -> bytes:
        """The answers file as it stands, with any attempts that could not be saved."""
        return self.store.read().to_bytes()

    def restore(self, content: bytes) -> int:
        """Merge a downloaded file into the answers, and return the number of events that were new."""
        if len(content) > MAX_BYTES:
            raise InputError(f"That file is larger than {MAX_BYTES // 10**6} MB, so it is not an answers file.")
        try:
            theirs = Answers.from_bytes(content)
        except (Damaged, NewerFormat) as error:
            raise InputError(f"That file was not restored, because {error}. Your answers are as they were.") from None
        mine = self.store.read()
        self.store.merge(theirs)
        added = len(self.store.read().events) - len(mine.events)
        text = f"Restored {counted(added, 'new record')} of attempts, hints and solutions."
        if mine.name and theirs.name and identity(mine.name) != identity(theirs.name):
            text += f" That file has the name {theirs.name}; yours stays {mine.name}."
        self._message.value = paragraph(text, "good")
        return added

    def answers_changed(self, question: str | None) -> None:
        answers, rows, done = self.store.read(), [], 0
        for own in self._questions():
            history = History.of(answers, own.id, getattr(own, "question", own).variant)
            state = _state(own, history)
            done += (is_done := not state.startswith("not"))
            mark = Markup(f'<span class="nl-{"tick" if is_done else "open"}">{state}</span>')
            rows.append([own.id, mark, len(history.attempts), history.count("hint"), _solution_seen(own, history)])
        elsewhere = len({event["question"] for event in answers.events} - {row[0] for row in rows})
        others = f" The file also holds your work on {counted(elsewhere, 'other question')}." if elsewhere else ""
        heading = f'<p><b>Your progress: {done} of {len(rows)} done</b> <progress value="{done}" max="{len(rows)}">'
        self._summary.value = "".join(
            [
                f"{heading}</progress></p>" if rows else "<p><b>Your progress</b></p>",
                table(["Question", "State", "Attempts", "Hints", "Solution"], rows) if rows else "",
                paragraph(_ADVICE + others, "hint"),
            ]
        )
        self._name.show(answers.name)
        self._message.value = ""  # A download link would now be out of date.
        self.show_alerts()

    def _questions(self) -> list[Any]:
        return [question for question in questions().values() if question.store is self.store]

    def _offer_download(self) -> None:
        """Read the file afresh, since other notebooks add to it."""
        self.answers_changed(None)
        answers = self.store.read()
        name = "-".join(["nlwidgets-answers", *re.findall(r"\w+", answers.name.lower())]) + ".json"
        address = f"data:application/json;base64,{base64.b64encode(answers.to_bytes()).decode()}"
        attempts = counted(History(answers.events).count("attempt"), "attempt")
        link = Markup(f'<a download="{show(name)}" href="{address}">Save {show(name)}</a> with {attempts}.')
        nameless = paragraph("The file has no name in it. Type yours before you hand it in.", "note")
        self._message.value = paragraph(link, "good") + nameless * (not answers.name)

    def _restore_upload(self) -> None:
        files, self._upload.value = self._upload.value, ()  # Emptied, it notices the same file chosen again.
        for file in files:
            self.restore(bytes(file["content"]))

    def __repr__(self) -> str:
        return "<Progress>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        text = "*In Jupyter, this panel shows your progress and downloads your answers.*"
        return {**super()._repr_mimebundle_(**options), "text/markdown": text}


def _state(question: Any, history: History) -> str:
    if not history.attempts:
        return "not started"
    if question.task.judge is None:
        return "recorded"
    if isinstance(question, PredictQuestion):
        return "predicted"
    return "right" if question.task.judge(history.attempts[-1]).correct else "not yet right"


def _solution_seen(question: Any, history: History) -> str:
    return "seen" if history.count("solution") and not isinstance(question, PredictQuestion) else ""
