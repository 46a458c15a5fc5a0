"""Run an instructor's notebook in a kernel of its own."""

import subprocess
from pathlib import Path
from typing import Any

from nbclient import NotebookClient

CELL_SECONDS = 600


def run_notebook(notebook: Any, folder: Path | str, **kernel_options: Any) -> None:
    """Fill in the outputs, working in `folder`. Raises nbclient's errors for a cell that fails or takes too long."""
    client = NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        kernel_name="python3",
        store_widget_state=False,
        resources={"metadata": {"path": str(folder)}},
    )
    client.execute(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **kernel_options)
