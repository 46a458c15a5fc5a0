"""What a judge is, and what it says."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ...base.errors import InputError
from .mistakes import Mistake


@dataclass(frozen=True)
class Verdict:
    """`mistake` is a stable name, empty for a right answer.

    `marks` holds "right", "wrong", "unreadable" or "" for each part.
    """

    correct: bool
    mistake: str
    feedback: str
    marks: tuple[str, ...] = ()

    @property
    def is_attempt(self) -> bool:
        """A table with an unreadable cell is one: its other cells are marked, and worth keeping."""
        return self.mistake not in ("blank", "unreadable") or bool(self.marks)


RIGHT = Verdict(True, "", "Right.")
WRONG = Verdict(False, "wrong", "Not yet. Check your working, and try again.")
CLOSE = Verdict(False, "close", "Close, but not close enough. Keep more digits in your working.")
BLANK = Verdict(False, "blank", "Not answered yet.")


class Unreadable(ValueError):
    """An answer that cannot be understood. The message says how to write it."""

    @property
    def verdict(self) -> Verdict:
        return Verdict(False, "unreadable", str(self))


@contextmanager
def authoring() -> Iterator[None]:
    """While a question is being built, what cannot be read is its author's argument."""
    try:
        yield
    except Unreadable as error:
        raise InputError(f"The question's answer, or one of its mistakes, cannot be read. {error}") from None


def is_blank(answer: Any) -> bool:
    if isinstance(answer, list | tuple):
        return all(map(is_blank, answer))
    return answer is None or (isinstance(answer, str) and not answer.strip())


def quoted(text: object) -> str:
    """A short piece of a student's text, safe to put in Markdown."""
    plain = " ".join(str(text).replace("`", "'").replace("$", "＄").split())
    return f"`{plain[:30]}{'…' if len(plain) > 30 else ''}`"


class Judge(ABC):
    """Holds one question's key and the mistakes that it recognises."""

    key: Any
    """A right answer, in JSON's types."""
    blank: Any = ""
    mistakes: Sequence[Mistake] = ()

    def __call__(self, answer: Any) -> Verdict:
        if is_blank(answer):
            return BLANK
        try:
            return self.judge(answer)
        except Unreadable as error:
            return error.verdict

    def judge(self, answer: Any) -> Verdict:
        given = self.read(answer)
        if self.agree(given, self.read(self.key)):
            return RIGHT
        for mistake in self.mistakes:
            if self.agree(given, self.read(mistake.answer)):
                return Verdict(False, mistake.name, mistake.feedback)
        return self.otherwise(given)

    def judge_version_1(self, answer: Any) -> Verdict:
        """The verdict on an answer from a version 1 file, which keeps its mark where the rules are now stricter."""
        return self(answer)

    def recognise(self, mistakes: Sequence[Mistake]) -> None:
        """Keep the mistakes that differ from the key and from those before them."""
        kept, seen = [], [self.read(self.key)]
        for mistake in mistakes:
            value = self.read(mistake.answer)
            if not any(self.agree(value, earlier) for earlier in seen):
                kept.append(mistake)
                seen.append(value)
        self.mistakes = kept

    @abstractmethod
    def read(self, answer: Any) -> Any:
        """The answer in the form that `agree` compares. Raises `Unreadable`."""

    @abstractmethod
    def agree(self, given: Any, wanted: Any) -> bool: ...

    def otherwise(self, given: Any) -> Verdict:
        """The verdict on a wrong answer that is none of the known mistakes."""
        return WRONG

    def worked(self) -> str:
        """The right answer in Markdown, where the form cannot show it."""
        return ""
