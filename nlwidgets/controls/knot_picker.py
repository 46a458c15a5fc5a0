"""Choose knots with the mouse or the keyboard."""

import base64
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import traitlets
from ipywidgets import HTML, BoundedIntText, Button, HBox, Layout, ValueWidget, VBox

from ..base.limits import MAX_KNOTS, whole_number
from ..charts.chart import Chart
from ..charts.layers import Path
from ..charts.lifetime import Owner
from ..charts.markup import show
from ..charts.palette import DATA
from ..charts.span import Span, snap
from ..charts.style import stylesheet
from ..compute.columns import Column, read_column
from ..compute.terms.knots import quantile_knots, read_knots, value_range
from .date_box import place_box, place_step
from .rules import Rules

_HINT = "Drag a ▲ to move a knot, click it to remove it, or click the chart to add one."


class KnotPicker(Owner, ValueWidget, VBox):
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

    def __init__(
        self, x: Any, value: Iterable[Any] | None = None, max_knots: int = 15, description: str = "Knots"
    ) -> None:
        name = getattr(x, "name", None)
        column = x if isinstance(x, Column) else read_column(name if isinstance(name, str) else "x", x)
        self.x = column.numbers()[np.isfinite(column.values)]
        self.name = column.name
        self.low, self.high = value_range(self.name, self.x)
        self._is_date, self.step = column.is_date, place_step(self.high - self.low, column.is_date)
        start = read_knots("knots", self._quantiles(3) if value is None else value)
        self.max_knots = max(whole_number("max_knots", max_knots, 1, MAX_KNOTS), len(start))
        self._layout = Layout()
        self._pairs: list[tuple[ValueWidget, Button]] = []
        self._rules: list[Rules] = []
        self._is_showing = False
        self._drag: tuple[Any, tuple[float, ...]] | None = None
        self._title, self._hint = HTML(), HTML(_dom_classes=["nl-hint"])
        self._row = HBox(_dom_classes=["nl-row", "nl-tight"])
        self._count = BoundedIntText(
            min(len(start), self.max_knots) or 3, min=0, max=self.max_knots, description="K", _dom_classes=["nl-number"]
        )
        add, place = Button(description="Add knot"), Button(description="Place K at quantiles")
        add.on_click(lambda _: self.add())
        place.on_click(lambda _: self.place_at_quantiles(self._count.value))
        self._actions = HBox([add, self._count, place], _dom_classes=["nl-row", "nl-tight"])
        self._ruler = self._histogram(column)
        self._make_boxes(self.max_knots)
        line = HBox([self._row, self._actions], _dom_classes=["nl-row"])
        super().__init__([stylesheet(), line, self._hint, self._ruler], _dom_classes=["nl", "nl-whole-line"])
        self.description, self.value = description, start
        self._draw_on(self._ruler)
        self.observe(self._show, ["value", "description"])

    @traitlets.validate("value")
    def _sorted_and_distinct(self, proposal: dict[str, Any]) -> tuple[float, ...]:
        return tuple(dict.fromkeys(read_knots("knots", proposal["value"])))

    def attach(self, figure: Any) -> None:
        """Draw the knots on a bqplot figure, in place of the picker's own histogram."""
        self._draw_on(figure)
        self.children = self.children[:3]

    def detach(self, figure: Any) -> None:
        """Take the knots off a figure."""
        for rules in [rules for rules in self._rules if rules.figure is getattr(figure, "figure", figure)]:
            rules.remove()
            self._rules.remove(rules)
            if len(self._rules) == 1:
                self.children = (*self.children[:3], self._ruler)
                self._show()

    def add(self, at: float | None = None) -> None:
        """Add a knot, by default in the middle of the widest gap."""
        if len(self.value) >= self.max_knots:
            self._hint.value = f"This picker holds {self.max_knots} knots at most. Remove one first."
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
            self._hint.value = f"So many values repeat that {count} quantiles give {len(self.value)} distinct knots."

    def close(self) -> None:
        while len(getattr(self, "_rules", ())) > 1:
            self._rules.pop().remove()
        super().close()

    def __repr__(self) -> str:
        return f"<KnotPicker at {list(self.value)}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        from ..charts.still import still_picture

        self._rules[0].show(self.value)
        picture = base64.b64encode(still_picture([self._ruler])).decode()
        return {**super()._repr_mimebundle_(**options), "image/png": picture}

    def _quantiles(self, count: int) -> list[float]:
        knots = (float(f"{knot:.14g}") for knot in quantile_knots(self.x, count))
        return [knot for knot in knots if self.low < knot < self.high]

    def _histogram(self, column: Column) -> Chart:
        chart = Chart(Span.of_column(column), None, "ruler")
        counts, edges = np.histogram(self.x, bins=30)
        chart.paths().show(Path(edges.repeat(2), np.r_[0, (0.9 * counts / counts.max()).repeat(2), 0], DATA, fill=0.3))
        return chart

    def _make_boxes(self, count: int) -> None:
        """Every box is made beforehand, so that moving the mouse never creates a widget."""
        for index in range(len(self._pairs), count):
            box_style, button_style = ({"style": w.style} for w in self._pairs[0]) if self._pairs else ({}, {})
            box = place_box(
                self._is_date,
                self.step,
                description=f"{index + 1}",
                tooltip=f"Position of knot {index + 1}",
                layout=self._layout,
                **box_style,
            )
            button = Button(
                description="×",
                tooltip=f"Remove knot {index + 1}",
                layout=self._layout,
                _dom_classes=["nl-remove"],
                **button_style,
            )
            box.observe(partial(self._typed, index), "value")
            button.on_click(partial(self._remove_at, index))
            self._pairs.append((box, button))
        self.offstage = [*(widget for pair in self._pairs for widget in pair), self._ruler]

    def _draw_on(self, figure: Any) -> None:
        def moved(index: int, x: float) -> None:
            before = rules.handles.before
            if self._drag is None or self._drag[0] is not before:
                self._drag = before, (*self.value[:index], *self.value[index + 1 :])
            others, x = self._drag[1], self._snapped(x)
            if x not in others:  # Passing over another knot must not swallow it.
                self.value = (*others, x)

        rules: Rules = Rules(figure, (self.low, self.high), moved, self._clicked, self._remove_at)
        self._rules.append(rules)
        self._show()

    def _snapped(self, x: float) -> float:
        return snap(np.clip(x, self.low + 0.51 * self.step, self.high - 0.51 * self.step), self.step)

    def _clicked(self, x: float) -> None:
        # The second click of a double click lands on the knot that the first one made.
        if all(abs(self._snapped(x) - knot) > 1.5 * self.step for knot in self.value):
            self.add(self._snapped(x))

    def _remove_at(self, index: int, _: Any = None) -> None:
        self.value = (*self.value[:index], *self.value[index + 1 :])

    def _typed(self, index: int, change: Any) -> None:
        if not self._is_showing:
            if np.isfinite(change.new) and change.new not in self.value:
                self.value = (*self.value[:index], change.new, *self.value[index + 1 :])
            self._show()

    def _show(self, _: Any = None) -> None:
        self._make_boxes(len(self.value))
        self._is_showing = True
        for (box, _), knot in zip(self._pairs, self.value, strict=False):
            box.value = knot
        self._is_showing = False
        self._title.value = f"{show(self.description)}{'' if self.value else ': none'}&ensp;"
        self._row.children = [self._title, *list(self.offstage)[: 2 * len(self.value)]]
        self._hint.value = _HINT
        for rules in self._rules[len(self._rules) > 1 :]:
            rules.show(self.value)
