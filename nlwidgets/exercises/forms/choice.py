"""Options, of which one is chosen or several are."""

import random
import re
from collections.abc import Sequence
from typing import Any

from ..judging.verdict import Unreadable
from ..prose import prose
from .form import Entries, Form

_NUMBER = re.compile(r"\W*(?:about )?[-−]?\d[\d.,]*\W*", re.IGNORECASE)
_POINTER = re.compile(
    r"\W*(?:(?:all|none|both|neither|either|any) of (?:the above|these)|both|neither)\W*", re.IGNORECASE
)


class ChoiceForm(Form):
    """With `shuffle`, the order follows from `seed`. Numbers, and options that point to others, keep theirs."""

    input_type, advice, signs = "radio", "", "○●"

    def __init__(self, options: Sequence[str], seed: int, shuffle: bool = True) -> None:
        self.options, self.empty = list(options), [False] * len(options)
        if shuffle and not _has_order(self.options):
            draw = random.Random(seed).random  # Unlike `shuffle`, it is the same in every release of Python.
            self.options.sort(key=lambda _: draw())

    def html(self) -> str:
        box = f'<input type="{self.input_type}" class="nl-entry">'
        rows = "".join(f'<label class="nl-option">{box}{prose(option)}</label>' for option in self.options)
        return f'{prose(self.advice, "hint")}<div role="group" aria-label="Options">{rows}</div>'

    def chosen(self, entries: Entries) -> list[str]:
        return [option for option, is_chosen in zip(self.options, entries, strict=True) if is_chosen]

    def answer_of(self, entries: Entries) -> Any:
        return next(iter(self.chosen(entries)), "")

    def entries_of(self, answer: Any) -> Entries:
        return [option == str(answer) for option in self.options]

    def read(self, answer: Any) -> object:
        if str(answer) not in self.options:
            raise Unreadable("Choose one of the options.")
        return answer

    def on_paper(self, entries: Entries) -> str:
        rows = (f"{self.signs[chosen]} {option}" for option, chosen in zip(self.options, entries, strict=True))
        return "\n\n".join([self.advice, *rows]).strip()


class SeveralForm(ChoiceForm):
    input_type, advice, signs = "checkbox", "Select all that apply.", "☐☑"

    def answer_of(self, entries: Entries) -> Any:
        return sorted(self.chosen(entries))

    def entries_of(self, answer: Any) -> Entries:
        return [option in map(str, answer if isinstance(answer, list) else [answer]) for option in self.options]

    def read(self, answer: Any) -> object:
        if not isinstance(answer, list) or not set(map(str, answer)) <= set(self.options):
            raise Unreadable("Choose among the options.")
        return answer


def _has_order(options: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, options)) or any(map(_POINTER.fullmatch, options))
