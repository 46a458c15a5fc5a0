"""Find the answers files among whatever a learning platform hands over, and say whose they are."""

import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path, PurePosixPath
from typing import IO

from ...base.notes import listed
from ...exercises.answers.record import FORMAT, MAX_BYTES, Answers, Damaged, NewerFormat, identity

_MOST_IN_A_ZIP = 20_000
_NAMED = 5


@dataclass(eq=False)
class HandIn:
    """One student's answers, from one file or from several copies of it."""

    files: list[str]
    answers: Answers
    notes: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.answers.name[:100] or self.files[0]


@dataclass
class Intake:
    """What was found. `problems` are answers files that could not be read; `others` are all the other files."""

    hand_ins: list[HandIn] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)

    def take(self, name: str, file: IO[bytes], depth: int = 0) -> None:
        """Read one file. It is known by its content, since platforms rename what is uploaded."""
        if name.lower().endswith(".zip") and depth < 2:
            self._unzip(name, file if depth == 0 else BytesIO(file.read(10 * MAX_BYTES)), depth)
            return
        start, own_name = file.read(200), PurePosixPath(name).name.lower()
        is_ours = FORMAT.encode() in start and start.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{")
        if not is_ours and not own_name.endswith(".json"):
            self.others.append(name)
            return
        content = start + file.read(MAX_BYTES)
        try:
            if len(content) > MAX_BYTES:
                raise Damaged(f"it is larger than {MAX_BYTES // 10**6} MB")
            self.hand_ins.append(HandIn([name], Answers.from_bytes(content)))
        except (Damaged, NewerFormat) as error:
            self.problems.append(f"{name} was not marked, because {error}.")

    def _unzip(self, name: str, file: IO[bytes], depth: int) -> None:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > _MOST_IN_A_ZIP:
                raise zipfile.BadZipFile(f"it holds over {_MOST_IN_A_ZIP:,} files")
            for member in members:
                self.attempt(f"{name}/{member.filename}", partial(archive.open, member), depth + 1)

    def attempt(self, name: str, opener: Callable[[], IO[bytes]], depth: int = 0) -> None:
        if any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts):
            return
        try:
            with opener() as file:
                self.take(name, file, depth)
        except Exception as error:  # Archives fail in many ways, and one bad file must stop nothing.
            self.problems.append(f"{name} could not be opened: {error}.")


def collect(place: Path, skip: Collection[Path] = ()) -> Intake:
    """Read a folder with its subfolders and zip files, or one zip file."""
    intake, root = Intake(), place.parent if place.is_file() else place
    for path in [place] if place.is_file() else sorted(place.rglob("*")):
        if path.is_file() and path.resolve() not in skip:
            intake.attempt(path.relative_to(root).as_posix(), partial(FileIO, path))
    intake.hand_ins = sorted(_joined(intake.hand_ins), key=lambda hand_in: hand_in.label.casefold())
    _note_duplicates(intake.hand_ins)
    return intake


def _event_ids(hand_in: HandIn) -> set[str]:
    return {event["id"] for event in hand_in.answers.events}


def _joined(hand_ins: list[HandIn]) -> Iterator[HandIn]:
    """Files of one name with an event in common are copies of one file. A name alone could be two people's."""
    by_name: dict[str, dict[HandIn, None]] = defaultdict(dict)
    holders: dict[tuple[str, str], HandIn] = {}
    for hand_in in hand_ins:
        name = identity(hand_in.answers.name)
        copies = (holders.get((name, event["id"])) for event in hand_in.answers.events)
        for copy in dict.fromkeys(filter(None, copies)):
            del by_name[name][copy]
            hand_in = HandIn(copy.files + hand_in.files, copy.answers.merged(hand_in.answers))
        by_name[name][hand_in] = None
        holders |= {(name, event): hand_in for event in _event_ids(hand_in)}
    for name, namesakes in by_name.items():
        for hand_in in namesakes:
            if not name:
                hand_in.notes.append("The file has no name in it.")
            elif len(namesakes) > 1:
                hand_in.notes.append(f"Duplicate name: {len(namesakes)} unrelated files have it.")
            if len(hand_in.files) > 1:
                hand_in.notes.append(f"Duplicate: {len(hand_in.files)} copies of this file were merged.")
            yield hand_in


def _note_duplicates(hand_ins: list[HandIn]) -> None:
    owners: dict[str, list[HandIn]] = defaultdict(list)
    for hand_in in hand_ins:
        for event in _event_ids(hand_in):
            owners[event].append(hand_in)
    for hand_in in hand_ins:
        # A whole class may have started from one file, so only a few are named.
        few = {other.label for event in _event_ids(hand_in) for other in owners[event][:_NAMED] if other is not hand_in}
        if few:
            more = ", and others" if any(len(owners[event]) > _NAMED for event in _event_ids(hand_in)) else ""
            hand_in.notes.append(f"Duplicate work: some records are also in the file of {listed(sorted(few))}{more}.")
