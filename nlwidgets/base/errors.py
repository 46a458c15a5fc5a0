"""The error for input that cannot be used."""


class InputError(ValueError):
    """Its message names the argument, the value and the remedy, so a notebook shows the message alone."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]
