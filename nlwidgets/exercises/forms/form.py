"""What a question asks of its inputs."""

from collections.abc import Callable, Sequence
from typing import Any

from ipywidgets import Text, VBox, Widget

from ...charts.lifetime import Owner
from ...charts.style import plain_label, set_class
from ..judging.verdict import is_blank


class Form(Owner, VBox):
    """As it stands, a form with no inputs, for an answer made in code."""

    def __init__(self, rows: Sequence[Widget] = ()) -> None:
        super().__init__(rows, _dom_classes=["nl-form"])
        self.takes_input = bool(rows)
        self.on_edit: Callable[[], object] = lambda: None
        self.on_enter: Callable[[], object] = lambda: None

    @property
    def answer(self) -> Any:
        """What the student has entered, in JSON's types."""
        return self.collect()

    @answer.setter
    def answer(self, answer: Any) -> None:
        self.fill(answer)

    def collect(self) -> Any:
        return None

    def fill(self, answer: Any) -> None:
        """Show an answer that `read` accepts."""

    def read(self, answer: Any) -> object:
        """Raise `Unreadable` if the answer could not be marked."""
        return answer

    def mark(self, marks: Sequence[str]) -> None:
        """Show which parts are right; with no marks, clear them."""

    def lock(self) -> None:
        """Take no more input."""

    def overlay(self, key: Any) -> None:
        """Show the truth among the inputs, or with None hide it."""

    def worked(self, key: Any) -> str:
        """The key in Markdown, laid out as the form is."""
        return ""

    def on_paper(self) -> str:
        """The empty form in Markdown."""
        return ""

    def picture(self) -> bytes:
        return b""

    def text_box(self, label: str, **traits: Any) -> Text:
        """A box that reports edits and the Enter key, and loses its mark when edited."""
        box = Text(description=plain_label(label), **traits)
        box.observe(self._edited, "value")
        box.on_msg(lambda _, content, __: content.get("event") == "submit" and self.on_enter())
        return box

    def _edited(self, change: Any) -> None:
        show_mark(change.owner, "")
        self.on_edit()


def show_mark(box: Widget, mark: str) -> None:
    for name in ("right", "wrong"):
        set_class(box, f"nl-{name}", mark == name)


def as_text(value: Any) -> str:
    return "" if is_blank(value) else str(value)
