"""Say what is wrong with a model, whose columns may be in any order and any basis."""

from dataclasses import replace

from ..expression import KINKS, ONE, ZERO, Node, coefficient, multiply
from ..mistakes import FEEDBACK
from ..numerals import plain
from ..slips import SLIPS
from ..verdict import WRONG, Verdict
from .comparison import Comparison, columns_of
from .places import centres
from .wording import joined, knot_named, maths

_SHARED = "This model has too few free coefficients. Each column needs its own."
_EXTRA = "Everything needed is there, but so is a term that does not belong"


def same_model(comparison: Comparison, given: Node, wanted: Node) -> bool:
    """Whether the two make the same curves, with no coefficient to spare."""
    own, needed = free_columns(comparison, given), free_columns(comparison, wanted)
    if own is None or needed is None:
        return comparison.equal(given, wanted)
    return (
        len(own) == len(needed)
        and all(comparison.is_in_span(column, needed.values()) for column in own.values())
        and all(comparison.is_in_span(column, own.values()) for column in needed.values())
    )


def free_columns(comparison: Comparison, tree: Node) -> dict[str, Node] | None:
    """What each coefficient multiplies, if the tree is a sum of such products and nothing else."""
    columns = columns_of(tree)
    return columns if columns and comparison.equal(columns.pop("", ZERO), ZERO) else None


def model_fault(comparison: Comparison) -> Verdict:
    given, key = comparison.given, comparison.key
    if columns_of(given) is None:
        return replace(WRONG, feedback="Not yet. In this model each coefficient just multiplies a column.")
    if (own := free_columns(comparison, given)) is None:
        return Verdict(False, "no-coefficients", "A term has no coefficient. Give each its own: `b0`, `b1`, …")
    needed = list((free_columns(comparison, key) or {}).values())
    if len(own) > 2 * len(needed) + 2:
        return replace(WRONG, feedback="Not yet. This has far more coefficients than the model has columns.")
    missing = [column for column in needed if not comparison.is_in_span(column, own.values())]
    foreign = [name for name, column in own.items() if not comparison.is_in_span(column, needed)]
    if not missing:
        where = f": look at {joined(_term(name, own) for name in foreign)}" if foreign else ""
        return Verdict(False, "extra-term", f"{_EXTRA}{where}.")
    if slipped := _slipped_column(comparison, own, missing, foreign):
        return slipped
    knots = [knot for _, knot in centres(key, KINKS)]
    if foreign:
        stray = [plain(at) for name in foreign for _, at in centres(own[name], KINKS) if at not in knots]
        hint = f" This model has no knot at {' or '.join(dict.fromkeys(stray))}." if stray else ""
        return replace(WRONG, feedback=f"Not yet. Look again at {joined(_term(name, own) for name in foreign)}.{hint}")
    if len(own) < sum(node.kind == "coefficient" for node in given.walk()) >= len(needed):
        return Verdict(False, "term-left-out", _SHARED)
    if missing == [ONE] and len(own) < len(needed):
        return Verdict(False, "intercept-left-out", FEEDBACK["intercept-left-out"])
    bends = [knot for _, knot in centres(missing[0], KINKS)] if len(missing) == 1 else []
    where = f" Check {knot_named(bends[0], knots)}." if len(bends) == 1 and len(knots) > 1 else ""
    return Verdict(False, "term-left-out", FEEDBACK["term-left-out"] + where)


def _slipped_column(
    comparison: Comparison, own: dict[str, Node], missing: list[Node], foreign: list[str]
) -> Verdict | None:
    """A slip is named only if a column that adds nothing needed is that very slip of one that is missing."""

    def is_idle(name: str) -> bool:
        return name in foreign or comparison.is_in_span(own[name], (own[other] for other in own if other != name))

    for slip, rule in SLIPS:
        for spoilt in (rule(column) for column in missing if rule(column) != column):
            for name in reversed(own):
                if comparison.is_multiple(own[name], spoilt) and is_idle(name):
                    # Without any bend, the positive part is the first thing to mend.
                    named = slip if own[name].has(*KINKS) else "no-positive-part"
                    return Verdict(False, named, f"{FEEDBACK[named]} Look at {_term(name, own)}.")
    return None


def _term(name: str, columns: dict[str, Node]) -> str:
    column = columns[name].unsigned
    return f"your term {maths(coefficient(name) if column == ONE else multiply(coefficient(name), column))}"
