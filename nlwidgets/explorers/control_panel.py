"""The controls above an explorer's charts."""

from collections.abc import Mapping, Sequence
from typing import Any

from ipywidgets import Widget

from ..base.limits import one_of
from ..charts.light import HTML, Button, HBox, ToggleButton
from ..charts.markup import show


class ControlPanel:
    """A `box` of the controls, `extras` and `hint`, with Reset and Large type.

    `visible` names the controls to start with, and the buttons by their labels. The rest wait behind `more`.
    """

    def __init__(
        self, controls: Mapping[str, Widget], extras: Sequence[Widget], visible: Sequence[str] | None, hint: str
    ) -> None:
        named = {**controls, **{extra.description: extra for extra in extras}}
        names = list(named) if visible is None else [visible] if isinstance(visible, str) else list(visible)
        for name in names:
            one_of("A name in visible", name, named)
        self._all, self._few = list(named.values()), [widget for name, widget in named.items() if name in names]
        self.reset, self.large = Button(description="Reset"), ToggleButton(description="Large type")
        self.more = ToggleButton(description="More controls")
        buttons = [self.more, self.reset, self.large] if self._few != self._all else [self.reset, self.large]
        self._fixtures = [HTML(show(hint), _dom_classes=["nl-hint"])] if hint else []
        self._fixtures.append(HBox(buttons if controls else [], _dom_classes=["nl-buttons"]))
        self.box = HBox(_dom_classes=["nl-row", "nl-controls"])
        self.widgets = [*self._all, self.more, self.reset, self.large]
        self.more.observe(self._arrange, "value")
        self._arrange()

    def _arrange(self, _: Any = None) -> None:
        """Controls that take a whole line go last, so that the others share the first."""
        shown = [*(self._all if self.more.value else self._few), *self._fixtures]
        self.box.children = sorted(shown, key=lambda widget: "nl-whole-line" in widget._dom_classes)
