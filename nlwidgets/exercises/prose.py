"""An author's Markdown with $maths$, as a card shows it."""

import textwrap
from collections.abc import Iterable, Sequence

from ..charts.markup import Markup
from ..charts.typeset import markdown


def prose(text: str, kind: str = "text") -> Markup:
    """`kind` is as for `paragraph`. HTML in the text stays text."""
    return Markup(f'<div class="nl-prose nl-{kind}">{markdown(dedented(text))}</div>' if text.strip() else "")


def dedented(text: str) -> str:
    """Without the indentation of a triple-quoted string."""
    first, _, rest = text.partition("\n")
    return f"{first.strip()}\n{textwrap.dedent(rest)}".strip()


def verbatim(text: object) -> str:
    """A student's text as one line of code in Markdown, where nothing in it takes effect."""
    line = " ".join(str(text).replace("`", "'").split())
    return f"`{line}`" if line else ""


def markdown_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["--:"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "∣") for cell in line) + " |" for line in lines)
