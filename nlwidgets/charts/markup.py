"""Small pieces of HTML for a widget's readout. Every value is escaped unless it is already `Markup`."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from numbers import Integral, Real

from ..base.notation import HTML

_TAG = re.compile("<[^>]*>")


class Markup(str):
    """Text that is HTML already."""


def show(value: object, digits: int = 5) -> Markup:
    """Any value as HTML: a number to significant digits, text escaped."""
    if isinstance(value, Markup):
        return value
    if isinstance(value, bool) or not isinstance(value, Real):
        return Markup(html.escape(str(value)))
    number = float(value)
    if number != number:
        return Markup("–")
    is_long_whole = 10**digits <= abs(number) < 1e9
    return Markup(
        HTML.number(
            round(number) if is_long_whole else number, 12 if is_long_whole or isinstance(value, Integral) else digits
        )
    )


def paragraph(content: object, kind: str = "") -> Markup:
    """`kind` is "note", "error", "bug", "good", "hint" or "equation"."""
    role = ' role="alert"' if kind in ("error", "bug") else ""
    return Markup(f'<p class="nl-{kind or "text"}"{role}>{show(content)}</p>')


def facts(values: Mapping[str, object], digits: int = 4) -> Markup:
    """A line of labelled values."""
    items = "".join(f"<span>{show(label)} <b>{show(value, digits)}</b></span>" for label, value in values.items())
    return Markup(f'<p class="nl-facts">{items}</p>')


def table(
    header: Sequence[object],
    rows: Iterable[Sequence[object]],
    caption: str = "",
    lit: int | None = None,
    digits: int = 5,
) -> Markup:
    """A table whose first column names the rows. The row numbered `lit` stands out."""

    def cell(value: object) -> str:
        return (
            '<td class="nl-zero">0</td>'
            if isinstance(value, float) and value == 0
            else f"<td>{show(value, digits)}</td>"
        )

    names = [f"<th>{show(name)}</th>" for name in header]
    cells = [[f"<th>{show(name, digits)}</th>", *map(cell, values)] for name, *values in rows]
    head = "".join(names)
    body = "".join(
        f"""<tr{' class="nl-lit"' if number == lit else ""}>{"".join(row)}</tr>""" for number, row in enumerate(cells)
    )
    title = f"<caption>{show(caption)}</caption>" if caption else ""
    content = f"{title}<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    width = f"--nl-width: {_width(names, cells):.1f}"
    return Markup(f'<div class="nl-scroll"><table class="nl-table" style="{width}">{content}</table></div>')


def _width(names: list[str], rows: list[list[str]]) -> float:
    """At most about this many em, by which the stylesheet shrinks a table that would be cut. Headings wrap."""

    def text(cell: str) -> str:
        return html.unescape(_TAG.sub("", cell))

    words = [max(text(name).split(), key=len, default="") for name in names]
    columns = zip_longest(words, *(map(text, row) for row in rows), fillvalue="")
    return sum(0.62 * max(map(len, column)) + 0.8 for column in columns)
