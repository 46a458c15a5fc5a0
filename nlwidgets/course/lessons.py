"""Find solved notebooks, and hand out copies without ever replacing a student's file."""

import hashlib
import json
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from ..compute.errors import InputError

FIRST_LESSON = "00-start-here.ipynb"
TEMPLATE = Path(__file__).with_name("template.ipynb")
_DELIVERED = ".nlwidgets-delivered.json"
_QUOTED = re.compile(r"""'([^'\n]{1,200})'|"([^"\n]{1,200})"|\]\(([^)\n]{1,200})\)""")


def lesson_folder() -> Path:
    """The course's solved notebooks: inside an installed wheel, or else beside the package in a checkout."""
    package = Path(__file__).parents[1]
    return package / "lessons" if (package / "lessons").is_dir() else package.parent / "lessons"


def find_notebooks(source: Path) -> list[Path]:
    """One notebook, or those in a folder."""
    found = [source] if source.is_file() else sorted(source.glob("[!.]*.ipynb"))
    if not found:
        raise InputError(f"{source} holds no notebooks. Give the folder with the solved .ipynb files.")
    return found


def prepared(path: Path, solutions: bool) -> Any:
    """A solved notebook as it is handed out."""
    import nbformat

    from .student_copy import student_copy, without_outputs

    try:
        notebook = nbformat.read(path, 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(f"{path} is not a readable notebook. Open it in JupyterLab and save it again.") from error
    try:
        return without_outputs(notebook) if solutions else student_copy(notebook, path.parent)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def files_named(notebook: Any, folder: Path) -> list[Path]:
    """The data and pictures in `folder` that the notebook names. Nothing else, such as marks, is handed out."""
    named = set()
    for cell in notebook.cells:
        for match in _QUOTED.finditer(cell.source):
            relative = Path(match[1] or match[2] or match[3])
            is_inside = not relative.is_absolute() and ".." not in relative.parts and len(relative.name) < 200
            if is_inside and relative.suffix != ".ipynb" and (folder / relative).is_file():
                named.add(relative)
    return sorted(named)


def write_lessons(source: Path, destination: Path, solutions: bool = False) -> Iterator[str]:
    """Write the copies, yielding a line on each. A changed lesson arrives beside the file that has its name."""
    import nbformat

    paths = find_notebooks(source)
    if destination.resolve() == paths[0].parent.resolve():
        raise InputError(f"{destination} holds the solved notebooks. Write the copies to another folder.")
    files: dict[Path, bytes] = {}
    for path in paths:  # All are prepared first, so that a fault in one leaves no half-written course.
        notebook = prepared(path, solutions)
        files[Path(path.name)] = (nbformat.writes(notebook) + "\n").encode()
        files |= {name: (path.parent / name).read_bytes() for name in files_named(notebook, path.parent)}
    destination.mkdir(parents=True, exist_ok=True)
    delivered = _read_delivered(destination / _DELIVERED)
    for name, content in files.items():
        edition, target = hashlib.sha256(content).hexdigest()[:16], destination / name
        if target.is_file() and (edition in delivered or target.read_bytes() == content):
            yield f"kept    {target}"
            continue
        written = _write_new(target, content, "solved" if solutions else "updated")
        delivered.append(edition)
        (destination / _DELIVERED).write_text(json.dumps(sorted(set(delivered)), indent=0))
        yield f"wrote   {written}" + f" (beside your {target.name}, which is unchanged)" * (written != target)


def _read_delivered(path: Path) -> list[str]:
    """The editions that this folder has been given. Without the list, the worst outcome is a spare copy."""
    try:
        return list(map(str, json.loads(path.read_bytes())))
    except (OSError, ValueError, TypeError):
        return []


def _write_new(target: Path, content: bytes, word: str) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    path = target
    for number in count(1):
        try:
            with path.open("xb") as file:
                file.write(content)
            break
        except FileExistsError:
            path = target.with_stem(f"{target.stem}-{word}" + f"-{number}" * (number > 1))
    return path
