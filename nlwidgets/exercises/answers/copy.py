"""An answers file as a browser keeps it: text that it does not read, and labels that it compares and shows."""

import hashlib
import os
import platform
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...base.notes import counted
from .record import Answers


def file_labels(path: Path, answers: Answers) -> dict[str, str]:
    """Which file this is. Every Binder server has the same path, so the path alone does not tell."""
    server = _digest(f"{platform.node()} {os.getppid()}")
    stamp = _digest(repr([answers.name, answers.student_id, [event["id"] for event in answers.events]]))
    place = _digest(f"{server} {path}")
    return {"server": server, "place": place, "reader": f"{place} {os.getpid()}", "stamp": stamp}


def browser_copy(path: Path, read: Callable[[], Answers]) -> dict[str, Any]:
    """Its time is taken before reading, so that it never passes for newer than another kernel's later change."""
    milliseconds, answers = time.time() * 1000, read()
    answered = counted(len({e["question"] for e in answers.events if e["type"] == "attempt"}), "question")
    return file_labels(path, answers) | {
        "text": answers.to_bytes().decode(),
        "events": [event["id"] for event in answers.events],
        "time": milliseconds,
        "fileName": "-".join(["nlwidgets-answers", *re.findall(r"\w+", answers.name.lower())]) + ".json",
        "hasName": bool(answers.name),
        "description": f"{answered} answered by {answers.name or 'a student with no name given'}",
    }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]
