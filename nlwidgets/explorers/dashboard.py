"""The one update loop, and what every explorer has: notes, errors, reset, large type, save and close."""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from ipywidgets import Widget

from ..base.errors import InputError
from ..base.limits import one_of
from ..base.notes import gathering_notes
from ..charts.chart import Chart, in_rows
from ..charts.lifetime import Owner
from ..charts.light import HTML, HBox, VBox, drafting
from ..charts.markup import paragraph, show
from ..charts.style import READOUT_TYPE, set_class
from ..charts.wire import ONE_AT_A_TIME, Wire
from ..compute.model import Model
from ..compute.sample import Sample
from .control_panel import ControlPanel
from .failures import explain
from .remembered import Remembered

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class _Settled:
    """An attribute that a cell never reads half-way through an update on another thread."""

    def __init__(self, default: Any) -> None:
        self._default = default

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, dashboard: Any, _: type) -> Any:
        with ONE_AT_A_TIME:
            return self if dashboard is None else vars(dashboard).get(self._name, self._default)

    def __set__(self, dashboard: Any, value: Any) -> None:
        vars(dashboard)[self._name] = value


class Dashboard(Remembered, Owner, VBox):
    """A subclass makes its controls and charts, calls `launch`, and writes `update`.

    `update` gets the controls' values by name, draws, and returns the pieces of the readout. If it raises,
    the charts lose their results and the cause shows in their place until a later update succeeds.
    """

    model: Any = _Settled(None)
    """The model on screen, or None if the controls describe none."""
    fit: Any = _Settled(None)
    """Its fit, or None while there is an `error`."""
    error = _Settled("")
    notes = _Settled(())
    _watched: Sequence[Any] = ()
    _wire: Wire | None = None

    def __init_subclass__(cls) -> None:
        """An explorer's widgets reach the browser once it is built, each in a single message."""
        super().__init_subclass__()
        if "__init__" in vars(cls):
            cls.__init__ = drafting()(cls.__init__)  # type: ignore[method-assign]

    def launch(
        self,
        controls: Mapping[str, Any],
        charts: Sequence[Chart],
        large: bool = False,
        hint: str = "",
        extras: Sequence[Widget] = (),
        visible: Sequence[str] | None = None,
    ) -> None:
        """Lay out and draw. `extras` are buttons and the like. `visible` is as for `ControlPanel`."""
        self.controls, self.charts = MappingProxyType(dict(controls)), tuple(charts)
        self._start = self.values
        self._shown: dict[str, Any] | None = None
        self._is_held = self._is_updating = False
        self.readout = HTML(_dom_classes=["nl-readout"])
        self.panel = ControlPanel(controls, extras, visible, hint)
        self.panel.reset.on_click(lambda _: self.reset())
        self.panel.large.observe(self._set_type_size, "value")
        rows = [HBox(row, _dom_classes=["nl-chart-row"]) if row[1:] else row[0] for row in in_rows(charts)]
        body = HBox([VBox(rows, _dom_classes=["nl-charts"]), self.readout], _dom_classes=["nl-body"])
        super().__init__(_dom_classes=["nl", "nl-explorer"])
        self.offstage = [*self.offstage, *self.panel.widgets]
        self.large = large
        self._watched = list(controls.values())
        for control in self._watched:
            control.observe(self._changed, "value")
        self.refresh()
        self._wire = Wire(self.panel.box, body, *self.offstage, around=self.holding)
        self.children = (self._wire.script, self.panel.box, body)

    def update(self, *args: Any, **values: Any) -> Iterable[str]:
        raise NotImplementedError

    @property
    def values(self) -> dict[str, Any]:
        """Each control's value, by name."""
        return {name: control.value for name, control in self.controls.items()}

    @property
    def code(self) -> str:
        """An expression in `nl` that rebuilds `model`."""
        return "" if self.model is None else repr(self.model)

    @property
    def large(self) -> bool:
        """Whether the type is large enough for a projector."""
        return bool(self.panel.large.value)

    @large.setter
    def large(self, is_large: bool) -> None:
        self.panel.large.value = bool(is_large)

    def use(self, model: Model[Any], sample: Sample) -> Any:
        """Make `model` the one on screen and return its fit, which is reused if nothing about it has changed."""
        self.model, earlier, self.fit = model, self.fit, None
        is_same = earlier is not None and earlier.model == model and earlier.sample is sample
        self.fit = earlier if is_same else model.fit_sample(sample)
        self.note(*self.fit.notes)
        return self.fit

    def note(self, *sentences: str) -> None:
        """Say something above the readout, for this update."""
        self.notes = tuple(dict.fromkeys((*self.notes, *sentences)))

    def refresh(self) -> None:
        """Run the update, even if no control has changed."""
        with self._frame():
            self._shown, self.model, self.error = self.values, None, ""
            self.notes = ()
            with gathering_notes() as warned:
                try:
                    self._is_updating = True
                    self._details = "".join(self.update(**self._shown))
                except Exception as error:  # In a callback a student would see nothing at all.
                    self.fit, (self.error, self._details) = None, explain(error)
                    for chart in self.charts:
                        chart.clear()
                finally:
                    self._is_updating = False
            for chart in self.charts:
                chart.is_fresh = False
            self.note(*warned)
            notes = [paragraph(note, "note") for note in (self.reminder, *self.notes) if note]
            code = f"<p><code>{show(code)}</code></p>" if (code := self._call_to_fit()) else ""
            self.readout.value = "".join([*notes, self._details, code])
            self.still_changed()

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Change several controls, with one update at the end."""
        with self._frame():
            was_held, self._is_held = self._is_held, True
            try:
                yield
            finally:
                self._is_held = was_held
                self._changed()

    def reset(self) -> None:
        """Put every control back where it started."""
        with self.holding():
            self.reminder, self._shown = "", None
            for chart in self.charts:
                chart.is_fresh = True
            for name, value in self._start.items():
                self.controls[name].value = value
                if reset_extras := getattr(self.controls[name], "reset_extras", None):
                    reset_extras()

    def caption(self) -> list[str]:
        """The lines of text beneath a saved picture."""
        return [line for line in (self._call_to_fit(), self.error, *self.notes) if line]

    def figure(self, caption: bool = False) -> "Figure":
        """The charts as they stand, as a matplotlib figure with an `Axes` for each. `caption` adds the notes."""
        from ..charts.paper import paper_figure

        with ONE_AT_A_TIME:
            return paper_figure(self._visible_charts(), self.caption() if caption else (), self.large)

    def save(self, path: str | Path, caption: bool = True) -> Path:
        """Write `figure` to a .png, .svg or .pdf file. Needs no browser."""
        from ..charts.still import file_content

        path = Path(path).expanduser()
        one_of("The file's ending", path.suffix.lower(), (".png", ".svg", ".pdf"))
        content = file_content(self.figure(caption), path.suffix.lower()[1:], dpi=300)
        try:
            path.write_bytes(content)
        except OSError as error:
            raise InputError(f"{path} could not be written: {error.strerror}. Choose another place.") from error
        return path

    def picture(self) -> bytes:
        """A quick PNG of the charts as they look on screen."""
        from ..charts.still import still_picture

        return still_picture(self._visible_charts(), self.caption(), self.large)

    def close(self) -> None:
        """Free every widget that the explorer made. Controls that were passed in stay open."""
        for control in self._watched:
            control.unobserve(self._changed, "value")
        self._watched = ()
        super().close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{f' of {self.code}' if self.code else ''}>"

    def still(self) -> dict[str, Any]:
        return {"image/png": base64.b64encode(self.picture()).decode(), READOUT_TYPE: str(self._details)}

    def _visible_charts(self) -> list[Chart]:
        return [chart for chart in self.charts if "nl-hidden" not in chart._dom_classes]

    def _call_to_fit(self) -> str:
        """`code`, followed by the options of the fit if it has any."""
        options = self.fit.sample.options if self.fit is not None and self.code == repr(self.fit.model) else {}
        given = [f"{name}={value!r}" if isinstance(value, str) else f"{name}=…" for name, value in options.items()]
        model = f"({self.code})" if ") + " in self.code or ") * " in self.code else self.code
        return f"{model}.fit(…, {', '.join(given)})" if given else self.code

    def _frame(self) -> AbstractContextManager[None]:
        return self._wire.frame() if self._wire else nullcontext()

    def _changed(self, change: Any = None) -> None:
        with self._frame():  # Also waits for an update on another thread.
            shown, values = self._shown, self.values
            if self._is_updating and shown is not None:  # An update allows for what it changes itself.
                shown |= {name: values[name] for name in values if change and self.controls[name] is change.owner}
            elif not self._is_held and (shown is None or not all(_is_same(values[n], shown[n]) for n in values)):
                self.refresh()

    def _set_type_size(self, change: Any) -> None:
        set_class(self, "nl-large", change.new)
        for chart in self.charts:
            chart.set_large(change.new)


def _is_same(first: Any, second: Any) -> bool:
    """Arrays and tables compare cell by cell, so they count as the same only if they are one object."""
    return first is second or (type(first) is type(second) and (first == second) is True)
