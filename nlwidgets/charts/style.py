"""The stylesheet, and text made safe for the places where widgets show it."""

from functools import cache
from pathlib import Path

from ipywidgets import DOMWidget

from .light import HTML

READOUT_TYPE = "text/x-nlwidgets-readout"
"""The MIME type under which an explorer hands its readout to an export."""


@cache
def css() -> str:
    return Path(__file__).with_name("style.css").read_text(encoding="utf-8")


def stylesheet() -> HTML:
    """An invisible widget that styles every nlwidgets widget on the page."""
    return HTML(f"<style>{css()}</style>", _dom_classes=["nl-hidden"])


def plain_label(text: object) -> str:
    """ipywidgets typesets a control's description, so swap the characters that would start mathematics."""
    return str(text).replace("$", "＄").replace("\\", "＼")


def set_class(widget: DOMWidget, name: str, is_on: bool) -> None:
    (widget.add_class if is_on else widget.remove_class)(name)
