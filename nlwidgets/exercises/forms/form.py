"""What a question asks of its inputs."""

from collections.abc import Callable, Sequence
from typing import Any

from ipywidgets import Widget

from ...charts.markup import show
from ..judging.verdict import is_blank

Entries = list[Any]
"""What each input holds, in the order of the page: a box's text, a dragged height, or whether an option is chosen."""


class Form:
    """As it stands, a form with no inputs, for an answer made in code."""

    empty: Sequence[Any] = ()
    widget: Widget | None = None
    """What goes in the part named chart."""
    on_drag: Callable[[int, float], None]
    """Set by the question, for a form whose chart changes an entry."""

    def html(self) -> str:
        return ""

    def answer_of(self, entries: Entries) -> Any:
        """The answer in JSON's types, as it is judged and saved."""
        return None

    def entries_of(self, answer: Any) -> Entries:
        """The inputs as they show an answer that is an attempt."""
        return []

    def read(self, answer: Any) -> object:
        """Raise `Unreadable` if the answer could not be marked."""
        return answer

    def faults(self, answer: Any) -> tuple[str, ...]:
        """For an answer that `read` accepts, "unreadable" or "" for each entry; nothing if all can be read."""
        return ()

    def preview(self, entries: Entries) -> str:
        """Show how the entries are understood, in the chart or as HTML."""
        return ""

    def overlay(self, key: Any) -> None:
        """Show the truth among the inputs, or with None hide it."""

    def worked(self, key: Any) -> str:
        """The key in Markdown, laid out as the form is."""
        return ""

    def on_paper(self, entries: Entries) -> str:
        """The form in Markdown."""
        return ""

    def picture(self) -> bytes:
        return b""


def text_box(name: str, placeholder: str = "") -> str:
    """`name` is what a screen reader calls it. Its mark appears beside it."""
    plain = 'autocomplete="off" autocapitalize="off" spellcheck="false"'
    labels = f'aria-label="{show(name)}" placeholder="{show(placeholder)}"'
    return f'<span class="nl-box"><input type="text" class="nl-entry" {labels} {plain}></span>'


def as_text(value: Any) -> str:
    return "" if is_blank(value) else str(value)
