"""Forms with one line to type: a number, or an equation with its preview."""

from collections.abc import Mapping
from typing import Any

from ipywidgets import HTML, HBox, HTMLMath

from ...charts.markup import show
from ..judging.parser import parse, read_number
from ..judging.verdict import Unreadable
from ..judging.writing import typeset
from ..prose import prose
from .form import Form, as_text


class _Line(Form):
    box: Any

    def collect(self) -> str:
        return self.box.value

    def fill(self, answer: Any) -> None:
        self.box.value = as_text(answer)

    def lock(self) -> None:
        self.box.disabled = True


class NumberForm(_Line):
    def __init__(self, unit: str = "") -> None:
        self.box = self.text_box("Answer", placeholder="a number")
        super().__init__([HBox([self.box, HTML(show(unit))], _dom_classes=["nl-row", "nl-tight"])])

    def read(self, answer: Any) -> object:
        return read_number(answer)


class EquationForm(_Line):
    def __init__(self, variables: Mapping[str, str], left: str, has_coefficients: bool) -> None:
        self.variables, self.left = variables, left
        self.box, self.preview = self.text_box("Equation"), HTMLMath(_dom_classes=["nl-preview"])
        self.box.add_class("nl-long")
        self.box.observe(self._preview, "value")
        x = next(iter(variables.values()), "7")
        coefficients = "`b0`, `b1` for coefficients, " * has_coefficients
        advice = f"Type {coefficients}`{x}^2` for a power, `({x} - 5)_+` for a positive part, `I({x} >= 5)` for a step."
        super().__init__([self.box, self.preview, HTML(prose(advice, "hint"))])
        self._preview()

    def read(self, answer: Any) -> object:
        return parse(answer, self.variables)

    def on_paper(self) -> str:
        return rf"${self.left} = \ldots$"

    def _preview(self, _: Any = None) -> None:
        try:
            tree = parse(self.box.value, self.variables) if self.box.value.strip() else None
        except Unreadable as error:
            self.preview.value = prose(str(error), "hint")
            return
        self.preview.value = prose(f"${self.left} =$ " + (typeset(tree) if tree else r"$\ldots$"))
