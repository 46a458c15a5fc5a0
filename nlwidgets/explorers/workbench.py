"""From a data set or a file to an explorer, and the code for it, without typing any."""

from collections.abc import Callable
from typing import Any

import pandas as pd

import nlwidgets

from ..base.errors import InputError
from ..base.notes import gathering_notes
from ..charts.lifetime import Owner
from ..charts.light import HTML, HBox, VBox
from ..charts.markup import Markup, facts, paragraph, show
from ..charts.shown import Shown
from ..charts.style import stylesheet
from ..compute.columns import find_column
from ..controls.sliders import Choice
from .data_chooser import DataChooser
from .failures import explain

METHODS = {
    "Spline": ("SplineExplorer", (1,)),
    "Polynomial": ("PolynomialExplorer", (1,)),
    "Steps": ("StepsExplorer", (1,)),
    "Pieces and continuity": ("ContinuityExplorer", (1,)),
    "Finite difference": ("DifferenceExplorer", (1,)),
    "Smoothing spline": ("SmoothingExplorer", (1,)),
    "Local regression": ("LocalExplorer", (1,)),
    "Cross-validation": ("ValidationExplorer", (1,)),
    "Nearest neighbours": ("NeighbourExplorer", (1, 2)),
    "MARS": ("MarsExplorer", (1, 2)),
    "GAM": ("GamExplorer", (1, 2)),
    "Decision boundary": ("BoundaryExplorer", (2,)),
    "3-D surface": ("SurfaceExplorer", (2,)),
}
"""Each method's explorer, and the numbers of predictors that it takes."""


class Workbench(Shown, Owner, VBox):
    """Pick a data set, upload a file or give a path; choose columns and a method; get the explorer and its code.

    `data` is a data set's name, a path or a DataFrame.

    >>> print(nl.Workbench("auto", x="weight", y="mpg", method="Polynomial").code)
    data = nl.datasets.auto()
    nl.PolynomialExplorer(data, x='weight', y='mpg')
    """

    explorer: Any = None
    data: Any = None
    code = ""
    """The lines that read the data and build the explorer."""
    error = ""

    def __init__(self, data: Any = "auto", x: str | None = None, y: str | None = None, method: str = "Spline") -> None:
        columns = {
            name: Choice([None], None, label) for name, label in (("x", "x"), ("second_x", "Second x"), ("y", "y"))
        }
        self.controls = {**columns, "method": Choice(list(METHODS), method, "Method")}
        self.chooser = DataChooser(data)
        self._status = HTML(_dom_classes=["nl-readout"])
        self._place, self._code = VBox(), HTML()
        self._about, self._is_listing = "", False
        row = HBox(list(self.controls.values()), _dom_classes=["nl-row"])
        super().__init__([stylesheet(), self.chooser, row, self._status, self._place, self._code], _dom_classes=["nl"])
        self._attempt(lambda: self._load(x, y))
        self.chooser.observe(lambda _: self._attempt(self._load), "value")
        for control in self.controls.values():
            control.observe(self._chosen, "value")

    def _chosen(self, _: Any) -> None:
        if self.data is not None and not self._is_listing:
            self._attempt(self._explore)

    def _attempt(self, step: Callable[[], None]) -> None:
        """Take the old explorer away first, so that a failure never leaves it looking current."""
        earlier, self.explorer, self.code, self.error = self.explorer, None, "", ""
        notice = ""
        try:
            step()
        except Exception as error:  # In a callback a student would see nothing at all.
            self.error, notice = explain(error)
        self._place.children = [self.explorer] if self.explorer else []
        self._status.value = self._about + notice
        self._code.value = f"<p>To use this in a notebook:</p><pre><code>{show(self.code)}</code></pre>" * bool(
            self.code
        )
        if earlier:
            earlier.close()
        self.still_changed()

    def _load(self, x: str | None = None, y: str | None = None) -> None:
        self.data, self._about = None, ""
        with gathering_notes() as warned:
            self.data, self._reading = self.chooser.read()
        notes = [paragraph(note, "note") for note in warned]
        self._about = Markup(facts({"rows": len(self.data), "columns": self.data.shape[1]}) + "".join(notes))
        names = list(map(str, self.data.columns))
        varied = [name for name in names if find_column(self.data, name).nunique() > 1]
        numeric = [name for name in varied if find_column(self.data, name).dtype.kind in "fiuM"] or names
        usual_x, usual_y = self.chooser.usual_columns or (numeric[0], numeric[-1])
        self._is_listing = True
        for name, start in (("x", usual_x), ("second_x", None), ("y", usual_y)):
            unused = [("(none)", None)] * (name == "second_x")
            self.controls[name].options = [*unused, *zip(names, names, strict=True)]
            self.controls[name].index = 0 if start is None else names.index(start)
        try:
            for name, given in (("x", x), ("y", y)):
                if given is not None:
                    find_column(self.data, given)
                    self.controls[name].value = given
        finally:
            self._is_listing = False
        self._explore()

    def _explore(self) -> None:
        x, second, y, method = (control.value for control in self.controls.values())
        name, counts = METHODS[method]
        predictors = [x, second] if second is not None and 2 in counts else [x]
        self.controls["second_x"].disabled = 2 not in counts
        if len(predictors) not in counts:
            raise InputError(f"{method} needs two predictors. Choose a second x.")
        if len({*predictors, y}) <= len(predictors):
            raise InputError("A column is chosen twice. Choose different columns for x and y.")
        arguments = {"x": predictors if len(predictors) > 1 else x, "y": y}
        response = pd.Series(find_column(self.data, y)).dropna()
        if response.dtype.kind in "fiu" and set(response.unique()) == {0, 1}:
            arguments["family"] = "binomial"
        self.explorer = getattr(nlwidgets, name)(self.data, **arguments)
        self.explorer.outer = self
        call = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
        self.code = f"{self._reading}\nnl.{name}(data, {call})"

    def __repr__(self) -> str:
        return "<Workbench>"

    def still(self) -> dict[str, Any]:
        return self.explorer.still() if self.explorer else {}
