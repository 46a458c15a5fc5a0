"""Forms with one box to type in: a number, an equation with its preview, or a few sentences."""

from collections.abc import Mapping
from typing import Any

from ...charts.markup import show
from ..frames import region
from ..judging.number import read_quantity
from ..judging.parser import parse
from ..judging.verdict import Unreadable
from ..judging.writing import typeset
from ..prose import prose, verbatim
from .form import Entries, Form, as_text, text_box

MOST_CHARACTERS = 5000


class _OneBox(Form):
    empty = ("",)

    def answer_of(self, entries: Entries) -> str:
        return entries[0]

    def entries_of(self, answer: Any) -> Entries:
        return [as_text(answer)]

    def on_paper(self, entries: Entries) -> str:
        return f"Your answer: {typed}" if (typed := verbatim(entries[0])) else ""


class NumberForm(_OneBox):
    def __init__(self, unit: str = "") -> None:
        self.unit = unit

    def html(self) -> str:
        return f'<label class="nl-line">Answer {text_box("Answer", "a number")} {show(self.unit)}</label>'

    def read(self, answer: Any) -> object:
        return read_quantity(answer, self.unit)


class EquationForm(_OneBox):
    def __init__(self, variables: Mapping[str, str], left: str, has_coefficients: bool) -> None:
        self.variables, self.left, self.has_coefficients = variables, left, has_coefficients

    def html(self) -> str:
        coefficients = "`b0`, `b1` for coefficients, " if self.has_coefficients else ""
        if x := next(iter(self.variables.values()), ""):
            ways = f"`{x}^2` for a power, `({x} - 5)_+` for a positive part, `I({x} >= 5)` for a step"
        else:
            ways = "`^` for a power and `*` for a product"
        line = f'<label class="nl-line nl-long">Equation {text_box("Equation")}</label>'
        return line + region("preview") + prose(f"Type {coefficients}{ways}.", "hint")

    def read(self, answer: Any) -> object:
        return parse(answer, self.variables)

    def preview(self, entries: Entries) -> str:
        try:
            right = typeset(parse(entries[0], self.variables)) if entries[0].strip() else r"$\ldots$"
        except Unreadable as error:
            return prose(str(error), "hint")
        return prose(f"${self.left} =$ {right}")

    def on_paper(self, entries: Entries) -> str:
        return f"${self.left} =$ " + (verbatim(entries[0]) or r"$\ldots$")


class WrittenForm(_OneBox):
    def __init__(self, lines: int = 4) -> None:
        self.lines = lines

    def html(self) -> str:
        labels = 'aria-label="Your answer" placeholder="Write your answer in your own words."'
        return f'<div><textarea class="nl-entry" rows="{self.lines}" {labels}></textarea></div>'

    def read(self, answer: Any) -> object:
        if not isinstance(answer, str):
            raise Unreadable("Answer in words.")
        if len(answer) > MOST_CHARACTERS:
            raise Unreadable(f"That has {len(answer):,} characters. Shorten it to {MOST_CHARACTERS:,} to save it.")
        return answer
