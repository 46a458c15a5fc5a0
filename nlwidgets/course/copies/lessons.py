"""Find solved notebooks, and hand out copies without ever replacing a student's file."""

import hashlib
import json
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from ...base.errors import InputError

FIRST_LESSON = "00-start-here.ipynb"
TEMPLATE = Path(__file__).with_name("template.ipynb")
_DELIVERED = ".nlwidgets-delivered.json"
_QUOTED = re.compile(r"""'([^'\n]{1,200})'|"([^"\n]{1,200})"|\]\(([^)\n]{1,200})\)""")


def lesson_folder() -> Path:
    """The course's solved notebooks: inside an installed wheel, or else beside the package in a checkout."""
    package = Path(__file__).parents[2]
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
    """Write the copies, yielding a line on each. A changed file arrives beside the one that has its name."""
    import nbformat

    paths = find_notebooks(source)
    if destination.resolve() == paths[0].parent.resolve():
        raise InputError(f"{destination} holds the solved notebooks. Write the copies to another folder.")
    # All are prepared first, so that a fault in one leaves no half-written course.
    notebooks = {path: prepared(path, solutions) for path in paths}
    folder = _StudentFolder(destination, "solved" if solutions else "updated")
    for path, notebook in notebooks.items():
        for name in files_named(notebook, path.parent):
            placed, line = folder.deliver(name, (path.parent / name).read_bytes())
            _rename_file(notebook, name, placed)
            yield line
        yield folder.deliver(Path(path.name), (nbformat.writes(notebook) + "\n").encode())[1]


def _rename_file(notebook: Any, old: Path, new: Path) -> None:
    """Point the notebook at a corrected data file, or it would go on reading the old one."""

    def renamed(match: re.Match[str]) -> str:
        given = match[1] or match[2] or match[3]
        return match[0].replace(given, new.as_posix()) if Path(given) == old != new else match[0]

    for cell in notebook.cells:
        cell.source = _QUOTED.sub(renamed, cell.source)


class _StudentFolder:
    """Remembers under which name it received each edition. Without that record, the worst outcome is a spare copy."""

    def __init__(self, path: Path, word: str) -> None:
        self.path, self._word = path, word
        try:
            self._names = {key: Path(name) for key, name in json.loads((path / _DELIVERED).read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            self._names = {}

    def deliver(self, name: Path, content: bytes) -> tuple[Path, str]:
        """The name that this content has here, and a line on what was done."""
        edition, target = hashlib.sha256(name.as_posix().encode() + content).hexdigest()[:16], self.path / name
        if edition in self._names and (self.path / self._names[edition]).is_file():
            return self._names[edition], f"kept    {self.path / self._names[edition]}"
        if edition in self._names and name.suffix == ".ipynb" and target.is_file():  # They have had it, and tidied up.
            return name, f"kept    {target}"
        is_there = target.is_file() and target.read_bytes() == content
        written = target if is_there else _write_new(target, content, self._word)
        placed = written.relative_to(self.path)
        self._names = {key: other for key, other in self._names.items() if other != placed} | {edition: placed}
        (self.path / _DELIVERED).write_text(json.dumps({k: v.as_posix() for k, v in self._names.items()}, indent=0))
        beside = f" (beside your {target.name}, which is unchanged)" * (written != target)
        return placed, f"{'kept ' if is_there else 'wrote'}   {written}{beside}"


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
