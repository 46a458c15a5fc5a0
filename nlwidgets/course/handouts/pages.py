"""A run notebook as one self-contained page. Mathematics becomes MathML, so no script or network is needed."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import mistune
from latex2mathml.converter import convert
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from ...charts.style import READOUT_TYPE, css

GENERATOR = '<meta name="generator" content="nlwidgets export">'
_MATHS = r"\$\$(?P<display>[\s\S]+?)\$\$|\$(?P<inline>(?:\\.|[^$\\])+?)\$"
_ELEMENTS = "ath|[inos]|row|frac|sqrt|root|text|space|style|su[bp]|subsup|under|over|underover|table|t[rd]|padded"
_MATHML_TAG = re.compile(rf"(</?m(?:{_ELEMENTS}|phantom|enclose)\b[^<>]*>)")
_WARNING = re.compile(r"(?m)^.*?FitWarning: (.*)(\n  .*)?")


def mathml(latex: str, display: bool = False) -> str:
    try:
        markup = convert(latex.replace("{aligned}", "{align*}"), display="block" if display else "inline")
    except Exception:  # The converter has a class of error for each kind of LaTeX that it does not know.
        return f"<code>{escape(latex)}</code>"
    # The converter keeps the backslash of \% inside \text{}, and takes ± for a letter, with no space around it.
    markup = re.sub(r"<mtext>.*?</mtext>", lambda text: re.sub(r"\\([%$#&_{}])", r"\1", text[0]), markup)
    markup = markup.replace("<mi>&#x000B1;</mi>", "<mo>&#x000B1;</mo>")
    # The converter passes < through inside \text{}, where it could open a tag.
    parts = _MATHML_TAG.split(markup)
    return "".join(part if place % 2 else part.replace("<", "&lt;") for place, part in enumerate(parts))


def code_block(code: str, language: str) -> str:
    try:
        return str(highlight(code, get_lexer_by_name(language), HtmlFormatter()))
    except ClassNotFound:
        return f'<div class="highlight"><pre>{escape(code)}</pre></div>'


class _Renderer(mistune.HTMLRenderer):
    def __init__(self, folder: Path, attachments: Mapping[str, Any], is_authors: bool) -> None:
        super().__init__(escape=not is_authors)
        self.folder, self.attachments = folder, attachments

    def block_code(self, code: str, info: str | None = None) -> str:
        return code_block(code, (info or "text").split()[0])

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, url if "//" in url else re.sub(r"\.ipynb(#|$)", r".html\1", url), title)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        name, kind = unquote(url), mimetypes.guess_type(url)[0] or ""
        if bundle := self.attachments.get(name.removeprefix("attachment:")):
            url = "data:{};base64,{}".format(*next(iter(bundle.items())))
        elif kind.startswith("image/") and ":" not in url and (self.folder / name).is_file():
            url = f"data:{kind};base64,{base64.b64encode((self.folder / name).read_bytes()).decode()}"
        return super().image(text, url, title)

    def maths(self, text: str, display: bool) -> str:
        return mathml(text, display)


def _parse_maths(_: Any, match: re.Match[str], state: Any) -> int:
    is_display = bool(match["display"])
    state.append_token({"type": "maths", "raw": match["display"] or match["inline"], "attrs": {"display": is_display}})
    return match.end()


def _markdown(text: str, folder: Path, attachments: Mapping[str, Any] | None = None) -> str:
    """With `attachments` it is an author's cell, which may hold HTML; otherwise an output, which may not."""
    renderer = _Renderer(folder, attachments or {}, is_authors=attachments is not None)
    parser = mistune.create_markdown(renderer=renderer, plugins=["table"])
    parser.inline.register("maths", _MATHS, _parse_maths, before="link")
    # On one line, a formula's rows cannot be taken for lists or headings.
    return str(parser(re.sub(r"(?m)^\$\$[^$`]+\$\$", lambda match: match[0].replace("\n", " "), text)))


def _output(output: Any, folder: Path) -> str:
    data = output.get("data", {})
    if output.output_type == "error":
        return f'<p class="nl-error">{escape(output.evalue)}</p>'
    if output.output_type == "stream":
        text = _WARNING.sub(r"Note: \1", output.text)
        return f"<pre>{escape(text)}</pre>"
    if "text/markdown" in data:
        return f'<div class="question">{_markdown(data["text/markdown"], folder)}</div>'
    if "image/png" in data:
        picture = f'<img alt="{escape(data.get("text/plain", ""))}" src="data:image/png;base64,{data["image/png"]}">'
        return f'{picture}<div class="nl nl-readout">{data.get(READOUT_TYPE, "")}</div>'
    if "text/latex" in data:
        return mathml(data["text/latex"].strip().strip("$"), display=True)
    if markup := data.get("text/html") or data.get("image/svg+xml"):
        return f'<div class="wide">{markup}</div>'
    if "application/vnd.jupyter.widget-view+json" in data:
        return '<p class="nl-hint">Open the lesson in Jupyter to use this control.</p>'
    return f"<pre>{escape(data.get('text/plain', ''))}</pre>"


def _cell(cell: Any, folder: Path) -> str:
    if cell.cell_type == "markdown":
        return _markdown(cell.source, folder, cell.get("attachments", {}))
    is_shown = cell.source.strip() and not cell.metadata.get("jupyter", {}).get("source_hidden")
    source = code_block(cell.source, "python") if is_shown else ""
    return source + "".join(_output(output, folder) for output in cell.get("outputs", []))


def title_of(notebook: Any, otherwise: str) -> str:
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"(?m)^# +(.+)", text)
    return heading[1] if heading else otherwise


def _link(name: str, text: str) -> str:
    return f'<a href="{quote(name)}">{escape(text)}</a>'


def _page(title: str, body: str) -> str:
    own = Path(__file__).with_name("pages.css").read_text(encoding="utf-8")
    style = css() + HtmlFormatter().get_style_defs(".highlight") + own
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">{GENERATOR}'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{style}</style></head>\n<body>\n{body}\n</body></html>\n"
    )


def lesson_page(notebook: Any, folder: Path, name: str, contents: Mapping[str, str]) -> str:
    """`contents` maps each page's file name to its title, in order."""
    names = list(contents)
    place = names.index(name)
    links = [_link(other, f"← {contents[other]}") for other in names[:place][-1:]]
    links += [
        _link("index.html", "Contents"),
        *(_link(other, f"{contents[other]} →") for other in names[place + 1 :][:1]),
    ]
    navigation = f"<nav>{''.join(links)}</nav>"
    return _page(contents[name], "\n".join([navigation, *(_cell(cell, folder) for cell in notebook.cells), navigation]))


def index_page(contents: Mapping[str, str], solutions: bool) -> str:
    title = "Lessons, with solutions" if solutions else "Lessons"
    items = "".join(f"<li>{_link(name, text)}</li>" for name, text in contents.items())
    return _page(title, f"<h1>{title}</h1><ul>{items}</ul>")
