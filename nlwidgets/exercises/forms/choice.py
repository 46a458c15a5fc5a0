"""Options to choose from. Each is a button under its text, since radio buttons cannot typeset."""

from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase
from typing import Any

from ipywidgets import Button, HBox, HTMLMath

from ...charts.style import set_class
from ..judging.verdict import Unreadable
from ..prose import prose
from .form import Form


class ChoiceForm(Form):
    def __init__(self, options: Sequence[str]) -> None:
        self.chosen = ""
        self.buttons = {
            option: Button(description=letter, tooltip=option)
            for letter, option in zip(ascii_uppercase, options, strict=False)
        }
        for option, button in self.buttons.items():
            button.on_click(partial(self._choose, option))
        rows = [HBox([b, HTMLMath(prose(option))], _dom_classes=["nl-option"]) for option, b in self.buttons.items()]
        super().__init__(rows)

    def collect(self) -> str:
        return self.chosen

    def fill(self, answer: Any) -> None:
        self.chosen = str(answer)
        for option, row in zip(self.buttons, self.children, strict=True):
            set_class(row, "nl-chosen", option == self.chosen)

    def read(self, answer: Any) -> object:
        if str(answer) not in self.buttons:
            raise Unreadable("Choose one of the options.")
        return answer

    def lock(self) -> None:
        for button in self.buttons.values():
            button.disabled = True

    def on_paper(self) -> str:
        return "\n".join(f"- **{button.description}.** {option}" for option, button in self.buttons.items())

    def _choose(self, option: str, _: Button) -> None:
        self.fill(option)
        self.on_edit()
