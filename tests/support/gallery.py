"""The examples in docs/gallery: each a Python block that ends in a widget, followed by its screenshot."""

import ast
import re
from pathlib import Path

import nlwidgets as nl

DOCS = Path(__file__).parents[2] / "docs"
_EXAMPLE = re.compile(r"```python\n((?:(?!```).)*)```\s*!\[[^\]]*\]\(\.\./images/([\w-]+)\.png\)", re.DOTALL)
EXAMPLES = {
    name: code
    for page in sorted(DOCS.glob("gallery/*.md"))
    for code, name in _EXAMPLE.findall(page.read_text(encoding="utf-8"))
}


def naming_the_widget(code):
    """The example with its last expression kept as `widget`, and shown."""
    *setup, last = ast.parse(code).body
    return "\n".join([*map(ast.unparse, setup), f"widget = {ast.unparse(last)}", "widget"])


def build(name):
    names = {"nl": nl}
    exec(naming_the_widget(EXAMPLES[name]), names)
    return names["widget"]
