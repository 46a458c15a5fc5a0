"""Judge a choice among options, each with its reason."""

from collections.abc import Collection, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from ...base.errors import InputError
from ...base.limits import one_of
from .mistakes import Mistake
from .verdict import RIGHT, WRONG, Judge, Unreadable, Verdict, authoring


class ChoiceJudge(Judge):
    """An answer is an option's text. A wrong option is named by its letter, unless `mistakes` names it."""

    def __init__(self, options: Mapping[Any, str] | Sequence[Any], answer: Any, mistakes: Sequence[Mistake]) -> None:
        self.reasons = _reasons(options)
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


class SeveralJudge(Judge):
    """An answer is a list of options' texts, in any order."""

    def __init__(self, options: Mapping[Any, str] | Sequence[Any], answer: Any, mistakes: Sequence[Mistake]) -> None:
        if isinstance(answer, str) or not isinstance(answer, Collection) or not len(answer):
            raise InputError(f"answer={answer!r} will not do. Give a list of the right options, with at least one.")
        self.reasons, self.key, self.blank = _reasons(options), sorted(set(map(str, answer))), []
        for option in self.key:
            one_of("answer", option, self.reasons)
        with authoring():
            self.recognise(mistakes)

    def judge(self, answer: Any) -> Verdict:
        verdict = super().judge(answer)
        reasons = "\n".join(f"- {own} — {reason}" for own, reason in self.reasons.items() if reason and own in self.key)
        return Verdict(True, "", f"{RIGHT.feedback}\n\n{reasons}".strip()) if verdict.correct else verdict

    def read(self, answer: Any) -> set[str]:
        chosen = set(map(str, answer if isinstance(answer, list | tuple | set) else [answer]))
        if not chosen <= set(self.reasons):
            raise Unreadable("Choose among the options.")
        return chosen

    def agree(self, given: set[str], wanted: set[str]) -> bool:
        return given == wanted

    def otherwise(self, given: set[str]) -> Verdict:
        if extra := [option for option in self.reasons if option in given and option not in self.key]:
            feedback = f"At least one that you chose does not apply. {self.reasons[extra[0]]}"
            return Verdict(False, "extra-option", feedback.strip())
        return Verdict(False, "option-left-out", "All that you chose apply, but so does at least one more.")

    def worked(self) -> str:
        right = [
            f"- {option} {reason and '— ' + reason}" for option, reason in self.reasons.items() if option in self.key
        ]
        return "\n".join(["These apply:\n", *right])


def _reasons(options: Mapping[Any, str] | Sequence[Any]) -> dict[str, str]:
    is_listed = isinstance(options, Mapping | Sequence) and not isinstance(options, str)
    if not is_listed or not 2 <= len(set(map(str, options))) == len(options) <= 26:
        raise InputError(f"options={options!r} will not do. Give 2 to 26 different options, each with its reason.")
    return {str(option): options[option] if isinstance(options, Mapping) else "" for option in options}
