"""The file that holds a lesson's questions, in every edition that was handed out."""

import json
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from ...base.errors import InputError
from .definition import Definition

FORMAT, VERSION = "nlwidgets-questions", 1
STUDENTS_FOLDER = "nlwidgets-questions"
KEYS_FOLDER = "nlwidgets-keys"
"""Beside solved notebooks. Its files have the same format, but hold the keys of graded questions too."""


@dataclass(frozen=True)
class Edition:
    """One state of a question's key. `aliases` are other names by which answers files know it."""

    name: str
    variants: list[Definition]
    aliases: list[str] = field(default_factory=list)
    per_student: bool = False
    graded: bool = False
    corrected: bool = False
    """Whether the newest edition has another key or other data."""
    public: list[dict[str, Any]] = field(default_factory=list)
    """In the instructor's file, what students get of each variant of a graded question."""

    def variant(self, number: int | None) -> Definition:
        return self.variants[(number or 0) % len(self.variants)]


@dataclass(frozen=True)
class Entry:
    """A question's editions, with the newest last. One that has left the lesson stays, for older copies."""

    id: str
    editions: list[Edition]
    withdrawn: bool = False

    @property
    def newest(self) -> Edition:
        return self.editions[-1]

    def edition(self, name: Any) -> Edition | None:
        return next((own for own in self.editions if name == own.name or name in own.aliases), None)


@dataclass(frozen=True)
class LessonFile:
    """`notebook` is the name of the newest notebook. `copying` is what the instructor's side needs to write it."""

    lesson: str
    title: str
    notebook: str
    questions: list[Entry]
    copying: dict[str, Any] = field(default_factory=dict)

    @property
    def asked(self) -> list[Entry]:
        return [entry for entry in self.questions if not entry.withdrawn]

    def to_bytes(self) -> bytes:
        data = {"format": FORMAT, "version": VERSION, **asdict(self)}
        return (json.dumps(data, ensure_ascii=False, indent=1) + "\n").encode()

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            data = json.loads(path.read_bytes())
            if data["format"] == FORMAT and data["version"] <= VERSION:
                questions = [
                    Entry(q["id"], list(map(_edition, q["editions"])), q["withdrawn"]) for q in data["questions"]
                ]
                return cls(data["lesson"], data["title"], data["notebook"], questions, data["copying"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(f"{path} is damaged. Replace it with a fresh copy.") from None
        raise InputError(f"{path} was written by a later release. Upgrade nlwidgets.")


def _edition(data: dict[str, Any]) -> Edition:
    variants = [Definition(**variant) for variant in data.pop("variants")]
    return Edition(variants=variants, **data)


def lesson_folder() -> Path:
    """The course's solved notebooks: inside an installed wheel, or else beside the package in a checkout."""
    package = Path(__file__).parents[2]
    return package / "lessons" if (package / "lessons").is_dir() else package.parent / "lessons"


def file_of(notebook: Path, folder: str) -> Path:
    return notebook.parent / folder / f"{notebook.stem}.questions.json"


def lessons_in(folder: Path) -> tuple[list[LessonFile], list[str]]:
    """The readable lesson files of a folder, and what is wrong with the others."""
    lessons, problems = [], []
    for path in sorted(folder.glob("*.questions.json")):
        try:
            lessons.append(_read_once(path, path.stat().st_mtime_ns, path.stat().st_size))
        except (InputError, OSError) as error:
            problems.append(str(error))
    return lessons, problems


def places_to_look() -> list[Path]:
    """Where a running notebook's questions may be: near it, in case it was moved, and last among the course's own."""
    from IPython import get_ipython

    here = Path(getattr(get_ipython(), "starting_dir", None) or Path.cwd())
    above = [folder / STUDENTS_FOLDER for folder in here.parents[:2]]
    return [here / STUDENTS_FOLDER, here, *above, lesson_folder() / KEYS_FOLDER]


@lru_cache(maxsize=200)
def _read_once(path: Path, *stamp: int) -> LessonFile:
    return LessonFile.read(path)
