"""Widgets that cost the browser as little as possible: no layout or style of their own, and one opening message."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import bqplot
import ipywidgets
import traitlets

_MADE_ON_DEMAND = ("layout", "style")
_drafts: ContextVar[list["Light"] | None] = ContextVar("drafts", default=None)


class Light(ipywidgets.Widget):
    """Mix into a widget, before its widget class. Its `layout` and `style` are made only if somebody uses them."""

    comm: Any
    _is_draft = False

    @traitlets.default("keys")
    def _keys_in_use(self) -> list[str]:
        return [name for name in self.traits(sync=True) if name not in _MADE_ON_DEMAND or self.trait_has_value(name)]

    @traitlets.observe(*_MADE_ON_DEMAND, type=traitlets.All)
    def _send_once_made(self, change: Any) -> None:
        if change.name not in self.keys:
            self.keys.append(change.name)
            self.send_state(change.name)

    def open(self) -> None:
        if (drafts := _drafts.get()) is None:
            super().open()
        else:
            self._is_draft = True
            drafts.append(self)

    def send_state(self, key: Any = None) -> None:
        if not self._is_draft:
            super().send_state(key)

    @property
    def model_id(self) -> str:
        """Whatever refers to a draft needs it open."""
        self._publish()
        return str(self.comm.comm_id)

    def _publish(self) -> None:
        if self._is_draft:
            self._is_draft = False
            super().open()


@contextmanager
def drafting() -> Iterator[None]:
    """`Light` widgets made in the block reach the browser at its end, in their final state; never, if it raises."""
    if _drafts.get() is not None:
        yield
        return
    drafts: list[Light] = []
    token = _drafts.set(drafts)
    try:
        yield
    finally:
        _drafts.reset(token)
    for widget in drafts:
        widget._publish()


class HBox(Light, ipywidgets.HBox): ...


class VBox(Light, ipywidgets.VBox): ...


class HTML(Light, ipywidgets.HTML): ...


class Button(Light, ipywidgets.Button): ...


class ToggleButton(Light, ipywidgets.ToggleButton): ...


class FloatText(Light, ipywidgets.FloatText): ...


class Play(Light, ipywidgets.Play): ...


class Bitmap(Light, ipywidgets.Image): ...


class Layout(Light, ipywidgets.Layout): ...


class Figure(Light, bqplot.Figure): ...


class Axis(Light, bqplot.Axis): ...


class LinearScale(Light, bqplot.LinearScale): ...


class PanZoom(Light, bqplot.PanZoom): ...


class Lines(Light, bqplot.Lines): ...


class Scatter(Light, bqplot.Scatter): ...


class Label(Light, bqplot.Label): ...


class Image(Light, bqplot.Image): ...
