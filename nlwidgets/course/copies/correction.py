"""A corrected copy that holds the student's own work, and says what changed."""

import copy
import re
from difflib import SequenceMatcher
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell

from ...exercises.editions.definition import digest
from .cells import tags_of
from .student_copy import STUB

_MARK = "nlwidgets"


def stamp(notebook: Any) -> None:
    """Note in each cell what was handed out, to tell the student's edits from the instructor's later."""
    for cell in notebook.cells:
        cell.metadata[_MARK] = {"given": digest(cell.source)} | ({"stub": cell.source} if STUB in cell.source else {})


def corrected(new: Any, last: Any, worked_in: list[Any], name: str) -> Any:
    """`last` is the copy delivered last, and `worked_in` are all the student's copies, the last edited last."""
    edits: dict[int, list[Any]] = {}
    added: dict[str, tuple[int, Any]] = {}
    for old in worked_in:
        place, pairs = -1, _paired(old, new)
        for index, cell in enumerate(old.cells):
            place = pairs.get(index, place)
            if index in pairs and _is_edited(cell, new.cells[place]):
                edits[place] = _merged(cell, new.cells[place])
            elif index not in pairs and cell.source.strip() and _is_edited(cell, None):
                added[cell.get("id", cell.source)] = place, _as_own(cell)
    cells = [_notice(new, last, name, has_work=bool(edits or added))]
    for place in range(-1, len(new.cells)):
        cells += edits.get(place, new.cells[place : place + 1] if place >= 0 else [])
        cells += [cell for after, cell in added.values() if after == place]
    notebook = copy.deepcopy(new)
    notebook.cells = copy.deepcopy(cells)
    _settle_ids(notebook)
    return notebook


def _given(cell: Any) -> str:
    return cell.metadata.get(_MARK, {}).get("given") or digest(cell.source)


def _paired(old: Any, new: Any) -> dict[int, int]:
    """The place of each old cell in the new notebook: by its id, or else by what was handed out."""
    by_id = {cell.id: place for place, cell in enumerate(new.cells) if "id" in cell}
    pairs = {index: by_id[cell.id] for index, cell in enumerate(old.cells) if cell.get("id") in by_id}
    if pairs:
        return pairs
    is_stamped = any(_MARK in cell.metadata for cell in old.cells)
    given = [i for i, cell in enumerate(old.cells) if not is_stamped or cell.metadata.get(_MARK, {}).get("given")]
    matcher = SequenceMatcher(None, [_given(old.cells[i]) for i in given], list(map(_given, new.cells)), autojunk=False)
    for _, start, end, first, last in matcher.get_opcodes():
        for index, place in zip(given[start:end], range(first, last), strict=False):
            if old.cells[index].cell_type == new.cells[place].cell_type:
                pairs[index] = place
    return pairs


def _is_edited(cell: Any, new: Any) -> bool:
    if _MARK in cell.metadata:
        return "given" in cell.metadata[_MARK] and digest(cell.source) != _given(cell)
    if new is None:
        return not tags_of(cell) & {"exercise", "graded"}
    # A copy by release 0.1.0 has no stamps, so only a place for an answer is known to be the student's.
    return (STUB in new.source or "*Your answer here.*" in new.source) and cell.source != new.source


def _merged(mine: Any, new: Any) -> list[Any]:
    """Where both changed a cell, the student's lines fill its gaps, or else follow it as text that does not run."""
    if tags_of(new) & {"exercise", "graded"}:
        return [new]
    merged = copy.deepcopy(new)
    if _MARK not in mine.metadata or _given(mine) == _given(new):
        merged.source = mine.source
        return [merged]
    base, lines = mine.metadata[_MARK].get("stub", "").splitlines(), new.source.splitlines()
    own = mine.source.splitlines()
    changes = [step for step in SequenceMatcher(None, base, own, autojunk=False).get_opcodes() if step[0] != "equal"]
    text = "\n".join(["", *lines, ""])
    gaps = ["\n".join(["", *base[start:end], ""]) for _, start, end, _, _ in changes]
    if base and all(STUB in gap and text.count(gap) == 1 for gap in gaps):
        for gap, (*_, first, last) in zip(gaps, changes, strict=True):
            text = text.replace(gap, "\n".join(["", *own[first:last], ""]))
        merged.source = text[1:-1]
        return [merged]
    if base:
        return [new, new_code_cell(f"# Your version of the cell above, from before it was corrected\n{mine.source}")]
    indented = re.sub(r"(?m)^", "    ", mine.source)
    return [new, new_markdown_cell(f"Your version of the cell above, from before it was corrected:\n\n{indented}")]


def _as_own(cell: Any) -> Any:
    cell = copy.deepcopy(cell)
    cell.metadata.pop(_MARK, None)
    if cell.cell_type == "code":
        cell.outputs, cell.execution_count = [], None
    return cell


def _notice(new: Any, last: Any, name: str, has_work: bool) -> Any:
    pairs = _paired(last, new) if last else {}
    before = {place: last.cells[index] for index, place in pairs.items()}
    changes, heading = [], "the start"
    for place, cell in enumerate(new.cells if last else []):
        if cell.cell_type == "markdown" and (title := re.search(r"(?m)^#+ +(.+)", cell.source)):
            heading = f"“{title[1].strip()}”"
        old = before.get(place)
        if old and (_given(old) == _given(cell) or (_MARK not in old.metadata and _is_edited(old, cell))):
            continue
        if old and _MARK not in old.metadata and re.search(r"\.ask\(|Progress\(", cell.source):
            changes.append("- The questions now come from the folder `nlwidgets-questions`")
            continue
        asked = re.findall(r'\.ask\("([^"]+)"', cell.source)
        what = f"question `{'`, `'.join(asked)}`" if asked else "code" if cell.cell_type == "code" else "text"
        changes.append(f"- {'Changed' if old else 'New'} {what}, under {heading}")
    if last and any(i not in pairs and cell.metadata.get(_MARK, {}).get("given") for i, cell in enumerate(last.cells)):
        changes.append("- Some cells have been removed")
    work = "Your own code and notes have been copied in. " if has_work else ""
    opening = f"**This is the newest copy of `{name}`.** {work}Your saved answers appear when you run it."
    return new_markdown_cell("\n\n".join([opening, "\n".join(dict.fromkeys(changes))]).strip(), metadata={_MARK: {}})


def _settle_ids(notebook: Any) -> None:
    """Notebooks before format 4.5 have no ids, and later ones need each cell to have its own."""
    seen: set[str | None] = set()
    for cell in notebook.cells:
        if notebook.nbformat_minor < 5:
            cell.pop("id", None)
        elif cell.get("id") in seen | {None}:
            cell.id = new_code_cell().id
        seen.add(cell.get("id"))
