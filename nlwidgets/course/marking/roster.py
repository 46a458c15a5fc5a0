"""Read a class list: Canvas's gradebook, Moodle's gradebook or grading worksheet, or a plain one."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ...base.errors import InputError
from ...base.notes import counted
from ...exercises.answers.record import identity
from ...tables.reader import read_grid

MAX_BYTES = 20_000_000
_ROLES = {
    "first": r"first ?names?|given ?names?|forenames?|first|vorname|prénom|nombre",
    "last": r"last ?name|family ?name|surname|last|nachname|nom( de famille)?|apellidos?( s)?",
    "name": r"(student |student s |full |sortable )?names?|students?|fullname",
    "email": r"(\w+ )?e ?mail( ?address| adresse)?|mail|adresse de courriel|dirección de correo",
    "id": r"(\w+ ){0,2}id( ?number| nummer)?|(student|user|net)id|(student|matric\w*|registration) (number|no)"
    r"|user ?name|login|matrikelnummer",
}
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_SUMMARY = re.compile(r"((grand )?total|average|mean|count):?", re.IGNORECASE)
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[,.'\s]\d{3})+)(?:[.,]00?)?")

Row = tuple[int, list[str]]


@dataclass(eq=False)
class Person:
    """`ids` are by heading, and `cells` by heading in lower case. `number` is the platform's own for the person."""

    name: str
    ids: dict[str, str]
    cells: dict[str, str]
    number: str = ""

    @property
    def id(self) -> str:
        """The one that a reader will know best: an email address if there is one."""
        given = [value for value in self.ids.values() if value]
        return next((value for value in given if "@" in value), given[-1] if given else self.number)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id


@dataclass
class Roster:
    """`maxima` holds the points that the platform has for each of its columns of marks."""

    kind: Literal["Canvas", "Moodle", "Moodle worksheet", "plain"]
    people: list[Person] = field(default_factory=list)
    maxima: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def id_key(text: str) -> str:
    """An id without what people and spreadsheets add or lose: case, blanks, leading zeros, marks between digits."""
    text = text.strip().lstrip("'").casefold()
    number = _NUMBER.fullmatch(text)
    return re.sub(r"\D", "", number[1]).lstrip("0") if number else "".join(text.split())


def read_roster(path: Path) -> Roster:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"It is larger than {MAX_BYTES // 10**6} MB, which no class list is.")
        return _roster(_rows(path))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _rows(path: Path) -> list[Row]:
    return [(line, [" ".join(cell.split()) for cell in row]) for line, row in read_grid(path).rows()]


def _role(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", heading.casefold()))
    is_of_group = words.startswith(("section", "course", "group", "class", "integration"))
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, words) and not is_of_group), "")


def _headed(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The headings, and the rows under them. A title may stand above; a short list may have no headings."""
    known = [sum(bool(_role(cell)) or cell.casefold() == "identifier" for cell in row) for _, row in rows[:20]]
    if any(known):
        start = known.index(max(known))
        return rows[start][1], [row for row in rows[start + 1 :] if row[1] != rows[start][1]]
    kinds = [["email" if "@" in c else "id" if re.search(r"\d", c) else "name" for c in row] for _, row in rows]
    if not rows or any(own != kinds[0] for own in kinds) or len(kinds[0]) > 4:
        raise InputError("It has no heading such as Name, ID or Email. Put those in its first row.")
    return kinds[0], rows


def _roster(rows: list[Row]) -> Roster:
    headings, rows = _headed(rows)
    roles = [_role(heading) for heading in headings]
    spelt = {"".join(heading.split()).casefold() for heading in headings}
    if {"id", "section"} <= spelt and spelt & {"sisloginid", "sisuserid", "student", "lastname"}:
        roster = Roster("Canvas")
    elif "identifier" in spelt:
        roster = Roster("Moodle worksheet")
    else:
        is_moodle = {"first", "last"} <= set(roles) and ("email" in roles or spelt & {"idnumber", "username"})
        roster = Roster("Moodle" if is_moodle else "plain")
    people, rounded = {}, 0
    for line, row in rows:
        if any(row[len(headings) :]) and roles != ["name"]:
            raise InputError(f"Line {line} has more cells than there are headings. Put a name with a comma in quotes.")
        row = [", ".join(filter(None, row))] if roles == ["name"] else row + [""] * (len(headings) - len(row))
        columns = list(zip(headings, roles, row, strict=False))
        cells = {heading.casefold(): cell for heading, _, cell in columns}
        if roster.kind == "Canvas" and "points possible" in map(str.casefold, row):
            roster.maxima = {heading: cell for heading, _, cell in columns if re.search(r"\(\d+\)$", heading)}
            continue
        name = " ".join(cell for part in ("first", "last") for _, role, cell in columns if role == part and cell)
        whole = " ".join(cell for _, role, cell in columns if role == "name" and cell)
        ids = {heading: cell.lstrip("'") for heading, role, cell in columns if role in ("id", "email")}
        rounded += any(map(_ROUNDED.fullmatch, ids.values()))
        ids = {heading: "" if _ROUNDED.fullmatch(cell) else cell for heading, cell in ids.items()}
        person = Person(name if {"first", "last"} <= set(roles) else " ".join(filter(None, [name, whole])), ids, cells)
        if _SUMMARY.fullmatch(row[0]) or not identity("".join(row)):
            continue
        person.number = _platform_number(person, roster, line)
        if person.label and not (roster.kind == "Canvas" and identity(person.name) == "student test"):
            # Someone in two sections is listed twice. Namesakes with nothing to tell them apart stay two.
            people[(person.label, *ids.values(), person.number) if person.id else (str(line),)] = person
    if not people:
        raise InputError("It lists nobody under its headings.")
    if rounded:
        roster.notes.append(
            f"A spreadsheet has rounded the ids of {counted(rounded, 'student')} in the class list, as in 2.02E+11, "
            "so those ids are not used. Export the list again, and do not save it from the spreadsheet."
        )
    roster.people = list(people.values())
    return roster


def _platform_number(person: Person, roster: Roster, line: int) -> str:
    heading = {"Canvas": "id", "Moodle worksheet": "identifier"}.get(roster.kind)
    if not heading:
        return ""
    cell = person.cells[heading]
    number = id_key(cell.rpartition(" ")[2] if heading == "identifier" else cell)
    if not number.isdigit() and person.label:
        raise InputError(
            f"Line {line} has {cell!r} where {roster.kind} needs its own number for the student. Export the list "
            "again, and do not save it from a spreadsheet."
        )
    return number
