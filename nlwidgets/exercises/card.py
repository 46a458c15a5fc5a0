"""The frame shared by questions and the progress panel."""

from collections.abc import Callable, Sequence
from typing import Any

from ipywidgets import HTML, Button, VBox, Widget

from ..base.errors import InputError
from ..charts.lifetime import Owner
from ..charts.markup import paragraph
from ..charts.style import stylesheet
from .answers.store import Store
from .prose import question_css


class Card(Owner, VBox):
    """Shows what is wrong with the answers file, and any exception in a callback."""

    error = ""

    def __init__(self, store: Store, rows: Sequence[Widget], kind: str) -> None:
        self.store, self.alerts = store, HTML()
        style = stylesheet()
        style.value += question_css()
        super().__init__([style, *rows, self.alerts], _dom_classes=["nl", "nl-card", kind])
        store.watchers.add(self)

    def answers_changed(self, question: str | None) -> None:
        raise NotImplementedError

    def guarded(self, action: Callable[[], object]) -> Callable[..., None]:
        """A callback that runs `action`. Unguarded, an exception would show a student nothing at all."""

        def callback(*_: Any) -> None:
            self.error = ""
            try:
                action()
            except Exception as error:
                self.error = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            self.show_alerts()

        return callback

    def button(self, label: str, action: Callable[[], object], tooltip: str = "") -> Button:
        button = Button(description=label, tooltip=tooltip or label)
        button.on_click(self.guarded(action))
        return button

    def show_alerts(self) -> None:
        notices = [paragraph(notice, "note") for notice in self.store.notices]
        self.alerts.value = "".join([*notices, paragraph(self.error, "error") if self.error else ""])

    def close(self) -> None:
        if store := vars(self).get("store"):
            store.watchers.discard(self)
        super().close()
