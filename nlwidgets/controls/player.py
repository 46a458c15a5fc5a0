"""A button that sweeps a slider through its range."""

from typing import Any

from ..charts.lifetime import Owner
from ..charts.light import HBox, Play, ToggleButton
from ..charts.span import snap
from ..charts.style import plain_label


class Player(Owner, HBox):
    """Takes `slider` to its end in about `frames` moves, `interval` ms apart. From the end it starts again.

    The clock runs in the browser, which holds a tick back while the kernel is busy, so no backlog builds.
    """

    def __init__(self, slider: Any, description: str, interval: int = 100, frames: int = 100) -> None:
        self.slider, self.description, self._frames = slider, description, frames
        self.button = ToggleButton(description=plain_label(description), icon="play")
        self.clock = Play(max=10**9, interval=interval, _dom_classes=["nl-hidden"])
        super().__init__([self.button, self.clock])
        self.button.observe(self._toggle, "value")
        self.clock.observe(self._advance, "value")

    def stop(self) -> None:
        self.button.value = False

    def close(self) -> None:
        self.stop()
        super().close()

    def _toggle(self, change: Any) -> None:
        if change.new and self.slider.value >= self.slider.max:
            self.slider.value = self.slider.min
        self.button.icon, self.clock.playing = "pause" if change.new else "play", change.new

    def _advance(self, _: Any) -> None:
        if not self.button.value:
            return
        slider = self.slider
        steps = max(round((slider.max - slider.min) / slider.step / self._frames), 1)
        slider.value = min(snap(slider.value + steps * slider.step, slider.step), slider.max)
        if slider.value >= slider.max:
            self.stop()
