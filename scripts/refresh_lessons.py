"""Run solved lessons and keep their printed results for nbval: python -m scripts.refresh_lessons [--keys] [FILE ...]

Widgets and pictures are not kept, since saved widgets reopen as errors; their cells are tagged so that nbval
runs them without comparing. Each lesson's questions and keys go to its file in lessons/nlwidgets-keys, from which
student copies are written. With --keys, only those files are refreshed.
"""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from nlwidgets.course.copies.solved import is_of_course, solved

IGNORED = "nbval-ignore-output"


def is_printed(output):
    data = output.get("data", {})
    is_widget_or_picture = any(kind.startswith(("application/vnd.jupyter", "image/")) for kind in data)
    return output.get("name") != "stderr" and not is_widget_or_picture


def refresh_keys(path):
    if is_of_course(path):
        solved(path, run=True).remember()


def refresh(path):
    notebook = nbformat.read(path, 4)
    with tempfile.TemporaryDirectory() as folder:
        options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
        NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}, **options).execute()
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for warning in (output.text for output in cell.outputs if output.get("name") == "stderr"):
                print(f"{path.name} warns: {warning}")
            tags = [tag for tag in cell.metadata.pop("tags", []) if tag != IGNORED]
            if not all(map(is_printed, cell.outputs)):
                cell.outputs, tags = [], [*tags, IGNORED]
            cell.metadata.update({"tags": tags} if tags else {})
    nbformat.write(notebook, path)
    refresh_keys(path)


if __name__ == "__main__":
    named = [Path(argument) for argument in sys.argv[1:] if argument != "--keys"]
    for lesson in named or sorted(Path(__file__).parents[1].glob("lessons/*.ipynb")):
        (refresh_keys if "--keys" in sys.argv else refresh)(lesson)
