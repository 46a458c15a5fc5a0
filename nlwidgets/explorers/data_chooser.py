"""Where a Workbench's data come from: a data set, an upload or a path."""

from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd
import traitlets
from ipywidgets import FileUpload, Text

from .. import datasets
from ..base.errors import InputError
from ..charts.lifetime import close_all
from ..charts.light import HTML, Button, HBox, VBox
from ..charts.style import set_class
from ..controls.sliders import Choice
from ..tables.grid import Ambiguous
from ..tables.reader import read_table

UPLOAD_MB = 9
DATA_SETS = {
    "auto": {"x": "horsepower", "y": "mpg"},
    "wage": {"x": "age", "y": "wage"},
    "bikeshare": {"x": "hr", "y": "bikers"},
    "prostate": {"x": "lcavol", "y": "lpsa"},
    "heart_failure": {"x": "age", "y": "DEATH_EVENT"},
    "colombia": {"x": "age", "y": "pop"},
    "simulated_curve": {"x": "x", "y": "y"},
    "simulated_classes": {"x": "x1", "second_x": "x2", "y": "group"},
}
"""Each data set's usual columns."""
_FILE, _TABLE, _UNSET = "your file", "your table", "find out"
_LIMIT = f"An upload can be {UPLOAD_MB} MB at most. Put a larger file beside the notebook, and give its path."
_MENUS: dict[str, tuple[str, dict[str, Any]]] = {
    "separator": ("Separator", {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "blanks": " "}),
    "decimal": ("Decimal mark", {"point, as in 1.5": ".", "comma, as in 1,5": ","}),
    "dayfirst": ("Dates", {"day/month": True, "month/day": False}),
    "header": ("Header", {"first row": True, "none": False, **{f"line {line}": line for line in range(1, 21)}}),
}
_BOXES = {"sheet": "Sheet", "missing": "Missing words", "text": "Text columns", "encoding": "Encoding"}


class DataChooser(VBox):
    """`value` changes whenever there is something new to `read`. `options` are those of `read_table`.

    After a read that failed as ambiguous, `answers` holds a button for each way to read the file.
    """

    value = traitlets.Int(0)

    def __init__(self, data: Any) -> None:
        self._table = None if isinstance(data, str | Path) else pd.DataFrame(data).rename(columns=str)
        start = _TABLE if self._table is not None else data if data in DATA_SETS else _FILE
        self.source = Choice([*DATA_SETS, _FILE, *[_TABLE] * (start == _TABLE)], start, "Data")
        self.upload = FileUpload(description="Upload", tooltip=_LIMIT)
        self.path = Text(str(data) if start == _FILE else "", description="or path", continuous_update=False)
        self.again = Button(description="Read again", tooltip="After a change to the file")
        # A menu's values are its labels, since a widget cannot tell header=True from header=1.
        self._meanings = {name: dict(meanings) for name, (_, meanings) in _MENUS.items()}
        self.options: dict[str, Any] = {
            name: Choice([_UNSET, *meanings], _UNSET, label) for name, (label, meanings) in _MENUS.items()
        }
        for name, label in _BOXES.items():
            self.options[name] = Text(description=label, continuous_update=False, layout={"width": "15em"})
        self.answers = HBox(_dom_classes=["nl-row"])
        self._options_row = HBox([*self.options.values(), self.again], _dom_classes=["nl-row"])
        hint = HTML(_LIMIT, _dom_classes=["nl-hint"])
        super().__init__(
            [HBox([self.source, self.upload, self.path, hint], _dom_classes=["nl-row"]), self._options_row]
        )
        self._failure: OSError | None = None
        self.upload.observe(self._uploaded, "value")
        self.path.observe(self._path_given, "value")
        self.again.on_click(self._changed)
        for control in (self.source, *self.options.values()):
            control.observe(self._changed, "value")

    @property
    def usual_columns(self) -> dict[str, str]:
        return DATA_SETS.get(self.source.value, {})

    def read(self) -> tuple[pd.DataFrame, str]:
        """The table, and the line of code that reads it."""
        source, failure, self._failure = self.source.value, self._failure, None
        set_class(self._options_row, "nl-hidden", source != _FILE)
        earlier, self.answers.children = self.answers.children, ()
        close_all(earlier)
        if failure:
            raise InputError(f"The upload could not be kept in {Path.cwd()}: {failure.strerror}. Give a path instead.")
        if source == _TABLE:
            return self._table, "# data is the table that you gave the Workbench"
        if source != _FILE:
            return getattr(datasets, source)(), f"data = nl.datasets.{source}()"
        if not (path := self.path.value.strip().strip("\"'")):
            raise InputError("Upload a file, or type its path and press Enter.")
        options = self._reading_options()
        arguments = "".join(f", {name}={value!r}" for name, value in options.items())
        try:
            return read_table(path, **options), f"data = nl.read_table({path!r}{arguments})"
        except Ambiguous as doubt:
            self.answers.children = [self._answer(doubt.option, choice) for choice in doubt.choices]
            raise InputError(f"{doubt.problem} Which is it?") from doubt

    def _reading_options(self) -> dict[str, Any]:
        options = {
            name: own[label] for name, own in self._meanings.items() if (label := self.options[name].value) in own
        }
        for name in _BOXES:
            if text := self.options[name].value.strip():
                options[name] = [word.strip() for word in text.split(",")] if name in ("missing", "text") else text
        return options

    def _answer(self, option: str, choice: Any) -> Button:
        menu, meanings = self.options[option], self._meanings[option]
        label = next((label for label, own in meanings.items() if repr(own) == repr(choice)), f"line {choice}")

        def settle(_: Button) -> None:
            with self.hold_trait_notifications():
                if label not in meanings:
                    meanings[label] = choice
                    menu.options = [_UNSET, *meanings]
                menu.value = label

        button = Button(description=f"{menu.description}: {label}", button_style="primary")
        button.on_click(settle)
        return button

    def _changed(self, _: Any = None) -> None:
        self.value += 1

    def _path_given(self, _: Any = None) -> None:
        """The last file's reading options would misread the next."""
        with self.hold_trait_notifications():
            for name, control in self.options.items():
                control.value = _UNSET if name in _MENUS else ""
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
        self.upload.value = ()  # Otherwise the same file again would be no change.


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
