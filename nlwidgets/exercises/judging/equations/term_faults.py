"""Say what is wrong with an answer that has to be one particular function."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from ..expression import KINKS, ZERO, Node, coefficient
from ..mistakes import FEEDBACK
from ..verdict import WRONG, Verdict
from .algebra import Form, form_of
from .comparison import Comparison
from .places import centres
from .targets import Slip, Target
from .wording import joined, maths, part_named

_MOST_NAMED = 4
_OMISSIONS = ("intercept-left-out", "term-left-out")


def term_fault(comparison: Comparison, target: Target, is_answer: Callable[[Node], bool]) -> Verdict:
    """`is_answer` says whether a wrong answer is the one that was given."""
    own, needed = _unpaired(comparison, target)
    as_written = _slips_as_written(comparison, target, own, needed)
    if len({verdict.mistake for verdict in as_written}) == 1:
        return as_written[0]
    off = _parts_off(comparison)
    # Once terms are collected, one wrong number can come from anywhere, and need not be a term left out.
    is_one_number = len(off) == 1 and set(off) <= set(form_of(comparison.given) or ())
    for slip, answer in target.wrong_answers():
        if not (is_one_number and slip.name in _OMISSIONS) and is_answer(answer):
            return _verdict(slip)
    if as_written:
        return as_written[0]
    if len(own) == len(needed) == 1 and len(comparison.given.terms) > 1:
        return _look_again(f"your term {maths(own[0])}", is_rest_right=True)
    return _by_coefficient(comparison) or _by_part(comparison, off)


def _unpaired(comparison: Comparison, target: Target) -> tuple[list[Node], list[int]]:
    """The answer's terms that are not the key's, and the positions of the key's that are not in the answer."""
    needed, own = [place for place, term in enumerate(target.terms) if term != ZERO], []
    if len(comparison.given.terms) > 2 * len(target.terms) + 2:
        return list(comparison.given.terms), needed
    for term in comparison.given.terms:
        if (place := next((p for p in needed if comparison.equal(term, target.terms[p])), None)) is not None:
            needed.remove(place)
        elif term != ZERO:
            own.append(term)
    return own, needed


def _slips_as_written(comparison: Comparison, target: Target, own: list[Node], needed: list[int]) -> list[Verdict]:
    """Each slip, if the answer follows the key term by term and every term that differs is a known slip."""
    if not own:
        slip = next((s for s in target.slips if s.name in _OMISSIONS and set(needed) & set(s.changes)), None)
        return [_verdict(slip)] if slip and comparison.given != ZERO else []
    waiting, found = {*needed, *(place for place, term in enumerate(target.terms) if term == ZERO)}, []
    for term in own:
        options = ((s, p) for s in target.slips if s.in_one_term for p in sorted(waiting & set(s.changes)))
        if not (match := next(((s, p) for s, p in options if comparison.equal(term, s.changes[p])), None)):
            return []
        waiting.remove(match[1])
        found.append((match[0], term))
    is_all_flipped = len(own) == len(comparison.given.terms) and all(s.name == "sign-of-term" for s, _ in found)
    if waiting & set(needed) or is_all_flipped:
        return []
    return [_verdict(slip, f" Look at your term {maths(term)}.") for slip, term in found]


def _parts_off(comparison: Comparison) -> Form:
    """The key's coefficient for each truncated power in which the two differ, if both are plain functions."""
    given, key = form_of(comparison.given), form_of(comparison.key)
    if given is None or key is None or comparison.key.has("coefficient") or not comparison.key.has("variable"):
        return {}
    return {part: key.get(part, Fraction(0)) for part in key | given if given.get(part) != key.get(part)}


def _by_coefficient(comparison: Comparison) -> Verdict | None:
    off = comparison.columns_off(comparison.given, comparison.key) if comparison.given.has("coefficient") else None
    if not off or len(off) > _MOST_NAMED:
        return None
    if not comparison.key.has("coefficient"):
        return replace(WRONG, feedback="Not yet. This answer needs no unknown coefficients: use the numbers given.")
    parts = [f"what multiplies {maths(coefficient(name))}" if name else "what has no coefficient" for name in off]
    return _look_again(joined(parts), is_rest_right=len(off) < len(comparison.key.values("coefficient")))


def _by_part(comparison: Comparison, off: Form) -> Verdict:
    given, knots = form_of(comparison.given) or {}, [knot for _, knot in centres(comparison.key, KINKS)]
    in_order = sorted(
        off, key=lambda part: [(factor.knot is not None, factor.knot, factor.exponent) for factor in part]
    )
    parts = list(dict.fromkeys(part_named(part, knots) for part in in_order))
    if not parts:
        return WRONG
    if len(off) == 1 and all(given.get(part) == -value for part, value in off.items()):
        return Verdict(False, "sign-of-term", f"{FEEDBACK['sign-of-term']} Look at {parts[0]}.")
    collected = ", with the brackets multiplied out" if any(term.has("sum") for term in comparison.given.terms) else ""
    is_rest_right = len(parts) <= _MOST_NAMED and bool(set(given) - set(off))
    is_polynomial = not comparison.given.has(*KINKS)
    return _look_again(joined(parts[:_MOST_NAMED]) + (collected if is_polynomial else ""), is_rest_right)


def _look_again(where: str, is_rest_right: bool) -> Verdict:
    return replace(WRONG, feedback=f"Not yet. Look again at {where}.{' The rest is right.' if is_rest_right else ''}")


def _verdict(slip: Slip, where: str = "") -> Verdict:
    return Verdict(False, slip.name, slip.feedback + where)
