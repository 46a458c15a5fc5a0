"""Judge a typed equation by its values, so that any equivalent form is right."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from .equation_forms import expanded, wrong_equations
from .expression import KINKS, Node
from .mistakes import Mistake
from .numerals import plain
from .parser import parse
from .spans import same_span, within_span
from .verdict import CLOSE, WRONG, Judge, Verdict
from .writing import typeset, write

_NOT_A_POLYNOMIAL = Verdict(
    False,
    "not-a-polynomial",
    "On this interval each positive part is either 0 or an ordinary bracket. Write a polynomial, without them.",
)
_TOO_EARLY = "You have a term that is still 0 here. A knot's term starts only when $x$ passes that knot."
_NO_COEFFICIENTS = Verdict(False, "no-coefficients", "Give each term an unknown coefficient: `b0`, `b1`, …")
_EXTRA_TERM = Verdict(False, "extra-term", "Everything needed is there, but so is a term that does not belong.")
_SHORT = Verdict(False, "term-left-out", "This model has too few free coefficients. Each column needs its own.")


class EquationJudge(Judge):
    """With an `interval`, the answer is the polynomial that `key` is there.

    With `any_basis`, the key is a model, and any other that can make the same curves is right.
    """

    def __init__(
        self,
        key: Node,
        variables: Mapping[str, str],
        interval: tuple[float, float] | None = None,
        any_basis: bool = True,
        tolerance: float = 1e-7,
        mistakes: Sequence[Mistake] = (),
        wrong: Sequence[tuple[str, Node]] = (),
    ) -> None:
        self.variables, self.interval = dict(variables), interval
        # An answer that comes to one number may be given as that number, rounded.
        self.tolerance = tolerance if key.has("variable", "coefficient") else max(tolerance, 1e-4)
        self._breakpoints = key.breakpoints()
        if interval and (inside := [knot for knot in self._breakpoints if interval[0] < knot < interval[1]]):
            raise InputError(
                f"interval={interval} has the knot {inside[0]:g} inside it. Give an interval between knots."
            )
        is_model = any_basis and interval is None and "b0" in key.names("coefficient")
        self.any_basis = is_model and self._columns(key, self._points(key)) is not None
        self.key = write(self._on_interval(key))
        derived = [
            Mistake.named(name, write(self._on_interval(tree))) for name, tree in [*wrong, *wrong_equations(key)]
        ]
        if interval:
            derived = [replace(m, feedback=_TOO_EARLY) if m.name == "no-positive-part" else m for m in derived]
        self.recognise([*mistakes, *(mistake for mistake in derived if self(mistake.answer).is_attempt)])

    def read(self, answer: Any) -> Node:
        return parse(answer, self.variables)

    def judge(self, answer: Any) -> Verdict:
        if self.interval and self.read(answer).has(*KINKS):
            return _NOT_A_POLYNOMIAL
        return super().judge(answer)

    def agree(self, given: Node, wanted: Node) -> bool:
        if not self.any_basis:
            return self._equal(given, wanted, self.tolerance)
        points = self._points(given, wanted)
        first, second = self._columns(given, points), self._columns(wanted, points)
        if first is None or second is None:
            return self._equal(given, wanted, self.tolerance)
        return first.shape == second.shape and same_span(first, second)

    def otherwise(self, given: Node) -> Verdict:
        key = self.read(self.key)
        if key.has("coefficient") and not given.has("coefficient"):
            return _NO_COEFFICIENTS
        points = self._points(given, key)
        own, needed = self._columns(given, points), self._columns(key, points)
        if self.any_basis and own is not None and needed is not None:
            return _EXTRA_TERM if within_span(needed, own) else _SHORT if within_span(own, needed) else WRONG
        return CLOSE if self._equal(given, key, 1e-3) else WRONG

    def worked(self) -> str:
        key = self.read(self.key)
        if key.has("coefficient") or (self.interval is None and key.has("variable")):
            return typeset(key)
        simplest = expanded(key)
        return f"{typeset(key)} $=$ {typeset(simplest)}" if simplest and write(simplest) != self.key else typeset(key)

    def _on_interval(self, tree: Node) -> Node:
        """Settle each positive part and indicator as it is inside the interval."""
        if self.interval is None:
            return tree
        inside = dict.fromkeys(self.variables.values(), self._places(tree).mean())

        def settle(node: Node) -> Node:
            if node.kind not in KINKS or node.has("coefficient"):
                return node
            value = float(node.evaluate(inside))
            same = [part for part in node.parts if part.evaluate(inside) == value and node.kind[0].isalpha()]
            if node.kind == "abs" and not same:
                return Node("minus", node.parts)
            return same[0] if same else parse(plain(value), {})

        settled = tree.rewrite(settle).terms
        kept = [term for term in settled if term.has("coefficient") or term.evaluate(inside) != 0]
        return Node("sum", tuple(kept)) if len(kept) > 1 else (kept or settled)[0]

    def _places(self, *trees: Node) -> Floats:
        """Each breakpoint, and enough places between them to tell two polynomials apart."""
        breaks = sorted({*self._breakpoints, *(place for tree in trees for place in tree.breakpoints())}) or [0.0]
        reach = max(abs(breaks[0]), abs(breaks[-1]), 3.0)
        steps = (np.arange(28) + 0.618) / 28
        if self.interval:
            low, high = self.interval
            low = low if np.isfinite(low) else min(high, 0) - reach
            high = high if np.isfinite(high) else max(low, 0) + reach
            return low + (high - low) * steps
        edges = [breaks[0] - 1.2 * reach, *breaks, breaks[-1] + reach]
        return np.concatenate([breaks, *(low + (high - low) * steps for low, high in pairwise(edges))])

    def _points(self, *trees: Node) -> dict[str, Floats]:
        places, random = self._places(*trees), np.random.default_rng(0)
        names = list(dict.fromkeys(self.variables.values())) or ["x"]
        return {name: random.permutation(places) for name in names}

    def _equal(self, given: Node, wanted: Node, tolerance: float) -> bool:
        points, random = self._points(given, wanted), np.random.default_rng(1)
        shape = next(iter(points.values())).shape
        names = sorted({*given.names("coefficient"), *wanted.names("coefficient")})
        coefficients = {name: random.uniform(0.5, 2, shape) for name in names}

        def agree_at(values: Mapping[str, Floats]) -> bool | None:
            first, second = (np.broadcast_to(tree.evaluate({**points, **values}), shape) for tree in (given, wanted))
            if not (defined := np.isfinite(second)).any():
                return None
            floor = tolerance * np.quantile(np.abs(second[defined]), 0.1) + 1e-12
            return bool(np.isclose(first[defined], second[defined], tolerance, floor).all())

        # Each coefficient is also tried alone, or a fourth power's column would hide a stray intercept.
        alone = (dict.fromkeys(names, np.zeros(shape)) | {name: coefficients[name]} for name in names)
        return bool(agree_at(coefficients)) and all(agree_at(values) is not False for values in alone)

    def _columns(self, tree: Node, points: Mapping[str, Floats]) -> Floats | None:
        """What each coefficient multiplies, or None if `tree` is not a sum of such products."""
        names, shape = tree.names("coefficient"), next(iter(points.values())).shape
        if not names:
            return None

        def at(coefficients: Floats) -> Floats:
            return np.broadcast_to(tree.evaluate({**points, **dict(zip(names, coefficients, strict=True))}), shape)

        columns = np.column_stack([at(unit) for unit in np.eye(len(names))])
        if not (np.abs(columns) < 1e150).all():
            return None
        weights = np.random.default_rng(2).uniform(2, 3, len(names))
        is_linear = np.abs(at(weights) - columns @ weights) <= 1e-9 * (np.abs(columns) @ weights)
        return columns if is_linear.all() else None
