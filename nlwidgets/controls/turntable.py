"""Drag anywhere on a chart to turn and tilt a 3-D view."""

from typing import Any

from ..charts.chart import Chart
from ..charts.light import LinearScale, PanZoom

_DEGREES_ACROSS, _DEGREES_UP = 240, 120


def attach_turntable(chart: Chart, turn: Any, tilt: Any) -> None:
    """Let a drag on `chart` move two sliders of whole degrees. `turn` wraps round, from −180 to 180."""
    # The drag pans two scales that nothing is drawn on, and their lower ends measure how far it has gone.
    across = LinearScale(min=0, max=_DEGREES_ACROSS, allow_padding=False)
    up = LinearScale(min=0, max=_DEGREES_UP, allow_padding=False)

    def degrees(change: Any) -> int:
        return round(change.new) - round(change.old)

    def turn_by(change: Any) -> None:
        turn.value = (turn.value - degrees(change) + 180) % 360 - 180

    def tilt_by(change: Any) -> None:
        tilt.value = min(max(tilt.value + degrees(change), tilt.min), tilt.max)

    across.observe(turn_by, "min")
    up.observe(tilt_by, "min")
    chart.figure.interaction = PanZoom(scales={"x": [across], "y": [up]}, allow_zoom=False)
    chart.offstage = [*chart.offstage, across, up]
