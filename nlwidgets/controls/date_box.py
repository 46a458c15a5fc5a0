"""A place on an axis of dates, which is a number of days but is read and typed as a date."""

import math
from typing import Any

import ipywidgets
import traitlets

from ..base.errors import InputError
from ..charts.light import FloatText, Light
from ..charts.span import Span, round_step
from ..compute.columns import as_number, date_text

_FEW_DAYS = 20
NUMBERS = Span("", 0, 1)
"""Stands for any axis of plain numbers."""


def place_step(width: float, is_date: bool) -> float:
    """A round step along an axis: whole days, unless there are only a few."""
    step = round_step(width)
    return max(step, 1) if is_date and width > _FEW_DAYS else step


def place_text(place: float, axis: Span) -> str:
    return date_text(place, axis.zone) if axis.is_date else f"{place:.14g}"


def read_place(text: str, axis: Span) -> float:
    """What `place_text` writes, or a person types."""
    try:
        place = axis.position(as_number("The date", text.strip())) if axis.is_date else float(text.replace("−", "-"))
    except ValueError:
        place = math.nan
    if not abs(place) < 1e300:
        wanted = "a date. Type YYYY-MM-DD" if axis.is_date else "a number. Type one such as 1250.5"
        raise InputError(f"{text!r} is not {wanted}.")
    return place


def as_typed(place: float, axis: Span) -> float:
    """The place as a model should hold it, so that the model's code shows a date as one."""
    if not axis.is_date:
        return place
    date = as_number("The date", place_text(place, axis))
    # A date is written to the second, and an hour comes twice when the clocks go back.
    return date if abs(axis.position(date) - place) < 1e-5 * axis.width else place


def place_box(axis: Span) -> ipywidgets.ValueWidget:
    """A box whose `value` is a place on an axis."""
    if axis.is_date:
        return DateBox(axis, _dom_classes=["nl-number", "nl-date"])
    return FloatText(step=None, _dom_classes=["nl-number"])


def _typed_days(text: str, box: "DateBox") -> float:
    try:
        return read_place(text, box.axis)
    except InputError:
        box.add_class("nl-misread")  # The stylesheet then says how to spell a date.
        return box.value


class DateBox(Light, ipywidgets.Text):
    """Shows `value`, in days since 1970, as YYYY-MM-DD. Text that is no date gives way to the last one."""

    value = traitlets.CFloat().tag(
        sync=True, to_json=lambda days, box: place_text(days, box.axis), from_json=_typed_days
    )
    continuous_update = traitlets.Bool(False).tag(sync=True)
    placeholder = traitlets.Unicode("YYYY-MM-DD").tag(sync=True)

    def __init__(self, axis: Span, **traits: Any) -> None:
        self.axis = axis
        super().__init__(**traits)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        self.remove_class("nl-misread")
        super().set_state(sync_data)
        self.send_state("value")
