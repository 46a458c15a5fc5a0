"""Find solved notebooks, and hand out copies. It loads nothing heavy until it must, so that `--help` is instant."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...base.errors import InputError
from ...exercises.editions.lesson_file import lesson_folder as lesson_folder

FIRST_LESSON = "00-start-here.ipynb"
TEMPLATE = Path(__file__).with_name("template.ipynb")


def find_notebooks(source: Path) -> list[Path]:
    """One notebook, or those in a folder."""
    found = [source] if source.is_file() else sorted(source.glob("[!.]*.ipynb"))
    if not found:
        raise InputError(f"{source} holds no notebooks. Give the folder with the solved .ipynb files.")
    return found


def template_for(path: Path) -> bytes:
    """The template, with ids that begin with this notebook's name so that no two lessons share one."""
    prefix = "-".join(re.findall(r"\w+", path.stem.lower()))[-60:].lstrip("-") or "own"
    return TEMPLATE.read_bytes().replace(b'\\"own-', f'\\"{prefix}-'.encode())


def prepared(path: Path, solutions: bool) -> Any:
    """A solved notebook as it is handed out."""
    from .handed_out import copy_of

    return copy_of(path, solutions).notebook


def write_lessons(source: Path, destination: Path, solutions: bool = False) -> Iterator[str]:
    """Write the copies, yielding a line on each. A changed file arrives beside the one that has its name."""
    from .handed_out import write_copies

    paths = find_notebooks(source)
    if destination.resolve() == paths[0].parent.resolve():
        raise InputError(f"{destination} holds the solved notebooks. Write the copies to another folder.")
    return write_copies(paths, destination, solutions)
