"""This subject's mistakes by name, with feedback that gives no answer away."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ...base.errors import InputError
from ...base.notes import listed

FEEDBACK = {
    "no-positive-part": "The positive part is missing. A knot's term is 0 until $x$ passes that knot.",
    "power-before-shift": "The power came before the shift. Subtract the knot first, then take the power.",
    "power-left-out": "A knot's term has lost its power. It has the same degree as the spline.",
    "shift-left-out": "The shift is missing. A knot's term measures the distance beyond the knot, so it starts from 0.",
    "wrong-power": "A knot's term has the wrong power. It has the same degree as the spline.",
    "sign-of-knot": "A knot is added to $x$ where it should be subtracted. Its term must start from 0 at the knot.",
    "constraint-left-out": "That is $d$ for one knot alone. Each column is a difference of two, which makes it "
    "straight beyond the last knot.",
    "wrong-side-of-cut": "A point exactly on a cut belongs to the interval on its right.",
    "power-of-difference": "That is a power of the difference, but $(b - a)^2$ is not $b^2 - a^2$. "
    "Evaluate each column at $b$ and at $a$, then subtract.",
    "function-of-difference": "That is $f(b - a)$, the function at the gap between the ends. Evaluate $f$ at each end, "
    "then subtract.",
    "one-end": "That is the value at one end alone. A change needs the value at the other end taken away.",
    "intercept-kept": "The intercept is still there. It is in both $f(b)$ and $f(a)$: what does subtracting do to it?",
    "intercept-left-out": "The intercept is missing.",
    "term-left-out": "A term is missing. Go through the basis one column at a time.",
    "coefficients-as-slopes": "You have read the coefficients as the slopes. A knot's coefficient is the *change* in "
    "slope there: the earlier terms keep going.",
    "wrong-sign": "The size is right, but the sign is not. Check what is subtracted from what.",
    "sign-of-term": "A term has the right size, but the wrong sign.",
    "df-off-by-one": "Off by one. Check whether this count includes the intercept, and which knots it includes.",
    "tie-dropped": "A tie was dropped. Every point as near as the K-th is a neighbour, so there can be more than K.",
    "scaling-before-split": "The scaling has seen the held-out rows. Split first, then learn the means and standard "
    "deviations from the training rows alone.",
    "not-scaled": "The predictors are in their raw units, so the one with the largest spread decides the distances.",
    "training-error": "That is the error on the rows used for fitting. Score on rows that the fit has not seen.",
    "mse-for-rmse": "That is the mean squared error. The root is still to be taken.",
}


@dataclass(frozen=True, eq=False)
class Mistake:
    """A wrong answer, its name in the marks, and what to say about it."""

    name: str
    answer: Any
    feedback: str

    @classmethod
    def named(cls, name: str, answer: Any) -> Self:
        return cls(name, answer, FEEDBACK[name])


def read_mistakes(mistakes: Mapping[str, Any] | None, several: bool = True) -> list[Mistake]:
    """A question's `mistakes` argument. With `several`, a list holds several wrong answers rather than one."""
    if mistakes is not None and not (isinstance(mistakes, Mapping) and all(isinstance(k, str) for k in mistakes)):
        raise InputError(f"mistakes={mistakes!r} will not do. Map names to wrong answers: {{'df-off-by-one': 6}}.")
    found = []
    for name, entry in (mistakes or {}).items():
        has_feedback = isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[1], str)
        if not has_feedback and name not in FEEDBACK:
            raise InputError(
                f"mistakes has no ready-made feedback for {name!r}. Give (wrong answer, 'feedback'), or use one of "
                f"{listed(FEEDBACK, most=30)}."
            )
        wrong, feedback = entry if has_feedback else (entry, FEEDBACK[name])
        answers = wrong if several and isinstance(wrong, list | tuple) else [wrong]
        found += [Mistake(name, answer, feedback) for answer in answers]
    return found
