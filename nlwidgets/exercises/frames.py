"""Pieces of a card's HTML that the scripts in browser/ know by their classes and attributes."""

from ..charts.markup import show

OFFERS = '<div class="nl-offers"></div>'
"""Where the browser offers back answers that this server lacks."""

DOWNLOAD_BUTTON = '<button type="button" class="nl-download nl-primary">Download answers</button>'

KEEPING = """<label class="nl-tickbox"><input type="checkbox" class="nl-own-computer">
This computer is mine: keep a copy in this browser after the tab closes</label>
<p class="nl-note nl-no-room" hidden>This browser has no room for a copy. Download your answers before you reload.</p>
<div class="nl-downloaded" role="status"></div><div class="nl-left-out"></div>"""

WAITING = '<span class="nl-wait">Waiting for the kernel…</span>'

RESCUE = f'<div class="nl-rescue">{DOWNLOAD_BUTTON}{KEEPING}</div>{OFFERS}'
"""For the top of a question: the download, which shows once the kernel has gone, and the offers."""


def region(name: str, attributes: str = "") -> str:
    """A place in a frame for HTML that changes."""
    return f'<div class="nl-{name}" data-region="{name}" {attributes}></div>'


def part(name: str) -> str:
    """A place in a frame for another widget."""
    return f'<div class="nl-part" data-part="{name}"></div>'


def button(label: str, action: str, tip: str = "", *, is_on: bool = True, kind: str = "", **details: object) -> str:
    """It calls the card's `on_<action>` with the details, as text. When off it can still hold the keyboard's focus."""
    data = "".join(f' data-{name}="{show(str(value))}"' for name, value in {"action": action, **details}.items())
    state = f'class="{kind}" title="{show(tip)}" aria-disabled="{"false" if is_on else "true"}"'
    return f'<button type="button" {state}{data}>{show(label)}</button>'


def field(name: str, label: str, placeholder: str) -> str:
    """A box for something that says whose the answers are."""
    box = f'<input type="text" data-field="{name}" placeholder="{placeholder}" maxlength="100" autocomplete="off">'
    return f'<label class="nl-field">{label} {box}</label>'


NAME_FIELD = field("name", "Your name", "as on the class list")
ID_FIELD = field("student_id", "Id or email", "if your course asks for it")
