"""Where a Workbench's data come from: a data set, an upload or a path."""

from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd
import traitlets
from ipywidgets import FileUpload, Text

from .. import datasets
from ..base.errors import InputError
from ..charts.light import HTML, HBox, VBox
from ..controls.sliders import Choice
from ..tables.reader import read_table

UPLOAD_MB = 9
DATA_SETS = {
    "auto": ("horsepower", "mpg"),
    "wage": ("age", "wage"),
    "prostate": ("lcavol", "lpsa"),
    "heart_failure": ("age", "DEATH_EVENT"),
    "colombia": ("age", "pop"),
    "simulated_curve": ("x", "y"),
    "simulated_classes": ("x1", "group"),
}
_FILE, _TABLE = "your file", "your table"
_LIMIT = (
    f"Uploads here can be {UPLOAD_MB} MB at most: Jupyter drops a larger one without a word. Put a larger file "
    "beside the notebook with the file browser, and give its path."
)


class DataChooser(VBox):
    """`value` changes whenever there is something new to `read`."""

    value = traitlets.Int(0)

    def __init__(self, data: Any) -> None:
        self._table = None if isinstance(data, str | Path) else pd.DataFrame(data)
        start = _TABLE if self._table is not None else data if data in DATA_SETS else _FILE
        self.source = Choice([*DATA_SETS, _FILE, *[_TABLE] * (start == _TABLE)], start, "Data")
        self.upload = FileUpload(description="Upload", accept=".csv,.tsv,.txt,.dat,.xlsx")
        self.path = Text(str(data) if start == _FILE else "", description="or path", continuous_update=False)
        self.options = {
            "decimal": Choice({"find out": None, "1.5": ".", "1,5": ","}, None, "Decimal mark"),
            "dayfirst": Choice({"find out": None, "day/month": True, "month/day": False}, None, "Dates"),
            "header": Choice(
                {"find out": None, "yes": True, "none": False, **{f"line {n}": n for n in range(2, 21)}}, None, "Header"
            ),
            "sheet": _box("Sheet"),
            "missing": _box("Missing words"),
            "text": _box("Text columns"),
        }
        self._options_row = HBox(list(self.options.values()), _dom_classes=["nl-row"])
        first_row = HBox([self.source, self.upload, self.path], _dom_classes=["nl-row"])
        super().__init__([first_row, HTML(_LIMIT, _dom_classes=["nl-hint"]), self._options_row])
        self._failure: OSError | None = None
        self.upload.observe(self._uploaded, "value")
        self.path.observe(self._path_given, "value")
        for control in (self.source, *self.options.values()):
            control.observe(self._changed, "value")

    @property
    def usual_columns(self) -> tuple[str, str] | None:
        return DATA_SETS.get(self.source.value)

    def read(self) -> tuple[pd.DataFrame, str]:
        """The table, and the line of code that reads it."""
        source, failure, self._failure = self.source.value, self._failure, None
        self._options_row.layout.display = None if source == _FILE else "none"
        if failure:
            raise InputError(f"The upload could not be kept in {Path.cwd()}: {failure.strerror}. Give a path instead.")
        if source == _TABLE:
            return self._table, "# data is the table that you gave the Workbench"
        if source != _FILE:
            return getattr(datasets, source)(), f"data = nl.datasets.{source}()"
        if not (path := self.path.value.strip().strip("\"'")):
            raise InputError("Upload a CSV, TSV, text or xlsx file, or type its path and press Enter.")
        options = {name: control.value for name, control in self.options.items() if control.value not in (None, "")}
        options |= {
            name: [w.strip() for w in options[name].split(",")] for name in ("missing", "text") if name in options
        }
        arguments = "".join(f", {name}={value!r}" for name, value in options.items())
        return read_table(path, **options), f"data = nl.read_table({path!r}{arguments})"

    def _changed(self, _: Any = None) -> None:
        self.value += 1

    def _path_given(self, _: Any = None) -> None:
        """The last file's reading options would misread the next."""
        with self.hold_trait_notifications():
            for control in self.options.values():
                control.value = "" if isinstance(control, Text) else None
            self.source.value = _FILE
            self._changed()

    def _uploaded(self, change: Any) -> None:
        for file in change.new:
            with self.hold_trait_notifications():
                try:
                    self.path.value = _keep(file["name"], bytes(file["content"]))
                except OSError as error:
                    self._failure = error
                self._path_given()


def _box(description: str) -> Text:
    return Text(description=description, continuous_update=False, layout={"width": "16em"})


def _keep(name: str, content: bytes) -> str:
    """Save an upload beside the notebook, so that the code shown can read it, and never over another file."""
    path = wanted = Path(PureWindowsPath(name).name.lstrip(".") or "upload")
    for number in count(2):
        if not path.exists():
            path.write_bytes(content)
        if path.is_file() and path.read_bytes() == content:
            break
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return str(path)
