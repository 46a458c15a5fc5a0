"""Small pieces of HTML for a widget's readout. Every value is escaped unless it is already `Markup`."""

import html
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real

from ..base.notation import HTML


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
    """`kind` is "note", "error", "good", "hint" or "equation"."""
    role = ' role="alert"' if kind == "error" else ""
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

    head = "".join(f"<th>{show(name)}</th>" for name in header)
    body = "".join(
        f"""<tr{' class="nl-lit"' * (number == lit)}><th>{show(name, digits)}</th>{"".join(map(cell, values))}</tr>"""
        for number, (name, *values) in enumerate(rows)
    )
    title = f"<caption>{show(caption)}</caption>" if caption else ""
    content = f"{title}<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return Markup(f'<div class="nl-scroll"><table class="nl-table">{content}</table></div>')
