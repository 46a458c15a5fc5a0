"""Controls whose values are rows of the data, by their labels."""

from collections.abc import Iterable
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd
import traitlets

from ...base.arrays import Integers
from ...base.errors import InputError
from ...base.notes import listed
from ...charts.lifetime import Owner
from ...charts.light import Button, HBox, Light


class _Box(Light, ipywidgets.Text): ...


class _OfRows(Owner, ipywidgets.ValueWidget, HBox):
    value = traitlets.Any()
    labels: pd.Index

    def place(self, label: Any) -> int:
        """Where a row stands among those of the fit."""
        try:
            (place,) = self.labels.get_indexer([label])
        except (TypeError, ValueError):
            place = -1
        if place < 0:
            raise InputError(f"The fit has no row {label!r}. Its rows are labelled {listed(self.labels[:3])}, …")
        return int(place)

    def label(self, place: int) -> Any:
        return self.labels[place : place + 1].tolist()[0]


class RowPicker(_OfRows):
    """One row: type its label, or step through the rows in `order`."""

    def __init__(self, labels: pd.Index, value: Any) -> None:
        self.labels, self.order = labels, np.arange(len(labels))
        self.box = _Box(description="Row", continuous_update=False, _dom_classes=["nl-number", "nl-row-label"])
        self.previous, self.next = Button(description="Previous"), Button(description="Next")
        super().__init__([self.box, self.previous, self.next], _dom_classes=["nl-pair"])
        self.observe(self._show, "value")
        self.value = value
        self.box.observe(self._typed, "value")
        self.previous.on_click(lambda _: self.step(-1))
        self.next.on_click(lambda _: self.step(1))

    @traitlets.validate("value")
    def _known(self, proposal: dict[str, Any]) -> Any:
        return self.label(self.place(proposal["value"]))

    @property
    def index(self) -> int:
        """The row's place, by which a label that is no plain number or text is remembered."""
        return self.place(self.value)

    @index.setter
    def index(self, place: int) -> None:
        self.value = self.label(place)

    def step(self, by: int) -> None:
        """Move along `order`. From a row that is left out, and so not in it, go to its start."""
        ranks = np.flatnonzero(self.order == self.index)
        self.index = self.order[np.clip(ranks[0] + by, 0, len(self.order) - 1) if len(ranks) else 0]

    def _typed(self, change: Any) -> None:
        if (text := change.new.strip()) == str(self.value):
            return
        place = next((place for place, label in enumerate(self.labels) if str(label) == text), None)
        if place is None:
            self._show()
            self.box.add_class("nl-misread")  # The stylesheet then says that there is no such row.
        else:
            self.index = place

    def _show(self, _: Any = None) -> None:
        self.box.remove_class("nl-misread")
        self.box.value = str(self.value)


class LeftOut(_OfRows):
    """A tuple of rows, with a button that adds the picked one or takes it away."""

    def __init__(self, picker: RowPicker, value: Any) -> None:
        self.labels, self._picked = picker.labels, lambda: picker.value
        self.button = Button()
        super().__init__([self.button], _dom_classes=["nl-pair"])
        self.observe(self._show, "value")
        self.value = value
        picker.observe(self._show, "value")
        self.button.on_click(lambda _: self.toggle(picker.value))

    @traitlets.validate("value")
    def _known(self, proposal: dict[str, Any]) -> tuple[Any, ...]:
        given = proposal["value"]
        return tuple(
            map(self.label, sorted({*map(self.place, given if pd.api.types.is_list_like(given) else [given])}))
        )

    @property
    def index(self) -> Integers:
        return np.array(list(map(self.place, self.value)), dtype=int)

    @index.setter
    def index(self, places: Iterable[int]) -> None:
        self.value = tuple(map(self.label, places))

    def toggle(self, label: Any) -> None:
        self.value = tuple({*self.value} ^ {label})

    def _show(self, _: Any) -> None:
        self.button.description = "Put it back" if self._picked() in self.value else "Leave it out"
