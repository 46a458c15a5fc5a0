"""Judge a choice among options, each with its reason."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from ...base.errors import InputError
from ...base.limits import one_of
from .mistakes import Mistake
from .verdict import RIGHT, WRONG, Judge, Unreadable, Verdict


class ChoiceJudge(Judge):
    """An answer is an option's text. A wrong option is named by its letter, unless `mistakes` names it."""

    def __init__(self, options: Mapping[Any, str] | Sequence[Any], answer: Any, mistakes: Sequence[Mistake]) -> None:
        is_listed = isinstance(options, Mapping | Sequence) and not isinstance(options, str)
        if not is_listed or not 2 <= len(set(map(str, options))) == len(options) <= 26:
            raise InputError(f"options={options!r} will not do. Give 2 to 26 different options, each with its reason.")
        self.reasons = {str(option): options[option] if isinstance(options, Mapping) else "" for option in options}
        self.key = str(answer)
        one_of("answer", self.key, self.reasons)
        named = {str(mistake.answer): mistake for mistake in mistakes}
        for option in named:
            one_of("mistakes", option, self.reasons)
        wrong = []
        for letter, (option, reason) in zip(ascii_lowercase, self.reasons.items(), strict=False):
            known = named.get(option, Mistake(f"option-{letter}", option, WRONG.feedback))
            wrong.append(Mistake(known.name, option, reason or known.feedback))
        self.recognise(wrong)

    def judge(self, answer: Any) -> Verdict:
        verdict = super().judge(answer)
        return Verdict(True, "", f"{RIGHT.feedback} {self.reasons[self.key]}".strip()) if verdict.correct else verdict

    def read(self, answer: Any) -> str:
        if str(answer) not in self.reasons:
            raise Unreadable("Choose one of the options.")
        return str(answer)

    def agree(self, given: str, wanted: str) -> bool:
        return given == wanted

    def worked(self) -> str:
        return f"The answer is: {self.key}\n\n{self.reasons[self.key]}"
