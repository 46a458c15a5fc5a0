"""Rewrite each cell that builds a question as a line that asks it by its id."""

import ast
import builtins
import json
import re
from collections.abc import Iterator
from typing import Any

from ...base.errors import InputError
from ...base.notes import listed
from ...exercises.editions.definition import RECORDED
from ...exercises.editions.lesson_file import Edition, LessonFile
from .cells import MARKER, as_python, code_cells, is_graded, names_in, solution_lines, tags_of

_IMPORT = "import nlwidgets as nl"
_FILLING = {"add", "append", "extend", "insert", "pop", "remove", "sort", "update"}


class _CannotRewrite(InputError):
    """An ordinary question then keeps its cell. A graded one is refused."""


def ask_by_id(notebook: Any, lesson: LessonFile) -> Iterator[str]:
    """Rewrite the cells in place, and yield a note on each that must stay as it is."""
    cells, places = code_cells(notebook), lesson.copying["places"]
    known = _names_known(cells)
    needed: set[str] = set()
    for index, cell in reversed(list(enumerate(cells))):
        number = next(place for place, own in enumerate(notebook.cells, 1) if own is cell)
        asked = {e.id: e.newest for e in lesson.asked if places[e.id]["cell"] == index}
        try:
            if asked:
                calls = [_call(name, edition, cell, known[index]) for name, edition in asked.items()]
                _rewrite(cell, calls, {places[name]["line"] for name in asked}, needed, known[index])
                if "\n" in cell.source and not solution_lines(cell):
                    yield (
                        f"Cell {number} keeps some code beside its question, which shows something or is used later. "
                        "Check that it gives no key away."
                    )
            elif is_graded(cell):
                raise InputError(
                    "is tagged `graded`, but builds no question. Tag it `solution` to keep it from students."
                )
        except InputError as error:
            if is_graded(cell) or not isinstance(error, _CannotRewrite):
                raise InputError(f"Cell {number} {error}") from None
            yield f"Cell {number} {error} Until then it is only folded, so its key can be read."
            cell.metadata["tags"] = sorted({*cell.metadata.get("tags", []), "exercise"})
        cell.source = re.sub(
            r"(?m)^(nl\.Progress\()\)", lambda call: f"{call[1]}lesson={_text(lesson.lesson)})", cell.source
        )
        for statement in [] if _is_dropped(cell) else reversed(_statements(cell)):
            needed = _needed_before(statement, needed)


def _is_dropped(cell: Any) -> bool:
    return "solution" in tags_of(cell) and not any(map(MARKER.match, cell.source.splitlines()))


def _names_known(cells: list[Any]) -> list[set[str]]:
    """For each cell, the names that a student has by its end."""
    known, by_cell = {*dir(builtins), "display"}, []
    for cell in cells:
        if not (is_graded(cell) or _is_dropped(cell)):
            known = known | set(names_in(cell.source)[1])
        by_cell.append(known)
    return by_cell


def _rewrite(cell: Any, calls: list[str], lines: set[int], needed: set[str], known: set[str]) -> None:
    shown = calls[0] if len(calls) == 1 else f"display({', '.join(calls)})"
    needed, own = (needed | names_in(shown)[0]) - {"nl"}, set(names_in(cell.source)[1])
    if is_graded(cell) and (lacking := sorted((needed & own) - known)):
        raise InputError(_lacking("sets", lacking))
    source = as_python(cell.source).splitlines()
    kept = [] if is_graded(cell) else [source[line - 1] for line in _lines_to_keep(cell, lines, len(calls), needed)]
    cell.metadata["tags"] = ["graded" if is_graded(cell) else "exercise"]
    cell.metadata.get("jupyter", {}).pop("source_hidden", None)
    cell.source = "\n".join([*kept, shown if "nl" in known - own else f"{_IMPORT}; {shown}"])


def _lines_to_keep(cell: Any, building: set[int], count: int, needed: set[str]) -> list[int]:
    """Those that show something beside the `count` questions, or that the student's code cannot do without."""
    statements = {statement: _lines_of(statement) for statement in _statements(cell)}
    holders = {name for statement, lines in statements.items() if lines & building for name in _changed_by(statement)}
    kept = solution_lines(cell)
    for statement, lines in reversed(statements.items()):
        changed = _changed_by(statement)
        if lines & building or (isinstance(statement, ast.Expr) and names_in(ast.unparse(statement))[0] & holders):
            if used := sorted(changed & needed):
                raise _CannotRewrite(
                    f"builds a question as it sets {listed(used)}, which later code uses. Part the two."
                )
            if _things_shown_by(statement) > count:
                raise _CannotRewrite("shows a question together with something else. Give the question its own cell.")
        elif lines & kept or changed & needed or _has_effect(statement):
            kept |= lines
            needed = _needed_before(statement, needed)
    return sorted(kept)


def _call(name: str, edition: Edition, cell: Any, known: set[str]) -> str:
    definition, arguments = edition.variants[0], [_text(name)]
    if definition.kind == RECORDED:
        raise _CannotRewrite(f"builds {name!r} from a class of its own. Use one of nlwidgets' questions.")
    if definition.kind == "CodeQuestion":
        given = _arguments_of("CodeQuestion", name, cell)
        wanted = ["at", "data", "y"] if edition.graded else ["at", "data", "y", "accept"]
        if edition.graded:
            _check_graded(name, given, definition.arguments["expected"])
        arguments += _code_of(given, ["value", *wanted], known)
    elif definition.kind == "PredictQuestion" and not edition.graded and re.search(r"\bshow\s*=", cell.source):
        arguments += _code_of(_arguments_of("PredictQuestion", name, cell), ["show"], known)
    return f"nl.exercises.ask({', '.join(arguments)}, edition={_text(edition.name)})"


def _code_of(given: dict[str, ast.expr], wanted: list[str], known: set[str]) -> list[str]:
    """The arguments that are the student's own, or that no file can hold."""
    kept = {name: ast.unparse(given[name]) for name in wanted if name in given}
    if lacking := sorted({name for code in kept.values() for name in names_in(code)[0]} - known - {"nl"}):
        raise _CannotRewrite(_lacking("uses", lacking))
    return [code if name == "value" else f"{name}={code}" for name, code in kept.items()]


def _check_graded(name: str, given: dict[str, ast.expr], expected: dict[str, Any]) -> None:
    value = given["value"]
    parts = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
    if not all(isinstance(part, ast.Name) for part in parts):
        raise InputError(f"gives {name!r} a value that could reveal its answer. Pass a bare name, such as fit.")
    if expected["rows"]:
        raise InputError(
            f"has no rows at which to record the predictions for {name!r}: those of the expected fit would "
            "reveal its predictors. Add at=, such as at=train.head(50)."
        )


def _arguments_of(kind: str, name: str, cell: Any) -> dict[str, ast.expr]:
    calls = []
    for node in ast.walk(ast.parse(as_python(cell.source))):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(kind):
            by_place = dict(zip(("id", "prompt", "value"), node.args, strict=False))
            calls.append(by_place | {keyword.arg or "**": keyword.value for keyword in node.keywords})
    matching = calls if len(calls) == 1 else [call for call in calls if getattr(call.get("id"), "value", "") == name]
    if len(matching) != 1 or "**" in matching[0] or any(isinstance(own, ast.Starred) for own in matching[0].values()):
        raise _CannotRewrite(f"must call nl.{kind}({name!r}, …) itself, once, with its arguments written out.")
    return matching[0]


def _lacking(verb: str, names: list[str]) -> str:
    return (
        f"{verb} {listed(names)}, which the student's copy needs and would lack. Set it in an earlier cell that is "
        "not graded, between # BEGIN SOLUTION and # END SOLUTION if it is the student's work."
    )


def _statements(cell: Any) -> list[ast.stmt]:
    try:
        return ast.parse(as_python(cell.source)).body
    except SyntaxError:
        return []


def _lines_of(statement: ast.stmt) -> set[int]:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    return set(range(first, (statement.end_lineno or first) + 1))


def _changed_by(statement: ast.stmt) -> set[str]:
    """The names that it sets, or whose contents it changes, as in `a[0] = 1` and `a.append(1)`."""
    targets = [
        node.value
        for node in ast.walk(statement)
        if isinstance(node, ast.Subscript | ast.Attribute)
        and (isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _FILLING)
    ]
    names = {own.id for target in targets for own in ast.walk(target) if isinstance(own, ast.Name)}
    return names | set(names_in(ast.unparse(statement))[1])


def _has_effect(statement: ast.stmt) -> bool:
    """Whether it calls something for the call's own sake, as it would to print or to draw."""
    calls = [node.value for node in ast.walk(statement) if isinstance(node, ast.Expr)]
    return not isinstance(statement, ast.FunctionDef | ast.ClassDef) and any(
        isinstance(call, ast.Call) and getattr(call.func, "attr", "") not in _FILLING for call in calls
    )


def _things_shown_by(statement: ast.stmt) -> int:
    def count(node: ast.expr) -> int:
        if isinstance(node, ast.Call) and re.search(r"(display|Box|Tab|Accordion)$", ast.unparse(node.func)):
            return sum(map(count, node.args))
        return sum(map(count, node.elts)) if isinstance(node, ast.List | ast.Tuple) else 1

    return count(statement.value) if isinstance(statement, ast.Expr) else 0


def _needed_before(statement: ast.stmt, needed: set[str]) -> set[str]:
    read, assigned = names_in(ast.unparse(statement))
    if isinstance(statement, ast.For):
        read -= {node.id for node in ast.walk(statement.target) if isinstance(node, ast.Name)}
    if isinstance(statement, ast.AugAssign):
        read |= set(assigned)
    return (needed - set(assigned)) | read


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
