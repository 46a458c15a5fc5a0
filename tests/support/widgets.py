"""Work widgets from code as the browser would, and read back what they draw."""

import ipywidgets
import numpy as np
from ipywidgets.widgets.widget import _instances

from nlwidgets.controls.knot_picker import KnotPicker


def open_widgets():
    return set(_instances)


def settings(control, count=5):
    """Values across a control's whole range."""
    if isinstance(control, KnotPicker):
        inside = np.linspace(control.low, control.high, 7)[1:-1]
        return [(), tuple(inside[:1]), tuple(inside[::2]), tuple(inside)]
    if hasattr(control, "labels"):
        rows = [control.label(place) for place in range(count)]
        return [(row,) for row in rows] if hasattr(control, "toggle") else rows
    if hasattr(control, "sliders"):
        return list(zip(*(settings(slider, count) for slider in control.sliders), strict=False))
    if isinstance(control, ipywidgets.Checkbox | ipywidgets.ToggleButton):
        return [not control.value, control.value]
    if hasattr(control, "_options_values"):
        options = list(control._options_values)
        return [tuple(options[:1]), tuple(options)] if isinstance(control.value, tuple) else options
    if isinstance(control, ipywidgets.FloatLogSlider):
        return (control.base ** np.linspace(control.min, control.max, count)).tolist()
    if hasattr(control, "min") and hasattr(control, "max"):
        values = np.linspace(control.min, control.max, count)
        return sorted({round(value) for value in values}) if isinstance(control.value, int) else values.tolist()
    raise TypeError(f"No range is known for {type(control).__name__}")


def sweep(explorer, count=5):
    """Move each control in turn through its range, yielding (name, value) after each move."""
    for name, control in explorer.controls.items():
        start = control.value
        for value in settings(control, count):
            control.value = value
            yield name, value
        control.value = start


def drawn_lines(layer):
    """The (x, y) of each unfilled line in a `Paths` layer's mark, as the browser receives them."""
    mark = layer.mark
    if not mark.visible:
        return []
    rows = zip(*np.broadcast_arrays(np.atleast_2d(mark.x), np.atleast_2d(mark.y)), mark.fill_opacities, strict=True)
    return [(x, y) for x, y, fill in rows if not fill]


def drag(handles, index, *places, late=False):
    """Send a drag's messages. With `late` the last position arrives after its end, as with a busy kernel."""
    mark = handles.mark
    x, y = np.array(mark.x), np.array(mark.y)

    def event(name):
        receive(mark, {"event": name, "index": index, "point": {"x": x[index], "y": y[index]}})

    def position():
        with mark.hold_trait_notifications():
            mark.x, mark.y = x.copy(), y.copy()

    event("drag_start")
    for number, place in enumerate(places, 1):
        x[index], y[index] = place if np.ndim(place) else (place, y[index])
        if not (late and number == len(places)):
            position()
    event("drag_end")
    if late:
        position()


def receive(widget, content):
    """Give a widget a custom message, as from the browser."""
    widget.comm.handle_msg({"content": {"data": {"method": "custom", "content": content}}, "buffers": []})
