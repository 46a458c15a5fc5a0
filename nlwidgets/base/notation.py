"""Three ways to write the same mathematics: plain text, HTML and LaTeX. Users' names stay text in each."""

import html
import math
import re
from collections.abc import Sequence
from typing import ClassVar, Self

_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Notation:
    """Plain text, and the base of the others."""

    less, at_most, at_least, minus, times = "<", "≤", "≥", "-", "·"

    def name(self, text: object) -> str:
        return str(text)

    def number(self, value: float, digits: int = 10) -> str:
        sign = self.minus if value < 0 else ""
        if not math.isfinite(value):
            return "?" if math.isnan(value) else f"{sign}∞"
        mantissa, _, exponent = f"{abs(value):.{digits}g}".partition("e")
        return sign + (self.scientific(mantissa, int(exponent)) if exponent else mantissa)

    def scientific(self, mantissa: str, exponent: int) -> str:
        return f"{mantissa}e{exponent}"

    def power(self, base: str, exponent: int) -> str:
        return base if exponent == 1 else base + str(exponent).translate(_SUPERSCRIPT)

    def positive_part(self, inside: str, exponent: int) -> str:
        return self.power(f"({inside})₊", exponent)

    def hat(self, name: str) -> str:
        return f"predicted {name}"

    def lines(self, left: str, terms: list[str], where: Sequence[str] = ()) -> str:
        return f"{left} = {' '.join(terms)}" + (f", where {', and '.join(where)}" if where else "")


class Html(Notation):
    less, minus = "&lt;", "−"

    def name(self, text: object) -> str:
        return html.escape(str(text))

    def scientific(self, mantissa: str, exponent: int) -> str:
        return f"{mantissa}×10<sup>{self.number(exponent)}</sup>"

    def power(self, base: str, exponent: int) -> str:
        return base if exponent == 1 else f"{base}<sup>{exponent}</sup>"

    def positive_part(self, inside: str, exponent: int) -> str:
        return self.power(f"({inside})<sub>+</sub>", exponent)

    def lines(self, left: str, terms: list[str], where: Sequence[str] = ()) -> str:
        return super().lines(left, [f"<nobr>{term}</nobr>" for term in terms], where)


class Latex(Notation):
    less, at_most, at_least, times = "<", r"\le", r"\ge", r"\,"
    _ESCAPES: ClassVar[dict[str, str]] = {
        **{character: "\\" + character for character in "#$%&_{} "},
        **{character: f"{{{character}}}" for character in "<>[]"},
        **{character: rf"\text{{{character}}}" for character in "-'`\""},
        "\\": r"{\backslash}",
        "^": r"{\wedge}",
        "~": r"{\sim}",
    }

    def name(self, text: object) -> str:
        characters = re.sub(r"\s", " ", str(text))
        return rf"\mathrm{{{''.join(self._ESCAPES.get(character, character) for character in characters)}}}"

    def scientific(self, mantissa: str, exponent: int) -> str:
        return rf"{mantissa}{{\times}}10^{{{exponent}}}"

    def power(self, base: str, exponent: int) -> str:
        return base if exponent == 1 else f"{base}^{{{exponent}}}"

    def positive_part(self, inside: str, exponent: int) -> str:
        return self.power(f"({inside})_+", exponent)

    def hat(self, name: str) -> str:
        return rf"\widehat{{{name}}}"

    def lines(self, left: str, terms: list[str], where: Sequence[str] = ()) -> str:
        rows = [" ".join(terms[start : start + 3]) for start in range(0, len(terms), 3)]
        rows += [rf"\text{{where }} {definition}" for definition in where]
        return rf"\begin{{aligned}} {left} ={{}}& " + r" \\ & {}".join(rows) + r" \end{aligned}"


TEXT, HTML, LATEX = Notation(), Html(), Latex()


def as_plain_html(sentences: Sequence[str], table: str) -> str:
    """Sentences above a table, marked so that a notebook does not typeset users' dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{"<br>".join(map(html.escape, sentences))}</p>{table}</div>'


class Text(str):
    """Lines of text that a notebook shows as they are, without quotes."""

    def __repr__(self) -> str:
        return str(self)


class Equation(Text):
    """An equation as plain text, which a notebook typesets. `latex` and `html` hold its other forms."""

    latex: str
    html: str

    @classmethod
    def of(cls, text: str, html: str, latex: str) -> Self:
        equation = cls(text)
        equation.html, equation.latex = html, latex
        return equation

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"
