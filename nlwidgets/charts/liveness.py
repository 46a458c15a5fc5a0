"""Lend liveness.js to an anywidget, whose module cannot import a file."""

from pathlib import Path


def with_liveness(*files: Path) -> str:
    """The files as one module, for `_esm`, in which `watchKernel(model, el, onChange)` is defined."""
    return "\n".join(file.read_text(encoding="utf-8") for file in (Path(__file__).with_name("liveness.js"), *files))
