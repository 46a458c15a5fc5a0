"""A table with cells to fill in."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from ipywidgets import HTML, GridBox, HTMLMath, Layout, Widget
from ipywidgets.widgets.widget_string import TextStyle

from ..judging.cells import read_cells
from ..prose import markdown_table, prose
from .form import Form, as_text, show_mark


class CellsForm(Form):
    """Each of `rows` is its name and then its cells: Markdown, or None for a box. `labels` name the boxes' columns."""

    def __init__(
        self, header: Sequence[str], labels: Sequence[str], rows: Sequence[Sequence[Any]], advice: str = ""
    ) -> None:
        self.header, self.rows = header, rows
        self.boxes: list[list[Any]] = []
        shared, style = Layout(), TextStyle()
        cells: list[Widget] = [HTMLMath(prose(name), layout=shared, _dom_classes=["nl-head"]) for name in header]
        for name, *row in rows:
            boxes = {
                place: self.text_box(f"{label}, {name.strip('*')}", layout=shared, style=style)
                for place, (label, cell) in enumerate(zip(labels, row, strict=True))
                if cell is None
            }
            cells.append(HTML(prose(name), layout=shared))
            cells += [boxes.get(place) or HTML(prose(cell), layout=shared) for place, cell in enumerate(row)]
            self.boxes += [list(boxes.values())] if boxes else []
        columns = Layout(grid_template_columns=f"repeat({len(header)}, minmax(min-content, max-content))")
        grid = GridBox(cells, layout=columns, _dom_classes=["nl-cells", *["nl-roomy"] * bool(advice)])
        super().__init__([grid, HTML(prose(advice, "hint"))])

    def collect(self) -> list[list[str]]:
        return [[box.value for box in row] for row in self.boxes]

    def fill(self, answer: Any) -> None:
        for box, value in zip(_flat(self.boxes), _flat(answer), strict=True):
            box.value = as_text(value)

    def read(self, answer: Any) -> object:
        return read_cells(answer, list(map(len, self.boxes)))

    def mark(self, marks: Sequence[str]) -> None:
        for box, mark in zip_longest(_flat(self.boxes), marks, fillvalue=""):
            show_mark(box, mark)

    def worked(self, key: Any) -> str:
        values = iter(f"{float(value):.10g}".replace("-", "−") for value in _flat(key))
        return markdown_table(self.header, [[next(values) if c is None else c for c in row] for row in self.rows])

    def on_paper(self) -> str:
        return markdown_table(self.header, [["…" if cell is None else cell for cell in row] for row in self.rows])


def _flat(rows: Iterable[Iterable[Any]]) -> list[Any]:
    return [cell for row in rows for cell in row]
