"""Write an expression as LaTeX, or as text that the parser reads back."""

from ...base.notation import LATEX, TEXT, Notation
from .expression import COMPARISONS, Node


def write(node: Node, style: Notation = TEXT) -> str:
    is_latex = style is LATEX
    parts = [write(part, style) for part in node.parts]
    match node.kind:
        case "number":
            return style.number(node.value, 14)
        case "variable":
            return node.value if len(node.value) == 1 and node.value.isalpha() else style.name(node.value)
        case "coefficient":
            return rf"\beta_{{{node.value[1:]}}}" if is_latex else node.value
        case "sum":
            return " ".join([parts[0], *(_signed(term, style) for term in node.parts[1:])])
        case "minus":
            return "-" + _bracketed(node.parts[0], style, "sum", "minus")
        case "product":
            return _product(node, style)
        case "divide":
            return rf"\dfrac{{{parts[0]}}}{{{parts[1]}}}" if is_latex else f"({parts[0]})/({parts[1]})"
        case "power":
            base = _bracketed(node.parts[0], style, "sum", "minus", "product", "divide", "power")
            base = f"({base})" if node.parts[0].kind == "number" and "times" in base else base
            if parts[1].isdigit():
                return style.power(base, int(parts[1]))
            return f"{base}^{{{parts[1]}}}" if is_latex else f"{base}^({parts[1]})"
        case "pos":
            return style.positive_part(parts[0], 1)
        case sign if sign in COMPARISONS:
            return f"I({parts[0]} {sign.replace('<=', style.at_most).replace('>=', style.at_least)} {parts[1]})"
        case function:
            name = rf"\operatorname{{{function}}}" if is_latex else function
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


def _product(node: Node, style: Notation) -> str:
    first, *others = node.parts
    text = _bracketed(first, style, "sum")
    for factor in others:
        written = _bracketed(factor, style, "sum", "minus")
        # Two numbers side by side would read as one.
        text += (r" \cdot " if style is LATEX and written[0].isdigit() else style.times) + written
    return text
