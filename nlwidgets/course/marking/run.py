"""From a folder of answers files to sheets of marks and pages of feedback."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...base.errors import InputError
from ...base.notes import counted, listed
from . import pages, written
from .gradebook import class_csv, upload
from .hand_ins import HandIn, collect
from .keys import Keyed, find_keys
from .marked import Marked, marked
from .matching import Matching, match
from .outputs import FEEDBACK, OutFolder
from .roster import Roster, read_roster
from .sheet import csv_bytes, marks_csv


@dataclass
class Marking:
    """One run of `nlwidgets mark`, with its options."""

    folder: Path
    out: Path
    source: Path | None = None
    roster: Path | None = None
    assignment: str | None = None
    matches: Sequence[tuple[str, str]] = ()
    free_hints: bool = False
    separator: str = ","
    _remarks: list[str] = field(default_factory=list, init=False)

    @property
    def title(self) -> str:
        return (self.assignment or "").strip() or (self.source.resolve().stem if self.source else "nlwidgets")

    def run(self) -> Iterator[str]:
        """Write the sheets and pages, yielding a line on each step and on anything amiss."""
        if self.matches and not self.roster:
            raise InputError("--match says who in the class list a hand-in belongs to, so give --roster too.")
        out = OutFolder(self.out)
        out.check("marks.csv", "mistakes.html")
        roster, by_hand = read_roster(self.roster) if self.roster else None, written.read_hand_marks(self.out)
        hand_ins = self._hand_ins(skip=[*out.own_files(), *written.files_in(self.out)])
        matching = match(hand_ins, roster, dict(self.matches)) if roster else None
        questions = yield from self._questions(hand_ins)
        students = [
            marked(own, questions, self.free_hints, by_hand) for own in (matching.hand_ins if matching else hand_ins)
        ]

        names = pages.feedback_names(students, matching.people if matching else None)
        files = {"marks.csv": marks_csv(students, questions, self.separator)}
        if roster and matching:
            files |= self._gradebook(roster, matching, students)
            files["class.csv"] = class_csv(roster, matching, students, names, self.separator)
        if any(score.key for student in students for score in student.scores):
            files["written.html"] = pages.written_page(students, by_hand)
        self._remarks += [f"{own.hand_in.label}: {note}" for own in students for note in own.hand_in.notes]
        files["mistakes.html"] = pages.mistakes_page(students, self._remarks)
        feedback = {
            names[own.hand_in]: pages.feedback_page(own, _name(own.hand_in, matching), self.title) for own in students
        }
        edited = list(out.replace(files | feedback))

        yield from (f"note    {remark}" for remark in self._remarks)
        yield f"marked  {counted(len(students), 'student')} on {counted(len(questions), 'question')}"
        yield from (f"kept    {path}, which you had edited" for path in edited)
        yield from (f"wrote   {self.out / name}" for name in files)
        yield f"wrote   {counted(len(feedback), 'page')} in {self.out / FEEDBACK}"
        if matching:
            yield from _roll_call(matching)
        if waiting := sum(student.waiting for student in students):
            yield (
                f"to do   Mark {counted(waiting, 'written answer')} in {self.out / 'written.html'}, and run this again."
                + (" Until then those students have no total in the gradebook." if roster else "")
            )

    def _hand_ins(self, skip: list[Path]) -> list[HandIn]:
        intake = collect(self.folder, skip={path.resolve() for path in [*skip, *filter(None, [self.roster])]})
        self._remarks += intake.problems
        if others := intake.others:
            self._remarks.append(f"Passed over {counted(len(others), 'other file')}: {listed(others, most=10)}.")
        if not intake.hand_ins:
            advice = "Students download theirs from the progress panel at the end of a notebook."
            raise self._refusal(f"{self.folder} holds no readable answers file. {advice}")
        return intake.hand_ins

    def _questions(self, hand_ins: list[HandIn]) -> Generator[str, None, list[Keyed]]:
        answered = {event["question"] for hand_in in hand_ins for event in hand_in.answers.events}
        questions = yield from find_keys(self.source, answered, self._remarks)
        if not answered & {question.id for question in questions}:
            advice = f"The hand-ins answer {listed(sorted(answered)) or 'nothing'}. Give their notebook with --source."
            raise self._refusal(f"None of the answers has a key. {advice}")
        if unknown := sorted(answered - {question.id for question in questions}):
            self._remarks.append(f"Not marked, being ungraded or from other notebooks: {listed(unknown)}.")
        if self.out.resolve() == self.folder.resolve() and any(written.is_written(q.tasks[0]) for q in questions):
            raise InputError("Among the hand-ins, a student's file could pass for your marks. Give another --out.")
        return questions

    def _gradebook(self, roster: Roster, matching: Matching, students: list[Marked]) -> dict[str, bytes]:
        people = matching.people
        totals = {people[own.hand_in]: own.total for own in students if own.hand_in in people and not own.waiting}
        self._remarks += roster.notes
        if not (sheet := upload(roster, totals, students[0].out_of, self.title)):
            return {}
        self._remarks += sheet.notes
        return {sheet.name: csv_bytes(sheet.rows)}

    def _refusal(self, message: str) -> InputError:
        return InputError("\n".join([*self._remarks, message]))


def _name(hand_in: HandIn, matching: Matching | None) -> str:
    person = matching.people.get(hand_in) if matching else None
    return (person and person.name) or hand_in.answers.name or hand_in.answers.student_id or "No name"


def _roll_call(matching: Matching) -> Iterator[str]:
    by_name = sum(clues == ["name"] for clues in matching.clues.values())
    yield (
        f"matched {len(matching.people)} of {len(matching.people) + len(matching.missing)} in the class list"
        + (f", {by_name} by name alone" if by_name else "")
    )
    yield from (f"missing {person.label}" for person in matching.missing)
    for hand_in, reason in matching.unmatched.items():
        yield f'unmatched "{hand_in.files[0]}" ({hand_in.answers.name[:100] or "no name"}): {reason}'
    if matching.unmatched:
        yield 'to do   Unmatched hand-ins are in no gradebook. Say whose each is with --match "FILE" ID.'
