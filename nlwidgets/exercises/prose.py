"""An author's Markdown with $maths$ as HTML, for a widget that typesets."""

import html
import re
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import mistune

from ..charts.markup import Markup

_markdown = mistune.create_markdown(escape=True, plugins=["table"])
_PIECES = re.compile(r"(`[^`]*`)|\$\$(.+?)\$\$|(?<!\\)\$((?:\\.|[^$\\])+?)\$|\\?\$", re.DOTALL)


def prose(text: str, kind: str = "text") -> Markup:
    """`kind` is as for `paragraph`. HTML in the text stays text."""
    held: list[str] = []

    def hold(match: re.Match[str]) -> str:
        code, display, inline = match.groups()
        if code:
            return code
        if display or inline:
            held.append(html.escape(rf"\[{display}\]" if display else rf"\({inline}\)"))
        else:
            held.append("<span>$</span>")  # Alone in an element, a dollar sign opens no mathematics.
        return f"\ue000{len(held) - 1}\ue001"

    guarded = _PIECES.sub(hold, dedented(text).replace("\ue000", ""))
    body = re.sub("\ue000(\\d+)\ue001", lambda match: held[int(match[1])], str(_markdown(guarded)))
    return Markup(f'<div class="nl-prose nl-{kind}">{body}</div>') if text.strip() else Markup("")


def dedented(text: str) -> str:
    """Without the indentation of a triple-quoted string."""
    first, _, rest = text.partition("\n")
    return f"{first.strip()}\n{textwrap.dedent(rest)}".strip()


def markdown_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["--:"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "∣") for cell in line) + " |" for line in lines)


@cache
def question_css() -> str:
    return f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
