"""What the server writes in place of a live widget."""

import copy
import logging
import os
from types import SimpleNamespace

import ipywidgets
import nbformat
import pytest
from jupyter_server.services.contents.filemanager import FileContentsManager

from nlwidgets import server
from nlwidgets.base.stills import FOLDER_VARIABLE, MARK, Stills

VIEW = "application/vnd.jupyter.widget-view+json"
SPLINE = "e = nl.SplineExplorer(auto, 'horsepower', 'mpg', knots=[100])\ne"


def notebook_of(*bundles):
    outputs = [nbformat.v4.new_output("display_data", bundle) for bundle in bundles]
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=outputs), nbformat.v4.new_markdown_cell()])


def ours(model_id):
    return {"text/plain": "<ours>", MARK: {"version": 1}, VIEW: {"model_id": model_id}}


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Save through a real contents manager with the extension loaded, and give the first cell's outputs."""
    monkeypatch.setenv(FOLDER_VARIABLE, "")
    manager = FileContentsManager(root_dir=str(tmp_path), log=logging.getLogger("server"))
    manager.notary.data_dir = str(tmp_path)
    server._load_jupyter_server_extension(SimpleNamespace(runtime_dir=tmp_path, contents_manager=manager))

    def save(notebook):
        manager.save({"type": "notebook", "content": copy.deepcopy(notebook)}, "lesson.ipynb")
        written = nbformat.read(tmp_path / "lesson.ipynb", 4)
        nbformat.validate(written)
        return written.cells[0].outputs

    return save


def test_only_our_outputs_change_and_only_once(saved):
    Stills(os.environ[FOLDER_VARIABLE]).write("abc", {"text/markdown": "Your answer: 7"})
    theirs = ipywidgets.IntSlider()._repr_mimebundle_()
    outputs = saved(notebook_of(ours("abc"), theirs, ours("unknown")))
    bundles = [output.data for output in outputs]
    assert bundles[:3] == [
        {"text/plain": "<ours>", "text/markdown": "Your answer: 7"},
        theirs,
        {"text/plain": "<ours>"},
    ]
    assert "notebook:run-all-cells" in bundles[3]["text/html"]
    assert saved(notebook_of(*bundles)) == outputs


def test_a_fault_in_the_hook_saves_the_notebook_as_it_came(saved, monkeypatch):
    monkeypatch.setattr(Stills, "read", lambda *_: 1 / 0)
    assert [output.data for output in saved(notebook_of(ours("abc")))] == [ours("abc")]


def test_a_dead_kernel_leaves_the_last_still_and_is_waited_for_once(saved, monkeypatch):
    stills = Stills(os.environ[FOLDER_VARIABLE])
    stills.write("abc", {"text/markdown": "earlier"})
    stills.mark_stale("abc")
    monkeypatch.setattr("nlwidgets.base.stills._PATIENCE_SECONDS", 0.05)
    assert saved(notebook_of(ours("abc")))[0].data["text/markdown"] == "earlier"
    monkeypatch.setattr("time.sleep", None)
    assert saved(notebook_of(ours("abc")))[0].data["text/markdown"] == "earlier"


def test_a_cell_draws_no_picture_and_a_save_gets_the_present_one(kernel, folder, monkeypatch):
    monkeypatch.setattr("nlwidgets.base.stills._PATIENCE_SECONDS", 120)
    [output] = kernel.run("saved", SPLINE)
    assert "image/png" not in output["data"]
    pictures = []
    for knots in ((80,), (90, 150)):
        kernel.act(f"e.controls['knots'].value = {knots}")
        notebook = notebook_of(output["data"])
        server.freeze_outputs(notebook, Stills(folder / "stills"))
        pictures.append(notebook.cells[0].outputs[0]["data"]["image/png"])
        assert pictures[-1] == kernel.eval("e.still()['image/png']")
    assert pictures[0] != pictures[1]


@pytest.mark.parametrize("cell", [None, "vscode-notebook-cell:/lesson.ipynb#W0sZmlsZQ"])
def test_where_the_server_will_not_save_the_picture_is_in_the_output(kernel, cell):
    [output] = kernel.run(cell, SPLINE)
    assert {VIEW, "image/png"} <= set(output["data"])
    assert MARK not in output["data"]
