"""Choose where to sample an expression that has no exact form: wherever it is defined, near wherever it turns."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from random import Random

from ..expression import ZERO, Node, subtract
from ..precise import Real, Undefined, real, value
from .algebra import form_of, root_of

Interval = tuple[Fraction | None, Fraction | None]
Centre = tuple[str, Fraction]

_DISTANCES = [Fraction(f"{1.37e-12 * 3.1**step:.5g}") for step in range(56)]
"""From 10⁻¹² to 10¹⁵, to suit any unit."""
_KEPT_ON_A_SIDE, _MOST_OTHER_CENTRES = 10, 8
_LIVELY, _SATURATED = 100, 1e6
"""Limits on the argument of an exponential. Beyond the first it has long since stopped varying, or swamps all else."""


class Place(dict[str, Real]):
    """A value for each name. A coefficient gets one, always the same, when it is first asked for."""

    def __init__(self, variables: dict[str, Fraction], seed: float) -> None:
        super().__init__({name: real(place) for name, place in variables.items()})
        self.variables, self.seed = variables, seed

    def __missing__(self, name: str) -> Real:
        self[name] = real(Random(f"{self.seed}{name}").uniform(0.5, 2))
        return self[name]


def centres(tree: Node, kinds: tuple[str, ...] | None = None) -> list[Centre]:
    """Where a straight line in one variable crosses zero, inside an operation of these kinds, or anywhere."""
    lines: list[Node] = []
    for node in tree.walk():
        if kinds is None or node.kind in kinds:
            is_compared = node.kind in ("test", "max", "min")
            lines += [subtract(*pair) for pair in pairwise(node.parts)] if is_compared else node.parts
    roots = (root_of(form_of(line) or {}) for line in lines if line.has("variable") and not line.has("coefficient"))
    return sorted({root[:2] for root in roots if root})


def is_inside(place: Fraction, interval: Interval | None) -> bool:
    low, high = interval or (None, None)
    return (low is None or low < place) and (high is None or place < high)


def places(key: Node, interval: Interval | None, other: Node = ZERO) -> list[Place]:
    """Places at which `key` has a value, around its own centres and those of the `other` expression."""
    own = _own_centres(key, interval)
    others = [centre for centre in centres(other) if centre not in own][:_MOST_OTHER_CENTRES]
    found = [place for centre in (*own, *others) for place in _around(centre, key, interval)]
    if not (own or others):
        found = [place for place in (Place({}, seed) for seed in range(8)) if is_defined(key, place)]
    return sorted(found, key=lambda place: place.seed)  # Mixed, so that a difference shows early.


def is_defined(tree: Node, place: Place, steepest: float = _SATURATED) -> bool:
    with suppress(Undefined):
        value(tree, place, steepest)
        return True
    return False


@lru_cache(maxsize=256)
def _own_centres(key: Node, interval: Interval | None) -> list[Centre]:
    ends = [end for end in (Fraction(0), *(interval or ())) if end is not None]
    return sorted({*centres(key), *((name, end) for name in key.values("variable") for end in ends)})


@lru_cache(maxsize=1024)
def _around(centre: Centre, key: Node, interval: Interval | None) -> list[Place]:
    random, (name, middle) = Random(str(centre)), centre
    anchors = {
        other: [at for own, at in _own_centres(key, interval) if own == other] for other in key.values("variable")
    }

    def place_at(x: Fraction) -> Place:
        others = {
            v: random.choice(at) + random.choice((1, 1, -1)) * random.choice(_DISTANCES) for v, at in anchors.items()
        }
        return Place(others | {name: x}, random.random())

    def usable(line: list[Fraction]) -> list[Place]:
        # With several variables, many draws of the others leave the key's domain.
        tried = [place_at(x) for x in line if is_inside(x, interval) for _ in range(len(anchors) ** 2 or 1)]
        found = [place for place in tried if is_defined(key, place, _LIVELY)]
        found = found or [place for place in tried if is_defined(key, place)]
        wanted = max(_KEPT_ON_A_SIDE, 2 * len(key.values("coefficient")))
        return found[:: -max(len(found) // wanted, 1)]

    sides = [[middle], [middle + gap for gap in _DISTANCES], [middle - gap for gap in _DISTANCES]]
    return [place for side in sides for place in usable(side)]
