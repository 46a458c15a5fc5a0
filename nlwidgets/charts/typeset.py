"""Markdown with LaTeX mathematics as HTML. Mathematics becomes MathML, which needs no script, stylesheet or network."""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import mistune

from .markup import Markup
from .mathml import mathml

_PIECES = re.compile(
    r"(?P<verbatim>(?P<ticks>`+|~~~+)(?!`).*?(?P=ticks)|\]\([^()\s]*\)|\\[\\$`])"
    r"|\$\$(?P<display>.+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.*?\\end\{(?P=name)\})"
    # As in Pandoc, a dollar sign before a digit closes nothing, so "$5 or $10" is text.
    r"|\$(?P<inline>(?:\\.|[^$`\\\n]|\n(?!\n))+?)\$(?!\d)",
    re.DOTALL,
)
_BRACED = r"\{(?:[^{}]|" * 4 + r"\{[^{}]*\}" + r")*\}" * 4
_DEFINITION = re.compile(rf"\\(?:newcommand|DeclareMathOperator|def)\s*\{{?\\[a-zA-Z]+\}}?(?:\[\d\])?{_BRACED}")
_HELD = re.compile("\ue000(\\d+)\ue001")


def macros_in(text: str) -> str:
    """The LaTeX commands that the text's formulas define."""
    formulas = (piece[0] for piece in _PIECES.finditer(text) if not piece["verbatim"])
    return "".join(definition for formula in formulas for definition in _DEFINITION.findall(formula))


def markdown(
    text: str, *, allow_html: bool = False, code_block: Callable[[str, str], str] | None = None, macros: str = ""
) -> Markup:
    """`$…$`, `$$…$$` and `\\begin{…}` are typeset. HTML in the text stays text, unless it is allowed.

    `code_block` turns code and the name of its language into HTML. `macros` come from `macros_in`.
    """
    formulas: list[re.Match[str]] = []

    def hold(piece: re.Match[str]) -> str:
        """Markdown would take a formula's *, _ and | for its own, so it sees only a number."""
        if piece["verbatim"]:
            return piece[0]
        formulas.append(piece)
        return f"\ue000{len(formulas) - 1}\ue001"

    def as_typed(held: re.Match[str]) -> str:
        return html.escape(formulas[int(held[1])][0])

    def restore(found: re.Match[str]) -> str:
        if not found[1]:
            return _HELD.sub(as_typed, found[0])
        formula = formulas[int(found[1])]
        latex = formula["inline"] or formula["display"] or formula["environment"]
        return mathml(macros + latex, display=not formula["inline"])

    page = _parser(allow_html, code_block)(_PIECES.sub(hold, text.replace("\ue000", "")))
    return Markup(re.sub(f"{_HELD.pattern}|<code>.*?</code>|<[a-zA-Z][^<>]*>", restore, page, flags=re.DOTALL))


@lru_cache
def _parser(allow_html: bool, code_block: Callable[[str, str], str] | None) -> Any:
    class Renderer(mistune.HTMLRenderer):
        def block_code(self, code: str, info: str | None = None) -> str:
            return code_block(code, info.split()[0]) if code_block and info else super().block_code(code)

    renderer = Renderer(escape=not allow_html, allow_harmful_protocols=allow_html or None)
    return mistune.create_markdown(renderer=renderer, plugins=["table", "strikethrough"])
