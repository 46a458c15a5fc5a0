"""What an equation question asks for: a function, one of its pieces or a difference, with the usual slips in each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ....base.errors import InputError
from ..expression import KINKS, ONE, ZERO, Node, add, minus, multiply, number, power, subtract, variable
from ..mistakes import FEEDBACK
from ..numerals import plain
from ..precise import Undefined, decimal_value
from ..slips import SLIPS
from .algebra import form_of
from .places import Interval, centres, is_inside

_TOO_EARLY = "You have a term that is still 0 here. A knot's term starts only when $x$ passes that knot."


@dataclass(frozen=True)
class Slip:
    """`changes` gives, by its position, each term that this slip can spoil, as it then is."""

    name: str
    changes: Mapping[int, Node]
    in_one_term: bool = True
    in_all_terms: bool = True
    own_feedback: str = ""

    @property
    def feedback(self) -> str:
        return self.own_feedback or FEEDBACK[self.name]

    def ways(self) -> Iterator[Mapping[int, Node]]:
        """The changes made by a student who slips everywhere, and by those who slip once."""
        if self.changes and self.in_all_terms:
            yield self.changes
        if self.in_one_term and (len(self.changes) > 1 or not self.in_all_terms):
            yield from ({place: term} for place, term in self.changes.items())


@dataclass(frozen=True)
class Target:
    """`terms` has a zero wherever one of the function's own has dropped out."""

    terms: Sequence[Node]
    slips: Sequence[Slip]
    interval: Interval | None = None

    @property
    def key(self) -> Node:
        return self.spoilt({})

    def spoilt(self, changes: Mapping[int, Node]) -> Node:
        terms = (changes.get(place, term) for place, term in enumerate(self.terms))
        return add(*(term for term in terms if term != ZERO))

    def wrong_answers(self) -> Iterator[tuple[Slip, Node]]:
        return ((slip, self.spoilt(changes)) for slip in self.slips for changes in slip.ways())


def whole_function(function: Node, as_slopes: Node | None = None) -> Target:
    """`as_slopes` is the function of a student who reads the coefficients as slopes, term for term."""
    return _with_general_slips(Target(function.terms, _basis_slips(function, as_slopes)), has_intercept=True)


def piece(function: Node, as_slopes: Node | None, interval: Interval) -> Target:
    """The function inside an interval, with each positive part and indicator settled."""
    low, high = interval
    if inside := [knot for _, knot in centres(function, KINKS) if is_inside(knot, interval)]:
        raise InputError(f"interval= has the knot {plain(inside[0])} inside it. Give an interval between knots.")
    ends = [end + step for end, step in ((low, 1), (high, -1)) if end is not None] or [Fraction(0)]
    at = dict.fromkeys(function.values("variable"), sum(ends, Fraction(0)) / len(ends))
    terms = [_settled(term, at) for term in function.terms]
    slips = []
    for slip in _basis_slips(function, as_slopes):
        if slip.name == "no-positive-part":
            early = {place: term for place, term in slip.changes.items() if terms[place] == ZERO}
            slips.append(replace(slip, changes=early, own_feedback=_TOO_EARLY))
        elif slip.name != "wrong-side-of-cut":
            begun = {place: _switched_on(term) for place, term in slip.changes.items() if terms[place] != ZERO}
            slips.append(replace(slip, changes=begun))
    return _with_general_slips(Target(terms, slips, interval), has_intercept=True)


def difference(function: Node, as_slopes: Node | None, x: str, a: Node, b: Node) -> Target:
    """f(b) − f(a), term by term."""

    def each(change: Callable[[Node], Node], terms: Mapping[int, Node]) -> dict[int, Node]:
        return {place: _in_column(change, term, x) for place, term in terms.items()}

    def rise(column: Node) -> Node:
        return subtract(column.put(x, b), column.put(x, a))

    def power_of_rise(column: Node) -> Node:
        return power(rise(column.parts[0]), column.parts[1]) if column.kind == "power" else rise(column)

    own = dict(enumerate(function.terms))
    intercept = {place: term for place, term in own.items() if variable(x) not in term.walk()}
    at_b, at_gap = each(lambda column: column.put(x, b), own), each(lambda column: column.put(x, subtract(b, a)), own)
    slips = [
        Slip("intercept-kept", intercept),
        Slip("power-of-difference", each(power_of_rise, own)),
        *(replace(slip, changes=each(rise, slip.changes)) for slip in _basis_slips(function, as_slopes)),
        *(Slip("function-of-difference", at_gap | kept, in_one_term=False) for kept in (intercept, {})),
        *(Slip("one-end", at_b | kept, in_one_term=False) for kept in (intercept, {})),
    ]
    return _with_general_slips(Target(list(each(rise, own).values()), slips), has_intercept=False)


def _basis_slips(function: Node, as_slopes: Node | None) -> list[Slip]:
    terms = function.terms
    slips = [Slip("coefficients-as-slopes", dict(enumerate(as_slopes.terms)), in_one_term=False)] if as_slopes else []
    for name, rule in SLIPS:
        slips.append(Slip(name, {place: rule(term) for place, term in enumerate(terms) if rule(term) != term}))
    return slips


def _with_general_slips(target: Target, has_intercept: bool) -> Target:
    present = {place: term for place, term in enumerate(target.terms) if term != ZERO}
    flipped = {place: minus(term) for place, term in present.items()}
    intercepts = [place for place, term in present.items() if has_intercept and _is_intercept(place, term)]
    omissions = [
        Slip("intercept-left-out", dict.fromkeys(intercepts, ZERO), in_all_terms=False),
        Slip("term-left-out", {place: ZERO for place in present if place not in intercepts}, in_all_terms=False),
        Slip("term-left-out", {place: ZERO for place, term in present.items() if term.has(*KINKS)}, in_one_term=False),
    ]
    signs = [Slip("wrong-sign", flipped, in_one_term=False), Slip("sign-of-term", flipped, in_all_terms=False)]
    # Where two slips give the same answer, the plainer description comes first.
    rare = [slip for slip in target.slips if slip.name in ("sign-of-knot", "wrong-power")]
    usual = [slip for slip in target.slips if slip not in rare]
    return replace(target, slips=[*(omissions if len(present) > 1 else ()), *usual, *signs, *rare])


def _is_intercept(place: int, term: Node) -> bool:
    return term.unsigned.value == "b0" or (place == 0 and term.unsigned.kind == "number")


def _in_column(change: Callable[[Node], Node], term: Node, x: str) -> Node:
    """The term with the part that holds `x` changed, or zero if there is none."""
    if variable(x) not in term.walk():
        return ZERO
    if term.kind == "minus":
        return minus(_in_column(change, term.parts[0], x))
    factors = term.parts if term.kind == "product" else (term,)
    column = [factor for factor in factors if variable(x) in factor.walk()]
    return multiply(*(factor for factor in factors if factor not in column), change(multiply(*column)))


def _settled(term: Node, at: Mapping[str, Fraction]) -> Node:
    def settle(node: Node) -> Node:
        if node.kind not in KINKS or node.has("coefficient"):
            return node
        here = decimal_value(node, at)
        candidates = () if node.kind == "test" else (*node.parts, minus(node.parts[0]))
        return next((part for part in candidates if decimal_value(part, at) == here), number(here))

    try:
        settled = term.rewrite(settle)
    except Undefined:
        raise InputError("The answer has no value inside the interval. Check both.") from None
    return ZERO if form_of(settled) == {} else settled


def _switched_on(term: Node) -> Node:
    return term.rewrite(lambda node: node.parts[0] if node.kind == "pos" else ONE if node.kind == "test" else node)
