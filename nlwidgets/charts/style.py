"""The stylesheet, and text made safe for the places where widgets show it."""

from functools import cache
from pathlib import Path

from ipywidgets import HTML


@cache
def _css() -> str:
    return Path(__file__).with_name("style.css").read_text(encoding="utf-8")


def stylesheet() -> HTML:
    """An invisible widget that styles every nlwidgets widget on the page."""
    return HTML(f"<style>{_css()}</style>", _dom_classes=["nl-hidden"])


def plain_label(text: object) -> str:
    """ipywidgets typesets a control's description, so swap the characters that would start mathematics."""
    return str(text).replace("$", "＄").replace("\\", "＼")
