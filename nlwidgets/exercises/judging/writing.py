"""Write an expression as LaTeX, or as text that the parser reads back."""

from ...base.notation import LATEX, TEXT, Notation
from .expression import Node
from .numerals import plain

_LATEX_NAMES = {"log10": r"\log_{10}", "log2": r"\log_{2}"}


def write(node: Node, style: Notation = TEXT) -> str:
    is_latex = style is LATEX
    match node.kind:
        case "number":
            mantissa, _, exponent = plain(node.value).partition("e")
            return style.scientific(mantissa, int(exponent)) if exponent else mantissa
        case "variable":
            return node.value if len(node.value) == 1 and node.value.isalpha() else style.name(node.value)
        case "coefficient":
            return rf"\beta_{{{node.value[1:]}}}" if is_latex else node.value
        case "pi":
            return r"\pi " if is_latex else "π"
        case "sum":
            return " ".join([write(node.parts[0], style), *(_signed(term, style) for term in node.parts[1:])])
        case "minus":
            return "-" + _bracketed(node.parts[0], style, "sum", "minus")
        case "product":
            return _product(node, style)
        case "power":
            return _power(node, style)
    parts = [write(part, style) for part in node.parts]
    match node.kind:
        case "divide":
            return rf"\dfrac{{{parts[0]}}}{{{parts[1]}}}" if is_latex else f"({parts[0]})/({parts[1]})"
        case "pos":
            return style.positive_part(parts[0], 1)
        case "test":
            signs = [sign.replace("<=", style.at_most).replace(">=", style.at_least) for sign in node.value]
            return f"I({parts[0]}{''.join(f' {sign} {part}' for sign, part in zip(signs, parts[1:], strict=True))})"
        case "abs" if is_latex:
            return rf"\left|{parts[0]}\right|"
        case "sqrt" if is_latex:
            return rf"\sqrt{{{parts[0]}}}"
        case function:
            name = _LATEX_NAMES.get(function, rf"\operatorname{{{function}}}") if is_latex else function
            return f"{name}({', '.join(parts)})"


def typeset(node: Node) -> str:
    """As Markdown, with each term in mathematics of its own so that a long sum wraps."""
    first, *others = node.terms
    return "\u200b".join([f"${write(first, LATEX)}$", *(f"${{}}{_signed(term, LATEX)}$" for term in others)])


def _bracketed(node: Node, style: Notation, *kinds: str) -> str:
    return f"({write(node, style)})" if node.kind in kinds else write(node, style)


def _signed(term: Node, style: Notation) -> str:
    if term.kind == "minus":
        return "- " + _bracketed(term.parts[0], style, "sum")
    return "+ " + _bracketed(term, style, "sum")


def _power(node: Node, style: Notation) -> str:
    base = _bracketed(node.parts[0], style, "sum", "minus", "product", "divide", "power")
    base = f"({base})" if node.parts[0].kind == "number" and "times" in base else base
    exponent = write(node.parts[1], style)
    if node.parts[1].kind == "number" and exponent.isdigit():
        return style.power(base, int(exponent))
    return f"{base}^{{{exponent}}}" if style is LATEX else f"{base}^({exponent})"


def _product(node: Node, style: Notation) -> str:
    first, *others = node.parts
    text = _bracketed(first, style, "sum")
    for factor in others:
        written = _bracketed(factor, style, "sum", "minus")
        # Two numbers side by side would read as one.
        text += (r" \cdot " if style is LATEX and written[0].isdigit() else style.times) + written
    return text
