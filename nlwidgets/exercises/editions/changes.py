"""What a saved answer means once its question has changed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from ..answers.record import Event
from ..judging.verdict import Verdict
from .definition import Definition, nearly_equal
from .lesson_file import Edition, Entry

_ALIKE = 0.8
_MEANING = re.compile(r"[-−]?\d+(?:\.\d+)?|[<>≤≥]|n't\b|\b(?:no|not|never)\b")
"""However alike two options look, they are not one option if they differ in these."""


@dataclass(frozen=True)
class Saved:
    """A saved attempt, as today's question sees it."""

    answer: Any
    """With a reworded option in its new words. None if that option has gone."""
    notice: str = ""
    """What the student should be told, in plain text."""
    changed: bool = False
    """Whether it was given to another key or other data, so that no verdict by today's key should be shown."""
    was_right: bool = False
    """What the student was told then. Marking never uses it."""
    verdict: Verdict | None = None
    """By today's key, if there is one at hand."""


def carried(answer: Any, old: Definition | None, new: Definition) -> Any:
    """The answer in the words of `new`, or None if it chose an option that has gone."""
    if not (options := new.options):
        return answer
    if isinstance(answer, list):
        chosen = [carried(part, old, new) for part in answer]
        return None if None in chosen else sorted(chosen) if chosen != answer else answer
    if (text := str(answer)) in options:
        return text
    earlier = old.options if old else []
    fresh = [option for option in options if option not in earlier and _meaning(option) == _meaning(text)]
    if old and text == old.arguments.get("answer") and new.arguments.get("answer") in fresh:
        return new.arguments["answer"]
    likeness = {option: SequenceMatcher(None, text.casefold()[:1000], option.casefold()).ratio() for option in fresh}
    best, *others = sorted(likeness.values(), reverse=True) or [0]
    return max(likeness, key=likeness.__getitem__) if best >= _ALIKE and best not in others else None


def is_corrected(old: Edition, new: Edition) -> bool:
    """Whether the key or the data differ, and not just the wording."""
    if len(old.variants) != len(new.variants):
        return True
    for before, after in zip(old.variants, new.variants, strict=True):
        substance = before.substance
        if before.options and after.options:
            # Students see this flag, so for a graded question it must not depend on which option was reworded.
            keyless = Definition(before.kind, {"options": before.options})
            if new.graded and carried(before.options, keyless, after) is None:
                return True
            substance |= {"options": sorted(after.options), "answer": carried(substance["answer"], before, after)}
        if not nearly_equal(substance, after.substance):
            return True
    return False


def saved(attempt: Event, entry: Entry, shown: Edition, judge: Callable[[Any], Verdict] | None = None) -> Saved:
    """`judge` is that of the edition `shown`, which reveals even a change that is not on record."""
    given, variant = entry.edition(attempt.get("edition")), attempt.get("variant")
    original, was_right = attempt["answer"], attempt.get("correct") is True
    answer = carried(original, given.variant(variant) if given else None, shown.variant(variant))
    changed = answer is None or bool(given and given is not shown and (given.corrected or shown.corrected))
    verdict = judge(answer) if judge else None
    changed = changed or bool(verdict and was_right and not verdict.correct)
    if not changed:
        reworded = f"The option that you chose has been reworded. It read: {_quoted(original)}."
        return Saved(answer, reworded if answer != original else "", False, was_right, verdict)
    if answer is None:
        what = f"The options have changed since you chose {_quoted(original)}."
    elif given is shown:
        what = "This question is checked more strictly than when you answered."
    else:
        what = "This question's key or data have changed since you answered."
    if was_right:
        outcome = "Your answer was right then" + (
            ", and keeps its mark unless you answer again." if given else ". Check it again."
        )
    elif "correct" in attempt:
        outcome = "Try it again."
    else:
        outcome = "If your answer was right then, it keeps its mark. A new answer takes its place."
    return Saved(answer, f"{what} {outcome}", True, was_right, verdict)


def _meaning(option: str) -> list[str]:
    return _MEANING.findall(option.casefold())


def _quoted(answer: Any) -> str:
    return ", ".join(f"“{str(part)[:300]}”" for part in (answer if isinstance(answer, list) else [answer]))
