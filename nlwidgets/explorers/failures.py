"""Tell a refusal from a bug."""

import logging

from ..base.errors import InputError
from ..charts.markup import Markup, paragraph

LOG = logging.getLogger("nlwidgets")


def explain(error: Exception) -> tuple[str, Markup]:
    """The cause as text, and as a notice. Anything but an `InputError` is a bug, and is logged with its traceback."""
    if isinstance(error, InputError):
        return str(error), paragraph(str(error), "error")
    LOG.error("A widget could not be updated.", exc_info=error)
    cause = f"{type(error).__name__}: {error}"
    advice = "That is a fault in the code, not in your settings. The traceback is under View > Show Log Console."
    return cause, paragraph(f"{cause.rstrip('.')}. {advice}", "bug")
