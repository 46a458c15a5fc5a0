"""A slider whose stops have names."""

from collections.abc import Sequence

import ipywidgets

from ..base.limits import one_of
from ..charts.lifetime import Owner
from ..charts.light import Light
from ..charts.style import plain_label


class StageSlider(Owner, Light, ipywidgets.SelectionSlider):
    """One of several stages, in order."""

    def __init__(self, stages: Sequence[object], value: object, description: str) -> None:
        one_of(description.lower(), value, stages)
        super().__init__(options=stages, value=value, description=plain_label(description), _dom_classes=["nl-stages"])
