import sys

import pytest

from nlwidgets.charts.lifetime import close_all
from nlwidgets.course.copies import collector, solved
from nlwidgets.course.copies.cells import as_python, code_cells
from nlwidgets.exercises import questions, registry


@pytest.fixture
def quick_keys(monkeypatch, tmp_path):
    """Run solved notebooks in this process, since starting a kernel for each case would be slow."""

    def run_here(notebook, folder):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("NLWIDGETS_ANSWERS", "restored afterwards")
            patch.setattr(registry, "listeners", [])
            patch.setattr(sys, "addaudithook", lambda _: None)  # It could never be removed.
            patch.chdir(folder)
            names = {"display": print}
            own = collector.Collector(str(tmp_path), names)
            exec("import nlwidgets as nl", names)
            for index, cell in enumerate(code_cells(notebook)):
                own.begin(index)
                exec(as_python(cell.source), names)
            own.begin(None)
        close_all(list(questions().values()))
        return own._findings

    monkeypatch.setattr(solved, "collect", run_here)
    yield
    close_all(list(questions().values()))
