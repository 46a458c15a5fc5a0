"""Say whose each hand-in is. Every clue must point to the same person, or it is left for the instructor to say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce

from ...base.errors import InputError
from ...base.notes import listed
from ...exercises.answers.record import Answers, identity
from .hand_ins import HandIn
from .roster import Person, Roster, id_key

# How each platform names an upload in its download of all submissions.
_CANVAS_UPLOAD = re.compile(r"(?:^|/)(?:[^/_]*_)?(?:LATE_|late_)?(\d+)_\d+_[^/]+")
_MOODLE_UPLOAD = re.compile(r"(?:^|/)([^/_]+)_(\d+)_assignsubmission_file")
_NAME_ALONE = ["name"]


class _Unmatched(Exception):
    """The message says why."""


@dataclass
class Matching:
    """`hand_ins` has one for each person who was found, and then the unmatched."""

    people: dict[HandIn, Person] = field(default_factory=dict)
    clues: dict[HandIn, list[str]] = field(default_factory=dict)
    unmatched: dict[HandIn, str] = field(default_factory=dict)
    missing: list[Person] = field(default_factory=list)

    @property
    def hand_ins(self) -> list[HandIn]:
        return [*self.people, *self.unmatched]


class _Directory:
    def __init__(self, roster: Roster) -> None:
        self.kind = roster.kind
        self.by_name: dict[str, set[Person]] = defaultdict(set)
        self.by_id: dict[str, set[Person]] = defaultdict(set)
        self.by_login: dict[str, set[Person]] = defaultdict(set)
        self.by_number: dict[str, set[Person]] = defaultdict(set)
        for person in roster.people:
            self.by_name[identity(person.name)].add(person)
            self.by_number[person.number].add(person)
            for key in map(id_key, person.ids.values()):
                self.by_id[key].add(person)
                self.by_login[key.partition("@")[0]].add(person)
        for index in (self.by_name, self.by_id, self.by_login, self.by_number):
            index.pop("", None)

    def with_id(self, text: str) -> set[Person]:
        """A username also stands for an address that starts with it, and the other way round."""
        key = id_key(text)
        return self.by_id[key] or (self.by_id[key.partition("@")[0]] if "@" in key else self.by_login[key])

    def named(self, text: str) -> Person:
        found = self.with_id(text) or self.by_name[identity(text)] or self.by_number[id_key(text)]
        if len(found) != 1:
            raise InputError(f"--match names {text!r}, which is {_who(found)} in the class list. Give an id or email.")
        return next(iter(found))

    def _uploaders(self, file: str) -> Iterator[set[Person]]:
        if self.kind == "Canvas" and (upload := _CANVAS_UPLOAD.search(file)):
            yield self.by_number[id_key(upload[1])]
        elif upload := _MOODLE_UPLOAD.search(file):
            is_numbered = self.kind == "Moodle worksheet"
            yield self.by_number[id_key(upload[2])] if is_numbered else self.by_name[identity(upload[1])]

    def owner(self, hand_in: HandIn) -> tuple[Person, list[str]]:
        """The person, and the kinds of clue that point to them."""
        name, given = hand_in.answers.name, hand_in.answers.student_id
        clues = [("upload", found) for file in hand_in.files for found in self._uploaders(file)]
        if not all(found for _, found in clues):
            hand_in.notes.append("Its file's name says that someone outside the class list uploaded it.")
        clues += [("id", self.with_id(given)), ("name", self.by_name[identity(name)] or self.with_id(name))]
        if not (clues := [(kind, found) for kind, found in clues if found]):
            raise _Unmatched(f"nobody in the class list has its name{f' or its id, {given!r}' if given else ''}")
        kinds, agreed = list(dict(clues)), set.intersection(*(found for _, found in clues))
        if len(agreed) != 1:
            raise _Unmatched(", and ".join(f"its {kind} points to {_who(found)}" for kind, found in clues))
        (person,) = agreed
        if person.name and identity(name) != identity(person.name):
            # One wrong digit can make a classmate's id, so an id is not believed against a name.
            if name and kinds == ["id"] and not set(identity(name).split()) & set(identity(person.name).split()):
                raise _Unmatched(f"its id is that of {person.label}, whose name is quite different")
            hand_in.notes.append(f"Taken for {person.label}, by its {' and '.join(kinds)}.")
        elif given and "id" not in kinds and person.ids:
            hand_in.notes.append(f"Taken for {person.label}, though the id {given!r} is not in the class list.")
        return person, kinds


def _who(people: set[Person]) -> str:
    if len(people) > 3:
        return f"{len(people)} people"
    return " or ".join(sorted(person.label for person in people)) or "nobody"


def match(hand_ins: list[HandIn], roster: Roster, chosen: Mapping[str, str]) -> Matching:
    """`chosen` is the instructor's word: from a hand-in's file or name to a person's id or name."""
    directory, matching = _Directory(roster), Matching()
    settled = {hand_in: directory.named(chosen[text]) for text, hand_in in _called(hand_ins, chosen).items()}
    claims: dict[Person, dict[HandIn, list[str]]] = {person: {} for person in roster.people}
    for hand_in in hand_ins:
        try:
            person, clues = (settled[hand_in], ["--match"]) if hand_in in settled else directory.owner(hand_in)
            claims[person][hand_in] = clues
        except _Unmatched as doubt:
            matching.unmatched[hand_in] = str(doubt)
    for person, own in claims.items():
        if not own:
            matching.missing.append(person)
        elif len(own) > 1 and _NAME_ALONE in own.values():
            reason = f"{len(own)} unrelated files claim to be {person.label}, and a name alone could be another's"
            matching.unmatched |= dict.fromkeys(own, reason)
            matching.missing.append(person)
        else:
            hand_in = _together(list(own))
            matching.people[hand_in] = person
            matching.clues[hand_in] = sorted({kind for kinds in own.values() for kind in kinds})
    return matching


def _called(hand_ins: list[HandIn], texts: Mapping[str, str]) -> dict[str, HandIn]:
    known: dict[str, set[HandIn]] = defaultdict(set)
    for hand_in in hand_ins:
        for text in (*hand_in.files, hand_in.answers.name):
            known[text].add(hand_in)
    if unclear := [text for text in texts if len(known[text]) != 1]:
        raise InputError(
            f"--match names {listed(unclear)}, which is not the file or name of exactly one hand-in. "
            "Copy the file's name from the line that says it is unmatched."
        )
    return {text: next(iter(known[text])) for text in texts}


def _together(own: list[HandIn]) -> HandIn:
    """One student's separate sessions as one, under the name that they used last."""
    if len(own) == 1:
        return own[0]
    own.sort(key=lambda hand_in: max((event["time"] for event in hand_in.answers.events), default=""), reverse=True)
    files = [file for hand_in in own for file in hand_in.files]
    answers = reduce(Answers.merged, (hand_in.answers for hand_in in own))
    notes = [note for hand_in in own for note in hand_in.notes if not note.startswith("Duplicate name")]
    return HandIn(files, answers, [*dict.fromkeys(notes), f"{len(own)} files of this student were merged."])
