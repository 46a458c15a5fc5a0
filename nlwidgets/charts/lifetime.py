"""Close a widget together with everything that it owns."""

from collections.abc import Collection, Iterator
from typing import Any

from ipywidgets import Widget


class Owner:
    """Mix into a widget, before its widget class, so that `close()` leaves none of its parts alive."""

    borrowed: Collection[Widget] = ()
    """Parts that belong to the caller, and stay open."""
    offstage: Collection[Widget] = ()
    """Parts that are not, at the moment, among the widget's children or marks."""

    def close(self) -> None:
        if getattr(self, "_trait_values", {}).get("comm") is None:
            return
        parts = list(parts_of(self))
        Widget.close(self)
        close_all(parts, self.borrowed)

    def __del__(self) -> None:
        """ipywidgets holds every open widget, so this runs only as Python exits, too late to close anything."""


def close_all(widgets: Collection[Widget], spare: Collection[Widget] = ()) -> None:
    """Close the widgets and their marks, scales, layouts and so on, but not those in `spare`."""
    for widget in widgets:
        if widget.comm is not None and not any(widget is kept for kept in spare):
            parts = [] if isinstance(widget, Owner) else list(parts_of(widget))
            widget.close()
            close_all(parts, spare)


def parts_of(widget: Any) -> Iterator[Widget]:
    for value in (*widget._trait_values.values(), getattr(widget, "offstage", ())):
        members = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else (value,)
        yield from (member for member in members if isinstance(member, Widget))
