"""The keyboard's way to a picker's knots: one widget, however many boxes it shows."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import traitlets

from ..charts.light import Light
from ..charts.script import Script


@cache
def _source() -> str:
    return Path(__file__).with_name("knot_row.js").read_text(encoding="utf-8")


class KnotRow(Light):
    """`script` is its view. A click or a key calls `on_request` with the message that knot_row.js sends."""

    form = traitlets.Dict().tag(sync=True)

    def __init__(self, on_request: Callable[[dict[str, Any]], None]) -> None:
        super().__init__()
        self.script = Script(_source(), self, _dom_classes=["nl-knot-row"])
        self.on_msg(lambda _, request, _buffers: on_request(request))

    def show(self, **form: Any) -> None:
        """Every call counts as a change, so that text which was refused gives way to the last good value."""
        self.form = {**form, "revision": self.form.get("revision", 0) + 1}
