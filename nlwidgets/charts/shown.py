"""What a widget of ours does as a cell's output."""

from typing import Any

from ipywidgets import Widget


class Shown:
    """Mix into a widget, before its widget class. It writes `still`, and calls `still_changed`."""

    def still(self) -> dict[str, Any]:
        """A MIME bundle of the widget as it stands, for wherever there is no kernel."""
        raise NotImplementedError

    def still_changed(self) -> None:
        """Say that `still` would now give something else. Cheap enough for every frame of a drag."""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**Widget._repr_mimebundle_(self, **options), **self.still()}
