"""The contents of an answers file, and its format."""

import hashlib
import json
import secrets
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

FORMAT, VERSION = "nlwidgets-answers", 1
MAX_BYTES = 5_000_000
"""The largest file that is restored or marked."""

Event = dict[str, Any]


class Damaged(ValueError):
    """Not an answers file, or no longer one."""


class NewerFormat(ValueError):
    """Written by a later release, so it must be left as it is."""


def new_event(question: str, kind: str, **details: Any) -> Event:
    time = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    details |= {"rules": 2} if kind == "attempt" else {}
    return {"question": question, "type": kind, **details, "time": time, "id": secrets.token_hex(6)}


def is_of_first_release(attempt: Event) -> bool:
    """Release 0.1.0 judged some answers more loosely, and those that it saved keep their marks."""
    return "rules" not in attempt


def identity(name: str) -> str:
    """A name without its case, accents, punctuation or word order."""
    letters = (c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(sorted("".join(c if c.isalnum() else " " for c in letters).split()))


def seed_of(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])


@dataclass(frozen=True)
class Answers:
    """A student's name, and their attempts and reveals in order. `other` keeps members that this release lacks."""

    name: str = ""
    events: tuple[Event, ...] = ()
    other: dict[str, Any] = field(default_factory=dict)
    student_id: str = ""
    """A student number, username or email, by which a class list knows them. It has no part in the seed."""

    @property
    def seed(self) -> int:
        """It follows from the name, so that editing the file's copy of it gains nothing."""
        return seed_of(identity(self.name))

    def variant(self, question: str, count: int) -> int:
        """Which of a question's `count` variants is this student's."""
        return seed_of(f"{self.seed} {question}") % count

    def merged(self, more: Self) -> Self:
        """Every event of both, once. This name and id stay unless they are empty."""
        known = {event["id"] for event in self.events}
        new = [event for event in more.events if event["id"] not in known]
        events = sorted([*self.events, *new], key=lambda event: event["time"]) if new else self.events
        student_id = self.student_id or more.student_id
        return replace(self, name=self.name or more.name, student_id=student_id, events=tuple(events))

    def to_bytes(self) -> bytes:
        """JSON with one event on each line."""
        head = {"format": FORMAT, "version": VERSION, "name": self.name, "seed": self.seed, **self.other}
        head |= {"student_id": self.student_id} if self.student_id else {}
        members = "".join(f"  {_json(name)}: {_json(value)},\n" for name, value in head.items())
        events = ",\n".join(f"    {_json(event)}" for event in self.events)
        return f'{{\n{members}  "events": [\n{events}\n  ]\n}}\n'.encode(errors="backslashreplace")

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        try:
            data = json.loads(content)
        except (ValueError, RecursionError):
            raise Damaged("it is not complete JSON") from None
        if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
            raise Damaged("it is not an nlwidgets answers file")
        version, name, events = data.pop("version", None), data.pop("name", None), data.pop("events", None)
        if isinstance(version, int) and version > VERSION:
            raise NewerFormat(f"it has format version {version}, which needs a newer nlwidgets")
        if version != VERSION or not isinstance(name, str) or not isinstance(events, list):
            raise Damaged("its version, name or events are missing")
        if not all(map(_is_event, events)):
            raise Damaged("one of its events is malformed")
        data.pop("seed", None)
        student_id = data.pop("student_id", "")
        return cls(name, tuple(events), data, str(student_id) if isinstance(student_id, str | int) else "")


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _is_event(event: Any) -> bool:
    if not isinstance(event, dict) or not all(
        isinstance(event.get(k), str) for k in ("question", "type", "time", "id")
    ):
        return False
    return event["type"] != "attempt" or ("answer" in event and _is_shallow(event["answer"]))


def _is_shallow(value: Any, levels: int = 6) -> bool:
    if not isinstance(value, list | dict):
        return True
    members = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_is_shallow(member, levels - 1) for member in members)


@dataclass(frozen=True)
class History:
    """What a student has done on one question."""

    events: tuple[Event, ...]

    @classmethod
    def of(cls, answers: Answers, question: str, variant: int | None = None) -> Self:
        """Attempts at another variant are left out. Reveals are not: the method is the same for all."""
        own = (event for event in answers.events if event["question"] == question)
        return cls(tuple(event for event in own if event["type"] != "attempt" or event.get("variant") == variant))

    @property
    def attempts(self) -> list[Any]:
        return [event["answer"] for event in self.events if event["type"] == "attempt"]

    @property
    def last_attempt(self) -> Event | None:
        return next((event for event in reversed(self.events) if event["type"] == "attempt"), None)

    def count(self, kind: str) -> int:
        return sum(event["type"] == kind for event in self.events)

    def before(self, *kinds: str) -> Self:
        """The history up to the first event of one of these kinds."""
        first = next((place for place, event in enumerate(self.events) if event["type"] in kinds), None)
        return type(self)(self.events[:first])
