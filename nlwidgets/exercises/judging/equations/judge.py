"""Judge a typed equation as a function, so that any equivalent form is right."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from ....base.errors import InputError
from ..expression import KINKS, ONE, Node, add, minus, multiply, number, power, variable
from ..mistakes import FEEDBACK, Mistake
from ..numerals import unit_of_digit
from ..parser import parse
from ..precise import Undefined, decimal_value, value
from ..verdict import CLOSE, RIGHT, Judge, Verdict
from ..writing import typeset, write
from . import rounding
from .algebra import AT_THE_KNOT, form_of
from .comparison import Comparison
from .model_faults import free_columns, model_fault, same_model
from .places import Place, is_defined
from .targets import Target
from .term_faults import term_fault

_NOT_A_POLYNOMIAL = Verdict(
    False,
    "not-a-polynomial",
    "On this interval each positive part is either 0 or an ordinary bracket. Write a polynomial, without them.",
)
_NO_COEFFICIENTS = Verdict(False, "no-coefficients", "Give each term an unknown coefficient: `b0`, `b1`, …")
_WRONG_SIDE = Verdict(False, "wrong-side-of-cut", FEEDBACK["wrong-side-of-cut"])
_SHARE_OF_ONE_NUMBER = Fraction(1, 10_000)


class EquationJudge(Judge):
    """With `any_basis`, a key that is linear in b0, b1, … is a model, and any that makes the same curves is right."""

    def __init__(
        self,
        target: Target,
        variables: Mapping[str, str],
        any_basis: bool = True,
        tolerance: float | None = None,
        mistakes: Sequence[Mistake] = (),
    ) -> None:
        self.target, self.variables, self.tolerance = target, dict(variables), tolerance
        self._key, self.key = rounding.as_key(target.key), write(target.key)
        itself = self._comparison(self._key)
        could_be_model = any_basis and target.interval is None and "b0" in self._key.values("coefficient")
        self.is_model = could_be_model and free_columns(itself, self._key) is not None
        self._named = [(mistake, rounding.as_key(self.read(mistake.answer))) for mistake in mistakes]
        if form_of(self._key) is None and not itself.places:
            raise InputError(f"The answer {self.key} has no value anywhere, so nothing could match it. Check it.")
        if not self(self.key).correct:
            raise InputError(f"The answer {self.key} is not accepted when typed. {self(self.key).feedback}")

    @cached_property
    def mistakes(self) -> Sequence[Mistake]:  # type: ignore[override]
        derived = [Mistake(slip.name, write(tree), slip.feedback) for slip, tree in self.target.wrong_answers()]
        by_answer = {m.answer: m for m in reversed([*(mistake for mistake, _ in self._named), *derived])}
        return [mistake for mistake in reversed(by_answer.values()) if self(mistake.answer).mistake == mistake.name]

    def read(self, answer: Any) -> Node:
        return parse(answer, self.variables)

    def judge(self, answer: Any) -> Verdict:
        given = rounding.unrounded(self.read(answer), self._key)
        if self.target.interval and given.has(*KINKS) and not self._key.has(*KINKS):
            return _NOT_A_POLYNOMIAL
        comparison = self._comparison(given)
        if self._matches(comparison, self._key) and not self._is_small_slip(comparison):
            return RIGHT
        for mistake, wrong in self._named:
            if self._matches(comparison, wrong):
                return Verdict(False, mistake.name, mistake.feedback)
        if self._key.has("coefficient") and not given.has("coefficient"):
            return _NO_COEFFICIENTS
        if self._cuts_belong_to_the_right and self._matches(replace(comparison, minds_cuts=False), self._key):
            return _WRONG_SIDE
        if self.is_model:
            return model_fault(comparison)
        if comparison.equal(given, self._key, rounding.too_coarse(given)):
            return CLOSE
        return term_fault(comparison, self.target, lambda wrong: self._matches(comparison, wrong))

    def agree(self, given: Node, wanted: Node) -> bool:
        return self._matches(self._comparison(given), wanted)

    def worked(self) -> str:
        form = form_of(self._key)
        is_to_be_worked_out = self.target.interval is not None or not self._key.has("variable")
        if form is None or self._key.has("coefficient") or not is_to_be_worked_out:
            return typeset(self._key)
        terms = []
        for monomial, size in sorted(form.items(), key=lambda item: [factor.exponent for factor in item[0]]):
            powers = [power(variable(factor.name), factor.exponent) for factor in monomial]
            term = multiply(*([] if powers and number(abs(size)) == ONE else [number(abs(size))]), *powers)
            terms.append(minus(term) if size < 0 else term)
        shown = dict.fromkeys([typeset(self._key), typeset(add(*terms))])
        return " $=$ ".join(shown)

    @cached_property
    def _cuts_belong_to_the_right(self) -> bool:
        exponents = {f.exponent for monomial in form_of(self._key) or () for f in monomial if f.knot is not None}
        return 0 in exponents and AT_THE_KNOT not in exponents

    def _is_small_slip(self, comparison: Comparison) -> bool:
        """Whether an answer that would pass for a rounding is exactly what leaving out a small term gives."""
        given = comparison.given
        if self.is_model or self.tolerance or not given.has("variable") or comparison.equal(given, self._key):
            return False
        return any(comparison.equal(given, wrong) for _, wrong in self.target.wrong_answers())

    def _comparison(self, given: Node) -> Comparison:
        return Comparison(self._key, given, self.target.interval)

    def _matches(self, comparison: Comparison, wanted: Node) -> bool:
        given = comparison.given
        if self.is_model:
            return same_model(comparison, given, wanted)
        if any(tree.has("variable", "coefficient") for tree in (self._key, given, wanted)):
            return comparison.equal(given, wanted, rounding.permitted(self.tolerance))
        try:
            own, needed = decimal_value(given), decimal_value(wanted)
        except Undefined:
            return False
        share = max(Fraction(self.tolerance or 0), _SHARE_OF_ONE_NUMBER)
        return abs(own - needed) <= max(share * abs(needed), unit_of_digit(needed, 4) / 2)


def require_variation(function: Node) -> None:
    """Refuse a function of x that could not be told from a constant."""
    if not function.has("variable"):
        return
    if (form := form_of(function)) is not None:
        varies = any(factor.name in function.values("variable") for monomial in form for factor in monomial)
    else:
        alike = [Place(place.variables, seed=0) for place in Comparison(function, function).places]
        heights = [value(function, place) for place in alike if is_defined(function, place)]
        varies = bool(heights) and max(heights) - min(heights) > 1e-30 * max(map(abs, heights)) + 1e-150
    if not varies:
        raise InputError(
            f"{write(function)} has no value, or the same one wherever it was tried, so the question could not tell "
            "it from a constant. Check the answer, or write it without the variable."
        )
