"""The totals in the form that the class list's own platform imports, and a list of who is who."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...base.errors import InputError
from .hand_ins import HandIn
from .marked import Marked
from .matching import Matching
from .roster import Person, Roster
from .sheet import Cell, as_id, as_text, csv_bytes

_IGNORED_BY_CANVAS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
_WORKSHEET = ("Identifier", "Last modified (grade)")


@dataclass
class Upload:
    name: str
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)


def upload(roster: Roster, totals: Mapping[Person, float], out_of: float, title: str) -> Upload | None:
    """Only those in `totals` get a row, since both platforms take an empty cell to mean "remove the mark"."""
    writers = {"Canvas": _canvas, "Moodle": _moodle, "Moodle worksheet": _worksheet}
    return writers[roster.kind](roster, totals, out_of, title) if roster.kind in writers else None


def _rescaled(
    totals: Mapping[Person, float], out_of: float, maximum: str, title: str
) -> tuple[dict[Person, float], float, list[str]]:
    """The totals out of the platform's own maximum, that maximum, and a note if it is not ours."""
    try:
        points = float(maximum.replace(",", ".") if "." not in maximum else maximum.replace(",", "")) if maximum else 0
    except ValueError:
        raise InputError(f"The class list gives {maximum!r} as the points of {title}. Export it again.") from None
    if not points or not out_of or points == out_of:
        return dict(totals), points or out_of, []
    note = f"{title} is out of {points:g} in the class list, so the totals out of {out_of:g} are scaled to that."
    return {person: round(total * points / out_of, 2) for person, total in totals.items()}, points, [note]


def _canvas(roster: Roster, totals: Mapping[Person, float], out_of: float, title: str) -> Upload:
    """Canvas wants the student, its own ID and a section, and knows an assignment by the number after its title."""
    wanted = title.casefold()
    columns = [own for own in roster.maxima if wanted in (own.casefold(), own.rpartition(" (")[0].casefold())]
    if len(columns) > 1:
        raise InputError(f"Canvas has several assignments called {title!r}. Give --assignment {columns[0]!r}, say.")
    if _IGNORED_BY_CANVAS.search(title):
        raise InputError(f"Canvas ignores a column called {title!r}. Give another name with --assignment.")
    heading = columns[0] if columns else title
    totals, points, notes = _rescaled(totals, out_of, roster.maxima.get(heading, ""), heading)
    if not columns:
        notes.append(f"The class list has no assignment {title!r}. To fill one that it has, name it with --assignment.")
    rows: list[list[Cell]] = [["Student", "ID", "Section", as_id(heading)], ["Points Possible", "", "", points]]
    rows += [[as_id(p.name), p.number, as_id(p.cells.get("section", "")), total] for p, total in totals.items()]
    return Upload("canvas.csv", rows, notes)


def _moodle(roster: Roster, totals: Mapping[Person, float], out_of: float, title: str) -> Upload:
    """Moodle's import asks which column identifies the student, and which grade item the marks are for."""
    rows: list[list[Cell]] = [["Name", *map(as_id, roster.people[0].ids), as_id(title)]]
    rows += [[as_id(person.name), *map(as_id, person.ids.values()), total] for person, total in totals.items()]
    return Upload("moodle.csv", rows, [f"In Moodle, give the grade item a maximum of {out_of:g}."])


def _worksheet(roster: Roster, totals: Mapping[Person, float], out_of: float, title: str) -> Upload:
    """Moodle needs the date in order to leave alone a grade that was changed after the worksheet was downloaded."""
    cells = roster.people[0].cells
    if lacking := [heading for heading in (*_WORKSHEET, "Maximum grade") if heading.casefold() not in cells]:
        raise InputError(
            f"The grading worksheet has no column {lacking[0]!r}. Download it again from an assignment that is "
            "graded in points, or use the export of Moodle's gradebook."
        )
    totals, _, notes = _rescaled(totals, out_of, cells["maximum grade"], "The assignment")
    rows: list[list[Cell]] = [[*_WORKSHEET, "Full name", "Grade"]]
    for person, total in totals.items():
        identifier, date = (person.cells[heading.casefold()] for heading in _WORKSHEET)
        rows.append([as_id(identifier), date if date == "-" else as_id(date), as_id(person.name), total])
    return Upload("moodle.csv", rows, notes)


def class_csv(
    roster: Roster, matching: Matching, students: Sequence[Marked], pages: Mapping[HandIn, str], separator: str
) -> bytes:
    """A row for everyone in the class list, and then for each unmatched hand-in."""
    headings = list(roster.people[0].ids)
    own = {matching.people[s.hand_in]: s for s in students if s.hand_in in matching.people}

    def marks(student: Marked, status: str) -> list[Cell]:
        hand_in = student.hand_in
        return [
            None if student.waiting else student.total,
            student.out_of,
            as_text(status),
            as_text(" and ".join(matching.clues.get(hand_in, []))),
            pages[hand_in],
            as_text(" | ".join(hand_in.files)),
        ]

    rows: list[list[Cell]] = [
        ["name", *map(as_id, headings), "total", "out of", "status", "matched by", "feedback", "file"]
    ]
    for person in roster.people:
        rows.append([as_id(person.name), *map(as_id, person.ids.values())])
        if student := own.get(person):
            rows[-1] += marks(student, "to be marked" if student.waiting else "marked")
        else:
            rows[-1] += [None, students[0].out_of, "missing", "", "", ""]
    for student in students:
        if reason := matching.unmatched.get(student.hand_in):
            name = as_id(student.hand_in.answers.name)
            rows.append([name, *("" for _ in headings), *marks(student, f"unmatched: {reason}")])
    return csv_bytes(rows, separator)
