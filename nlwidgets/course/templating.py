"""Fill the Jinja templates that lie beside the code that uses them. Every value is escaped."""

from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..base.notes import counted
from ..charts.typeset import markdown

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "counted": counted,
    "markdown": lru_cache(maxsize=1024)(lambda text: Markup(markdown(text))),
    "number": lambda value: f"{value:g}",
}


def render(template: str, **values: object) -> bytes:
    return _templates.get_template(template).render(values).encode(errors="replace")
