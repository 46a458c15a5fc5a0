"""A Jupyter Server extension that saves each of our widgets as its still form, with a button that runs the notebook.

The open page is untouched, and so is every output that is not ours.
"""

import os
from pathlib import Path
from typing import Any

from .base.stills import FOLDER_VARIABLE, MARK, Stills

_VIEW = "application/vnd.jupyter.widget-view+json"
_BUTTON = (
    '<p class="nl-saved"><button class="jp-mod-styled jp-mod-accept" style="cursor: pointer" '
    'data-commandlinker-command="notebook:run-all-cells">Bring this lesson to life</button> '
    "This is a saved copy. The button runs all cells.</p>"
)


def freeze_outputs(notebook: dict[str, Any], stills: Stills) -> None:
    """Change the notebook in place, and only once nothing more can go wrong."""
    cells = [cell for cell in notebook["cells"] if any(map(_model_id, cell.get("outputs", ())))]
    stills.freshen([model_id for cell in cells for model_id in map(_model_id, cell["outputs"]) if model_id])
    frozen = [[*(_frozen(output, stills) for output in cell["outputs"]), _button()] for cell in cells]
    for cell, outputs in zip(cells, frozen, strict=True):
        cell["outputs"] = outputs


def _model_id(output: dict[str, Any]) -> str:
    """Empty unless the output is a live widget of ours."""
    data = output.get("data", {})
    return data[_VIEW]["model_id"] if MARK in data and _VIEW in data else ""


def _frozen(output: dict[str, Any], stills: Stills) -> dict[str, Any]:
    if not (model_id := _model_id(output)):
        return output
    kept = {kind: value for kind, value in output["data"].items() if kind not in (MARK, _VIEW)}
    return output | {"data": kept | stills.read(model_id)}


def _button() -> dict[str, Any]:
    data = {"text/html": _BUTTON, "text/plain": "This is a saved copy. Run all cells to bring it to life."}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    folder = Path(server.runtime_dir, "nlwidgets-stills")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    stills = Stills(folder)

    def save_stills(model: dict[str, Any], **_: Any) -> None:
        """The server logs an exception from a hook, and saves what it was sent."""
        if model.get("type") == "notebook":
            freeze_outputs(model["content"], stills)

    server.contents_manager.register_pre_save_hook(save_stills)
    os.environ[FOLDER_VARIABLE] = str(folder)
    stills.prune()
