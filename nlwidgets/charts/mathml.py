"""One LaTeX formula as MathML Core, the part of MathML that every browser draws."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from .markup import Markup

# Brackets and sums stretch only in a font made for mathematics, and Chromium does not look for one.
# macOS comes with the first of these and Windows with the second. Linux has the others as packages.
_FONTS = "'STIX Two Math','Cambria Math','Latin Modern Math','Noto Sans Math','DejaVu Math TeX Gyre',math"
_STYLE = f"font-family:{_FONTS};font-size:1.1em"
_BLOCK_STYLE = f"{_STYLE};margin:0.6em 0;padding:0.2em 0;overflow:auto hidden"

_MATRIX_FENCES = {"p": ("(", ")"), "b": ("[", "]"), "B": (r"\{", r"\}"), "v": ("|", "|"), "V": (r"\|", r"\|")}
# LaTeX that the converter does not know or draws wrongly, and what to give it instead.
_REWRITES = {
    r"\\(?:begin|end)\{(?:equation|displaymath)\*?\}|\\label\{[^{}]*\}": "",
    r"\\begin\{(?:alignat\*?|alignedat)\}\{\d+\}": r"\\begin{align*}",
    r"\\(begin|end)\{(?:aligned|alignedat|alignat|flalign|split|align)\*?\}": r"\\\1{align*}",
    r"\\begin\{eqnarray\*?\}": r"\\displaystyle\\begin{array}{rcl}",
    r"\\begin\{(?:gather|gathered|multline)\*?\}": r"\\displaystyle\\begin{array}{c}",
    r"\\end\{(?:gather|gathered|multline|eqnarray)\*?\}": r"\\end{array}",
    r"\\(?:nonumber|notag)\b": "",
    r"\\tag\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
}
_FOREIGN_ATTRIBUTES = ("href", "style", "class", "id", "xmlns")
_CLOSERS = set(")]}|‖⟩⌋⌉!′")
_SCRIPTS = ("msub", "msup", "msubsup")
_THIN = "0.167em"


@lru_cache(maxsize=1024)
def mathml(latex: str, display: bool = False) -> Markup:
    """A formula that cannot be read is shown as it was typed."""
    try:
        math = convert_to_element(_rewritten(latex), display="block" if display else "inline")
    except Exception:  # The converter has a class of error for each kind of LaTeX that it does not know.
        return Markup(f"<code>{html.escape(latex)}</code>")
    elements = list(math.iter())
    for element in elements:
        _mend(element)
    for element in elements:
        if element.tag in _SCRIPTS:
            _mend_scripts(element)
        elif element.tag in ("mrow", "mtd", "mstyle", "msqrt"):
            _space(element)
    math.set("style", _BLOCK_STYLE if display else _STYLE)
    return Markup(tostring(math, encoding="unicode", short_empty_elements=False))


def _rewritten(latex: str) -> str:
    for pattern, replacement in _REWRITES.items():
        latex = re.sub(pattern, replacement, latex)
    for letter, (left, right) in _MATRIX_FENCES.items():
        latex = latex.replace(rf"\begin{{{letter}matrix}}", rf"\left{left}\begin{{matrix}}")
        latex = latex.replace(rf"\end{{{letter}matrix}}", rf"\end{{matrix}}\right{right}")
    return latex


def _mend(element: Element) -> None:
    # The converter writes characters as entities, which would be escaped a second time.
    element.text = text = html.unescape(element.text or "")
    for name in _FOREIGN_ATTRIBUTES:
        element.attrib.pop(name, None)
    if element.tag == "mtext":
        element.text = re.sub(r"\\([%$#&_{}])", r"\1", text)
    elif element.tag == "mi" and text in ("±", "∓"):
        element.tag = "mo"
    elif element.tag == "mo" and text in ("/", "|", "‖") and element.get("stretchy") != "true":
        element.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag == "mrow" and not len(element):  # As in `={}`, where it stands for an operand.
        element.tag = "mi"
    elif element.tag == "mrow" and len(element) == 1 and element[0].tag == "mo":  # As in `1{,}000`.
        element[0].attrib |= {"lspace": "0", "rspace": "0"}
    elif element.get("displaystyle") == "true":
        for table in element.findall("mtable"):
            table.set("displaystyle", "true")
    if "minsize" in element.attrib:  # From \big and its like. Only a prefix or postfix bracket stretches by default.
        element.attrib |= {"stretchy": "true", "symmetric": "true", "lspace": "0", "rspace": "0"}
    # MathML Core leaves these two to CSS.
    if (side := element.get("columnalign")) in ("left", "right") and element.tag == "mtd":
        element.set("style", f"text-align:{side};text-align:-webkit-{side};padding-{side}:0")
    if "bold" in element.get("mathvariant", ""):
        element.set("style", "font-weight:bold")
    # Browsers swap in italic Greek letters that only a font for mathematics has. Slanted ones never show as boxes.
    if element.tag == "mi" and re.fullmatch("[α-ωϑϕϵ]", text) and element.get("mathvariant") != "normal":
        element.attrib |= {"mathvariant": "normal", "style": f"font-style:italic;{element.get('style', '')}"}


def _mend_scripts(element: Element) -> None:
    if len(element) and "minsize" in element[0].attrib:
        # Chromium draws a large bracket small and sunk if it carries a script itself, so a row carries it.
        row = Element("mrow")
        row.extend([element[0], Element("mi")])
        element[0] = row
    elif element.tag == "msup" and len(element) == 2 and element[1].text in ("′", "″", "‴"):
        element.tag = "mrow"  # A prime is raised already.


def _base(element: Element) -> Element:
    """What a power or subscript is attached to."""
    return _base(element[0]) if element.tag in _SCRIPTS and len(element) else element


def _is_function_name(element: Element) -> bool:
    text = element.text or ""
    return element.tag in ("mi", "mo") and len(text) > 1 and text.isalpha()


def _space(row: Element) -> None:
    """Space a row as TeX does: none after a sign that is no subtraction, and a little around `log` and its like."""
    bases = [_base(child) for child in row]
    for before, element, after in zip([None, *bases], bases, [*bases[1:], None], strict=False):
        follows_operator = before is not None and before.tag == "mo" and before.text not in _CLOSERS
        if element.text in ("−", "+", "±") and follows_operator:
            element.set("form", "prefix")
        elif _is_function_name(element):
            element.tag = "mo"
            element.set("lspace", "0" if before is None or follows_operator else _THIN)
            element.set("rspace", "0" if after is None or after.tag == "mo" else _THIN)
