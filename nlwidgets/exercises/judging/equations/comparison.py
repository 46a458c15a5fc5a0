"""Whether two expressions are the same function, and whether two sets of columns make the same curves."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from ..expression import KINKS, ONE, ZERO, Node, add, divide, minus, multiply
from ..precise import Undefined, real, value
from .algebra import AT_THE_KNOT, Monomial, form_of
from .places import Interval, Place, is_defined, places

Vector = Mapping[Any, Any]
"""The non-zero coefficients of an exact form, or the non-zero values at some places."""
Pivots = list[tuple[Any, Vector]]

_SAMPLING_NOISE, _SAMPLED_ZERO = real(1e-100), real(1e-200)
"""Far above what rounding at 300 digits leaves, as a share of a value and where the value is 0."""


def columns_of(tree: Node) -> dict[str, Node] | None:
    """What each coefficient multiplies, with "" for what has none; or None if `tree` is not such a sum."""
    if not tree.has("coefficient"):
        return {"": tree}
    if tree.kind == "coefficient":
        return {tree.value: ONE}
    if tree.kind == "sum":
        found = defaultdict(list)
        for term in tree.parts:
            if (columns := columns_of(term)) is None:
                return None
            for name, column in columns.items():
                found[name].append(column)
        return {name: add(*pieces) for name, pieces in found.items()}
    carriers = [place for place, part in enumerate(tree.parts) if part.has("coefficient")]
    is_linear = (tree.kind == "product" and len(carriers) == 1) or (
        tree.kind in ("minus", "divide") and carriers == [0]
    )
    if not is_linear or (columns := columns_of(tree.parts[carriers[0]])) is None:
        return None
    others = [part for place, part in enumerate(tree.parts) if place != carriers[0]]
    wrappers: dict[str, Callable[[Node], Node]] = {
        "minus": minus,
        "divide": lambda column: divide(column, others[0]),
        "product": lambda column: multiply(*others) if column == ONE else multiply(column, *others),
    }
    return {name: wrappers[tree.kind](column) for name, column in columns.items()}


@dataclass(frozen=True)
class Leeway:
    """How far an answer may stray: a `share` of each of the key's terms, and what its `doubts` carry through to.

    `doubts` gives, for a number that may have been rounded, by how much.
    """

    share: Fraction = Fraction(0)
    doubts: Callable[[Node], Fraction] = lambda _: Fraction(0)

    def nudged(self, tree: Node) -> Iterator[Node]:
        """The tree with each doubtful number moved in turn. A knot is never in doubt."""
        if tree.kind == "number" and (doubt := self.doubts(tree)):
            yield replace(tree, value=tree.value + doubt)
        for place, part in enumerate(() if tree.kind in KINKS else tree.parts):
            for moved in self.nudged(part):
                yield tree.with_parts(*tree.parts[:place], moved, *tree.parts[place + 1 :])


@dataclass(frozen=True)
class Comparison:
    """Compares `given`, its parts and its likely slips with `key`. It samples only if one of them has no exact form."""

    key: Node
    given: Node
    interval: Interval | None = None
    minds_cuts: bool = True
    """Whether the value exactly on a step counts."""
    _samples: dict[Node, Vector | None] = field(default_factory=dict, init=False)
    _eliminated: dict[tuple[tuple[Node, ...], bool], Pivots] = field(default_factory=dict, init=False)

    def equal(self, given: Node, wanted: Node, leeway: Leeway | None = None) -> bool:
        if given == wanted:
            return True
        # A column at a time where there are columns, so that the leeway of a large one hides nothing in a small one.
        if (off := self.columns_off(given, wanted, leeway)) is not None:
            return not off
        return self._agree(given, wanted, leeway)

    def columns_off(self, given: Node, wanted: Node, leeway: Leeway | None = None) -> list[str] | None:
        """The coefficients that multiply different things, or None unless both are linear in them."""
        if (own := columns_of(given)) is None or (needed := columns_of(wanted)) is None:
            return None
        return [name for name in needed | own if not self._agree(own.get(name, ZERO), needed.get(name, ZERO), leeway)]

    def is_in_span(self, column: Node, basis: Iterable[Node]) -> bool:
        """Whether the column is a combination of those of the basis."""
        basis = tuple(basis)
        exact = tuple(other for other in basis if form_of(other) is not None)
        if form_of(column) is not None:
            if not _reduced(self._vector(column, True) or {}, self._pivots(exact, True), 0):
                return True
            if exact == basis:
                return False
        vector = self._vector(column, False)
        return vector is not None and not _reduced(vector, self._pivots(basis, False), _SAMPLING_NOISE)

    def is_multiple(self, first: Node, second: Node) -> bool:
        return self.is_in_span(first, [second]) and not self.equal(first, ZERO)

    @cached_property
    def places(self) -> list[Place]:
        """`log(x) − log(z)` may stand for `log(x / z)`, although it has no value where both are negative."""
        found = places(self.key, self.interval, self.given)
        positive = [all(x > 0 for x in place.variables.values()) for place in found]
        if not any(positive):
            return found
        return [place for place, kept in zip(found, positive, strict=True) if kept or is_defined(self.given, place)]

    def _vector(self, tree: Node, is_exact: bool) -> Vector | None:
        if is_exact:
            form = form_of(tree) or {}
            return {m: c for m, c in form.items() if self.minds_cuts or all(f.exponent != AT_THE_KNOT for f in m)}
        if tree not in self._samples:
            try:
                values = enumerate(value(tree, place) for place in self.places)
                self._samples[tree] = {index: found for index, found in values if abs(found) > _SAMPLED_ZERO}
            except Undefined:
                self._samples[tree] = None
        return self._samples[tree]

    def _pivots(self, basis: tuple[Node, ...], is_exact: bool) -> Pivots:
        if (basis, is_exact) not in self._eliminated:
            pivots = self._eliminated[basis, is_exact] = []
            for vector in (self._vector(column, is_exact) for column in basis):
                if vector and (rest := _reduced(vector, pivots, 0 if is_exact else _SAMPLING_NOISE)):
                    pivots.append((max(rest, key=lambda index: abs(rest[index])), rest))
        return self._eliminated[basis, is_exact]

    def _agree(self, given: Node, wanted: Node, leeway: Leeway | None) -> bool:
        if given == wanted:
            return True
        moved = [(near, tree) for tree in (given, wanted) for near in leeway.nudged(tree)] if leeway else []
        share, terms = (leeway.share, wanted.terms) if leeway and leeway.share else (Fraction(0), ())

        def excess(measure: Callable[[Node], Any], share: Any) -> Any:
            carried = sum(abs(measure(near) - measure(tree)) for near, tree in moved)
            return abs(measure(given) - measure(wanted)) - carried - share * sum(abs(measure(term)) for term in terms)

        trees = [given, wanted, *terms, *(near for near, _ in moved)]
        if all(form_of(tree) is not None for tree in trees):
            vectors = {id(tree): self._vector(tree, is_exact=True) or {} for tree in trees}

            def part(monomial: Monomial, tree: Node) -> Fraction:
                return vectors[id(tree)].get(monomial, 0)

            return all(excess(partial(part, m), share) <= 0 for m in {*vectors[id(given)], *vectors[id(wanted)]})
        try:
            return all(
                (gap := excess(partial(value, at=at), real(share))) <= _SAMPLED_ZERO
                or gap <= _SAMPLING_NOISE * abs(value(wanted, at))
                for at in self.places
            )
        except Undefined:
            return False


def _reduced(vector: Vector, pivots: Pivots, noise: Any) -> Vector:
    """What Gaussian elimination leaves of a vector."""
    rest = dict(vector)
    for pivot, row in pivots:
        if pivot in rest:
            scale = rest[pivot] / row[pivot]
            for index, entry in row.items():
                before = rest.pop(index, 0)
                if abs(after := before - scale * entry) > noise * abs(before):
                    rest[index] = after
    return rest
