"""A table with cells to fill in."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..judging.cells import cells_of
from ..prose import markdown_table, prose, verbatim
from .form import Entries, Form, as_text, text_box


class CellsForm(Form):
    """Each of `rows` is its name and then its cells: Markdown, or None for a box. `labels` name the boxes' columns."""

    def __init__(
        self, header: Sequence[str], labels: Sequence[str], rows: Sequence[Sequence[Any]], advice: str = ""
    ) -> None:
        self.header, self.labels, self.rows, self.advice = header, labels, rows, advice
        self.widths = [row.count(None) for row in rows if None in row]
        self.empty = [""] * sum(self.widths)

    def html(self) -> str:
        def line(name: str, *cells: str | None) -> str:
            contents = (
                text_box(f"{label}, {name.strip('*')}") if cell is None else prose(cell)
                for label, cell in zip(self.labels, cells, strict=True)
            )
            return f'<tr><th scope="row">{prose(name)}</th>{"".join(f"<td>{cell}</td>" for cell in contents)}</tr>'

        head = "".join(f'<th scope="col">{prose(name)}</th>' for name in self.header)
        table = f"<thead><tr>{head}</tr></thead><tbody>{''.join(line(*row) for row in self.rows)}</tbody>"
        size = "nl-roomy" if self.advice else ""
        return (
            f'<div class="nl-scroll"><table class="nl-cells {size}">{table}</table></div>{prose(self.advice, "hint")}'
        )

    def answer_of(self, entries: Entries) -> list[list[str]]:
        cells = iter(entries)
        return [[next(cells) for _ in range(width)] for width in self.widths]

    def entries_of(self, answer: Any) -> Entries:
        return [as_text(cell) for row in answer for cell in row]

    def read(self, answer: Any) -> object:
        """One cell that cannot be read does not lose the others."""
        return cells_of(answer, self.widths)

    def faults(self, answer: Any) -> tuple[str, ...]:
        faults = tuple("unreadable" if cell.problem else "" for cell in cells_of(answer, self.widths))
        return faults if any(faults) else ()

    def worked(self, key: Any) -> str:
        return self._filled(f"{float(value):.10g}".replace("-", "−") for value in self.entries_of(key))

    def on_paper(self, entries: Entries) -> str:
        return self._filled(verbatim(entry) or "…" for entry in entries)

    def _filled(self, texts: Iterable[str]) -> str:
        cells = iter(texts)
        return markdown_table(self.header, [[next(cells) if c is None else c for c in row] for row in self.rows])
