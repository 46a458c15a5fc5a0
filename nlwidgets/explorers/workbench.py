"""From a data set or a file to an explorer, and the code for it, without typing any."""

from collections.abc import Sequence
from typing import Any

import traitlets

from ..base.errors import InputError
from ..base.limits import column_names
from ..base.notes import gathering_notes
from ..charts.lifetime import Owner
from ..charts.light import HTML, HBox, VBox
from ..charts.markup import paragraph, show
from ..charts.shown import Shown
from ..charts.style import stylesheet
from ..compute.columns import find_column
from ..compute.family import FAMILIES
from ..controls.sliders import Choice
from .data_chooser import DataChooser
from .data_preview import preview
from .failures import explain
from .methods import METHODS
from .rebuild import rebuilding_code

_COLUMNS = {"x": "x", "second_x": "Second x", "y": "y", "weights": "Weights", "offset": "Offset"}
_NONE = {"(none)": None}


class Workbench(Shown, Owner, VBox):
    """Pick a data set, upload a file or give a path; choose columns and a method; get the explorer and its code.

    `data` is a data set's name, a path or a DataFrame. `x` is a column or a list of two; `weights` is a column's name.

    >>> print(nl.Workbench("auto", x="weight", y="mpg", method="Polynomial").code)
    data = nl.datasets.auto()
    nl.PolynomialExplorer(data, x='weight', y='mpg')
    """

    explorer: Any = None
    data: Any = None
    error = ""
    _choices = traitlets.Int(0)
    """Rises with each change to a control, so that holding notifications makes several changes one."""

    def __init__(
        self,
        data: Any = "auto",
        x: str | Sequence[str] | None = None,
        y: str | None = None,
        method: str = "Spline",
        family: str | None = None,
        weights: str | None = None,
        offset: str | None = None,
    ) -> None:
        if len(predictors := () if x is None else column_names("x", x)) > 2:
            raise InputError(f"x={x!r} will not do. Give one column, or a list of two.")
        columns = {name: Choice(_NONE, None, label) for name, label in _COLUMNS.items()}
        families = {"find out": None} | {name.replace("_", " "): name for name in FAMILIES}
        self.controls = {
            **{name: columns.pop(name) for name in ("x", "second_x", "y")},
            "method": Choice(list(METHODS), method, "Method"),
            "family": Choice(families, family, "Family"),
            **columns,
        }
        self.chooser = DataChooser(data)
        self._preview, self._notice = (HTML(_dom_classes=["nl-readout"]) for _ in range(2))
        self._place = VBox()
        self._wanted = dict(zip(_COLUMNS, predictors, strict=False)) | {"y": y, "weights": weights, "offset": offset}
        self._failure: Exception | None = None
        row = HBox(list(self.controls.values()), _dom_classes=["nl-row"])
        parts = [self.chooser, self._preview, row, self._notice, self.chooser.answers, self._place]
        super().__init__([stylesheet(), *parts], _dom_classes=["nl", "nl-workbench"])
        self.observe(self._show, "_choices")
        for control in self.controls.values():
            control.observe(self._chosen, "value")
        self._load(is_first=True)
        self.chooser.observe(lambda _: self._load(), "value")

    @property
    def code(self) -> str:
        """The lines that read the data and build the explorer as it stands."""
        if self.explorer is None:
            return ""
        return f"{self._reading}\n{rebuilding_code(self.explorer, self._arguments, self._start)}"

    def _chosen(self, _: Any = None) -> None:
        self._choices += 1

    def _load(self, is_first: bool = False) -> None:
        """A column stays chosen for as long as the user's own data have it."""
        if self.data is not None:
            self._wanted = {name: self.controls[name].value for name in _COLUMNS}
        if self.chooser.usual_columns and not is_first:
            self._wanted = {}
        self.data, self._failure, self._preview.value = None, None, ""
        with self.hold_trait_notifications(), gathering_notes() as warned:
            try:
                self.data, self._reading = self.chooser.read()
                self._preview.value = preview(self.data) + "".join(paragraph(note, "note") for note in warned)
                for name in filter(None, self._wanted.values()) if is_first else ():
                    find_column(self.data, name)
            except Exception as error:
                self._failure = error
            self._list_columns()
            self._chosen()

    def _list_columns(self) -> None:
        names = [] if self.data is None else list(self.data.columns)
        numeric = [name for name in names if self.data[name].dtype.kind in "fiuMm" and self.data[name].nunique() > 1]
        spare = numeric or names or [None]
        starts = {"x": spare[0], "y": spare[-1]} | self.chooser.usual_columns
        starts |= {name: column for name, column in self._wanted.items() if column in names}
        for name in _COLUMNS:
            options = list(zip(names, names, strict=True))
            if name not in ("x", "y") or not names:
                options[:0] = _NONE.items()
            control, values = self.controls[name], [value for _, value in options]
            control.options = options
            control.index = values.index(starts.get(name)) if starts.get(name) in values else 0

    def _show(self, _: Any) -> None:
        """The old explorer goes first, so that a failure never leaves it looking current."""
        earlier, self.explorer, failure = self.explorer, None, self._failure
        if self.data is not None:  # Only a failed read outlasts the next choice.
            self._failure = None
        try:
            if not failure:
                self._explore()
        except Exception as error:  # In a callback a student would see nothing at all.
            failure = error
        self.error, self._notice.value = explain(failure) if failure else ("", "")
        self._place.children = [self.explorer, self._code] if self.explorer else []
        if earlier:
            earlier.close()
        self.still_changed()

    def _explore(self) -> None:
        chosen = {name: control.value for name, control in self.controls.items()}
        method, y = METHODS[chosen["method"]], chosen["y"]
        usable = method.options | ({"second_x"} if 2 in method.counts else set())
        for name in ("second_x", "family", "weights", "offset"):
            self.controls[name].disabled = name not in usable
        given = {name: chosen[name] for name in self.controls if name in usable and chosen[name] is not None}
        predictors = [chosen["x"], given.pop("second_x")] if "second_x" in given else [chosen["x"]]
        if len(predictors) not in method.counts:
            raise InputError(f"{chosen['method']} needs two predictors. Choose a second x.")
        if len({*predictors, y}) <= len(predictors):
            raise InputError("A column is chosen twice. Choose different columns for x and y.")
        response = find_column(self.data, y).dropna()
        is_number = response.dtype.kind in "fiu"
        if is_number and "family" in usable and set(response.unique()) == {0, 1}:
            given = {"family": "binomial"} | given
        is_least_squares = is_number and given.get("family", "gaussian") == "gaussian" and "offset" not in given
        self._arguments = method.arguments(predictors, is_least_squares) | {"y": y} | given
        explorer = method.explorer(data=self.data, **self._arguments)
        self._start, self._code = explorer.values, HTML()
        # The code changes in the explorer's own frames, and closes with it.
        explorer.offstage = [*explorer.offstage, self._code]
        explorer._wire.adopt(self._code)
        explorer.panel.large.observe(lambda _: self.still_changed(), "value")
        self.explorer, explorer.outer = explorer, self

    def __repr__(self) -> str:
        return "<Workbench>"

    def still_changed(self) -> None:
        if self.explorer:
            self._code.value = f"<p>To use this in a notebook:</p><pre><code>{show(self.code)}</code></pre>"
        super().still_changed()

    def still(self) -> dict[str, Any]:
        return self.explorer.still() if self.explorer else {}
