"""A place on an axis of dates, which is a number of days but is read and typed as a date."""

from typing import Any

import ipywidgets
import traitlets

from ..base.errors import InputError
from ..charts.span import round_step
from ..compute.columns import as_number, date_text

_FEW_DAYS = 20


def place_step(width: float, is_date: bool) -> float:
    """A round step along an axis: whole days, unless there are only a few."""
    step = round_step(width)
    return max(step, 1) if is_date and width > _FEW_DAYS else step


def place_box(is_date: bool, step: float | None = None, **traits: Any) -> ipywidgets.ValueWidget:
    """A box whose `value` is a place on an axis."""
    if is_date:
        return DateBox(_dom_classes=["nl-number", "nl-date"], **traits)
    return ipywidgets.FloatText(step=step, _dom_classes=["nl-number"], **traits)


def _typed_days(text: str, box: "DateBox") -> float:
    try:
        return as_number("The date", text.strip())
    except InputError:
        box.add_class("nl-misread")  # The stylesheet then says how to spell a date.
        return box.value


class DateBox(ipywidgets.Text):
    """Shows `value`, in days since 1970, as YYYY-MM-DD. Text that is no date gives way to the last one."""

    value = traitlets.CFloat().tag(sync=True, to_json=lambda days, _: date_text(days), from_json=_typed_days)
    continuous_update = traitlets.Bool(False).tag(sync=True)
    placeholder = traitlets.Unicode("YYYY-MM-DD").tag(sync=True)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        self.remove_class("nl-misread")
        super().set_state(sync_data)
        self.send_state("value")
