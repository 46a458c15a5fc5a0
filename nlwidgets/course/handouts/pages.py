"""A run notebook as one self-contained page, which needs no script or network."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from ...charts.style import READOUT_TYPE, css
from ...charts.typeset import macros_in, markdown
from ..templating import render
from .linked_files import LinkedFiles

GENERATOR = '<meta name="generator" content="nlwidgets export">'
_WARNING = re.compile(r"(?m)^.*?FitWarning: (.*)(\n  .*)?")
_ASKING = re.compile(r"(?m)^(display\()?nl\.exercises\.ask\(.*\)$")
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")


def code_block(code: str, language: str) -> Markup:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    return Markup(highlight(code, lexer, HtmlFormatter()))


def _typeset(text: str, macros: str, allow_html: bool = False) -> Markup:
    return Markup(markdown(text, allow_html=allow_html, code_block=code_block, macros=macros))


def _output(output: Any, macros: str) -> Markup:
    data = output.get("data", {})
    if output.output_type == "error":
        return Markup('<p class="nl-error">{}</p>').format(output.evalue)
    if output.output_type == "stream":
        return Markup("<pre>{}</pre>").format(_WARNING.sub(r"Note: \1", output.text))
    if "text/markdown" in data:
        return Markup('<div class="question">{}</div>').format(_typeset(data["text/markdown"], macros))
    if kind := next((kind for kind in _PICTURES if kind in data), None):
        return Markup('<img alt="{}" src="data:{};base64,{}"><div class="nl nl-readout">{}</div>').format(
            data.get("text/plain", ""), kind, data[kind], Markup(data.get(READOUT_TYPE, ""))
        )
    if "text/latex" in data:
        return Markup('<div class="wide">{}</div>').format(_typeset(data["text/latex"], macros))
    if markup := data.get("text/html") or data.get("image/svg+xml"):
        return Markup('<div class="wide">{}</div>').format(Markup(markup))
    if "application/vnd.jupyter.widget-view+json" in data:
        return Markup('<p class="nl-hint">Open the lesson in Jupyter to use this control.</p>')
    return Markup("<pre>{}</pre>").format(data.get("text/plain", ""))


def _with_anchors(markup: str) -> str:
    """Name each heading as Jupyter does, so that a link to a section works."""

    def anchored(heading: re.Match[str]) -> str:
        name = Markup(heading[2]).striptags().replace(" ", "-")
        return Markup('<h{} id="{}">{}').format(heading[1], name, Markup(heading[2]))

    return re.sub(r"<h([1-6])>(.*?)(?=</h\1>)", anchored, markup)


def _is_worth_reading(cell: Any) -> bool:
    """Not an empty or folded cell, nor one that only calls up the questions printed under it."""
    says_more = _ASKING.sub("", cell.source).strip()
    return bool(says_more) and not cell.metadata.get("jupyter", {}).get("source_hidden")


def _parts(notebook: Any, files: LinkedFiles) -> Iterator[Markup]:
    macros = macros_in(_text_of(notebook))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            text = _with_anchors(_typeset(cell.source, macros, allow_html=True))
            yield files.embedded(text, cell.get("attachments", {}))
        elif _is_worth_reading(cell):
            yield code_block(cell.source, "python" if cell.cell_type == "code" else "text")
        for output in cell.get("outputs", []):
            yield files.embedded(_output(output, macros), {})


def _text_of(notebook: Any) -> str:
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def title_of(notebook: Any, otherwise: str) -> str:
    heading = re.search(r"(?m)^# +(.+)", _text_of(notebook))
    return heading[1] if heading else otherwise


def _page(template: str, **values: object) -> bytes:
    style = Markup(css() + HtmlFormatter().get_style_defs(".highlight"))
    return render(f"handouts/{template}", style=style, **values)


def lesson_page(notebook: Any, files: LinkedFiles, name: str, contents: Mapping[str, str]) -> bytes:
    """`contents` maps each page's file name to its title, in order."""
    names = list(contents)
    place = names.index(name)
    neighbours = {"before": names[:place][-1:], "after": names[place + 1 :][:1]}
    return _page("lesson.html", title=contents[name], parts=_parts(notebook, files), contents=contents, **neighbours)


def index_page(contents: Mapping[str, str], solutions: bool) -> bytes:
    return _page("index.html", title="Lessons, with solutions" if solutions else "Lessons", contents=contents)
