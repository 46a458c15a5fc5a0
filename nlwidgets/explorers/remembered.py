"""Put an explorer back where a student left it."""

from typing import Any

from ..charts.shown import Shown


class Remembered(Shown):
    """Mix into a `Dashboard`, whose `controls`, `holding` and `refresh` it uses."""

    reminder = ""
    """A sentence to show while the explorer is where an earlier run left it."""

    def extra_state(self) -> Any:
        """What else to remember, beside the controls' values, as plain JSON data."""
        return None

    def restore_extra_state(self, state: Any) -> None:
        """Take back what `extra_state` gave. An update follows."""
