"""A plain widget model, with an ES module to serve it."""

from typing import Any

import anywidget
import traitlets

from .light import Light


class Script(Light, anywidget.AnyWidget):
    """Ships the module `source`, which finds `target` with `model.widget_manager.get_model(model.get("target"))`.

    State and messages belong on the target: an anywidget whose module takes over two seconds to load, as on a busy
    page, ignores the kernel from then on.
    """

    _esm = traitlets.Unicode().tag(sync=True)
    _css = traitlets.Unicode().tag(sync=True)
    target = traitlets.Any().tag(sync=True, to_json=lambda widget, _: widget and widget.model_id)

    def __init__(self, source: str, target: Any, **traits: Any) -> None:
        super().__init__(_esm=source, target=target, **traits)
