"""Choose knots with the mouse or the keyboard."""

import base64
from collections import deque
from collections.abc import Iterable
from typing import Any

import numpy as np
import traitlets
from ipywidgets import ValueWidget

from ..base.errors import InputError
from ..base.limits import MAX_KNOTS, whole_number
from ..charts.chart import Chart
from ..charts.layers import histogram
from ..charts.lifetime import Owner
from ..charts.light import VBox, drafting
from ..charts.shown import Shown
from ..charts.span import Span, snap
from ..charts.wire import Wire
from ..compute.columns import ClockTime, Column, read_column
from ..compute.terms.knots import quantile_knots, read_knots, value_range
from .date_box import NUMBERS, as_typed, place_step, place_text, read_place
from .knot_row import KnotRow
from .rules import Rules

_HINT = "Drag a knot, click its ▲ to remove it, or click the chart to add one."
_MOST_UNDONE = 100


class KnotPicker(Shown, Owner, ValueWidget, VBox):
    """Knots along the values `x`. `value` is a sorted tuple; by default the quartiles.

    Alone it shows a histogram of x to drag on. `attach` moves the knots onto a figure of your own.

    >>> picker = nl.KnotPicker(range(100), value=(65, 35))
    >>> picker.add(50)
    >>> picker.value
    (35.0, 50.0, 65.0)
    """

    value = traitlets.Any(())
    description = traitlets.Unicode("Knots")
    children: Any

    @drafting()
    def __init__(
        self,
        x: Any,
        value: Iterable[Any] | None = None,
        max_knots: int = 15,
        description: str = "Knots",
        *,
        on: Chart | None = None,
    ) -> None:
        """An explorer gives the chart that the knots are `on`, and so saves the histogram."""
        name = getattr(x, "name", None)
        column = x if isinstance(x, Column) else read_column(name if isinstance(name, str) else "x", x)
        self.x = column.numbers()[np.isfinite(column.values)]
        self.name = column.name
        # An explorer's fit says itself that x is constant.
        self.low, self.high = (on.x.low, on.x.high) if on and not np.ptp(self.x) else value_range(self.name, self.x)
        self._axis, self.step = Span.of_column(column), place_step(self.high - self.low, column.is_date)
        start = read_knots("knots", self._quantiles(3) if value is None else value)
        self.max_knots = max(whole_number("max_knots", max_knots, 1, MAX_KNOTS), len(start))
        self._count = self._first_count = len(start) or min(3, self.max_knots)
        self._rules: list[Rules] = []
        self._in_boxes: list[float] = []
        self._history: deque[tuple[float, ...]] = deque(maxlen=_MOST_UNDONE)
        self._drag: tuple[Any, tuple[float, ...]] | None = None
        self._is_recording = True
        self.row = KnotRow(self._serve)
        super().__init__([self.row.script], _dom_classes=["nl-whole-line"])
        self.description, self.value = description, start
        self._ruler, self._wire = on or self._histogram(), None
        self._draw_on(self._ruler)
        if on is None:
            self._wire = Wire(self.row, self._ruler)
            self.children, self.offstage = (self._wire.script, self.row.script, self._ruler), [self._ruler]
            self.add_class("nl")
        self.observe(self._record, "value")
        self.observe(lambda _: self._show(), ["value", "description"])

    @traitlets.validate("value")
    def _sorted_and_distinct(self, proposal: dict[str, Any]) -> tuple[float, ...]:
        return tuple(sorted({self._axis.position(knot) for knot in read_knots("knots", proposal["value"])}))

    @property
    def for_model(self) -> tuple[float, ...]:
        """`value`, in the form that prints dates as dates in a model's code."""
        return tuple(as_typed(knot, self._axis) for knot in self.value)

    def attach(self, figure: Any) -> None:
        """Draw the knots on a bqplot figure, in place of the picker's own histogram."""
        self._draw_on(figure)
        if self._wire:
            self._wire.adopt(*self._rules[-1].marks)
        self.children = self.children[:2]

    def detach(self, figure: Any) -> None:
        """Take the knots off a figure."""
        for rules in [rules for rules in self._rules if rules.figure is getattr(figure, "figure", figure)]:
            rules.remove()
            self._rules.remove(rules)
            if len(self._rules) == 1:
                self.children = (*self.children[:2], *self.offstage)
                self._show()

    def add(self, at: float | None = None) -> None:
        """Add a knot, by default in the middle of the widest gap."""
        if len(self.value) >= self.max_knots:
            self._show(f"This picker holds {self.max_knots} knots at most. Remove one first.")
            return
        if at is None:
            edges = np.unique(np.clip([self.low, *self.value, self.high], self.low, self.high))
            at = self._snapped(edges[np.diff(edges).argmax() :][:2].mean())
        self.value = (*self.value, at)

    def remove(self, knot: float) -> None:
        self.value = tuple(other for other in self.value if other != knot)

    def place_at_quantiles(self, count: int) -> None:
        """Replace the knots with `count` that cut the data into equal shares."""
        self.value = self._quantiles(whole_number("count", count, 0, MAX_KNOTS))
        if len(self.value) < count:
            self._show(f"So many values repeat that {count} quantiles give {len(self.value)} distinct knots.")

    def undo(self) -> None:
        """Take back the last change. A whole drag is one change."""
        if self._history:
            self._set_unrecorded(self._history.pop())
            self._show()

    def reset_extras(self) -> None:
        """What an explorer's Reset restores beside `value`."""
        self._count = self._first_count
        self._show()

    def close(self) -> None:
        while len(getattr(self, "_rules", ())) > 1:
            self._rules.pop().remove()
        super().close()

    def __repr__(self) -> str:
        return f"<KnotPicker at {list(self.value)}>"

    def still(self) -> dict[str, Any]:
        from ..charts.still import still_picture

        self._rules[0].show(self.value)
        return {"image/png": base64.b64encode(still_picture([self._ruler])).decode()}

    def _quantiles(self, count: int) -> list[float]:
        knots = (float(f"{knot:.14g}") for knot in quantile_knots(self.x, count))
        return [knot for knot in knots if self.low < knot < self.high]

    def _histogram(self) -> Chart:
        chart = Chart(self._axis, None, "ruler")
        chart.paths().show(histogram(*np.histogram(self.x, bins=30), chart.y, 0.9))
        return chart

    def _draw_on(self, figure: Any) -> None:
        def moved(index: int, x: float) -> None:
            if self._drag is None or self._drag[0] is not rules.handles.before:
                self._drag = rules.handles.before, (*self.value[:index], *self.value[index + 1 :])
                self._history.append(self.value)
            others, x = self._drag[1], self._snapped(x)
            if x not in others:  # Passing over another knot must not swallow it.
                self._set_unrecorded((*others, x))
                rules.name(x, place_text(x, self._axis))

        limits = self.low, self.high
        rules: Rules = Rules(figure, limits, moved, self._clicked, lambda index: self.remove(self.value[index]))
        self._rules.append(rules)
        self._show()

    def _snapped(self, x: float) -> float:
        x = np.clip(x, self.low + 0.51 * self.step, self.high - 0.51 * self.step)
        midnight = self._axis.position(ClockTime(round(x))) - round(x)  # 0, but for dates with a zone.
        return snap(x - midnight, self.step) + midnight

    def _clicked(self, x: float) -> None:
        if all(abs(self._snapped(x) - knot) > 1.5 * self.step for knot in self.value):
            self.add(self._snapped(x))

    def _record(self, change: Any) -> None:
        if self._is_recording:
            self._history.append(change.old)

    def _set_unrecorded(self, knots: tuple[float, ...]) -> None:
        self._is_recording = False
        try:
            self.value = knots
        finally:
            self._is_recording = True

    def _serve(self, request: dict[str, Any]) -> None:
        if request.get("index", -1) >= len(self._in_boxes):
            return  # That box has gone since.
        try:
            match request:
                case {"do": "add"}:
                    self.add()
                case {"do": "undo"}:
                    self.undo()
                case {"do": "place"}:
                    self.place_at_quantiles(self._count)
                case {"do": "remove", "index": index}:
                    self.remove(self._in_boxes[index])
                case {"do": "knot", "index": index, "text": text}:
                    self._retype(index, read_place(text, self._axis))
                case {"do": "step_knot", "index": index, "by": by}:
                    self._step(index, by)
                case {"do": "count", "text": text}:
                    self._set_count(read_place(text, NUMBERS))
                case {"do": "step_count", "by": by}:
                    self._set_count(self._count + by)
        except InputError as error:
            self._show(str(error))

    def _set_count(self, count: float) -> None:
        self._count = min(max(round(count), 0), self.max_knots)
        self._show()

    def _step(self, index: int, by: int) -> None:
        """One step along, or as many as it takes to pass a neighbour."""
        places = (self._snapped(self._in_boxes[index] + by * self.step * n) for n in range(1, len(self.value) + 2))
        if (knot := next((place for place in places if place not in self._in_boxes), None)) is not None:
            self._retype(index, knot)

    def _retype(self, index: int, knot: float) -> None:
        """The boxes keep their order meanwhile, so that the next one still holds the knot that it held."""
        if knot != self._in_boxes[index] and knot in self._in_boxes:
            raise InputError(f"There is a knot at {place_text(knot, self._axis)} already.")
        self._in_boxes[index] = knot
        self.value = self._in_boxes
        self._show()

    def _show(self, refusal: str = "") -> None:
        if sorted(self._in_boxes) != list(self.value):
            self._in_boxes = list(self.value)
        self.row.show(
            title=f"{self.description}{'' if self.value else ': none'}",
            texts=[place_text(knot, self._axis) for knot in self._in_boxes],
            count=self._count,
            message=refusal or _HINT,
            is_hint=not refusal,
            can_undo=bool(self._history),
        )
        for rules in self._rules[len(self._rules) > 1 :]:
            rules.show(self.value)
        self.still_changed()
