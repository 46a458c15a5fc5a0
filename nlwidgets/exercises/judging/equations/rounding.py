"""Which of an answer's numbers may be roundings, and by how much."""

from dataclasses import replace
from fractions import Fraction

from ..expression import Node
from ..numerals import as_decimal, count_digits, last_unit, unit_of_digit
from .comparison import Leeway

ENOUGH_DIGITS = 7
"""A decimal of this many digits may stand for a longer one. Shorter ones, and whole numbers, mean what they say."""
_SHOWN_DIGITS = 10
"""A key's number with more digits than this came from a computation, and no student sees them all."""


def _doubt(number: Node) -> Fraction:
    written = as_decimal(number.value) if number.typed is None else number.typed
    if last_unit(written) == 1 or (number.typed is None and number.value % 1 == 0):
        return Fraction(0)
    if number.typed is None:
        return (
            unit_of_digit(number.value, _SHOWN_DIGITS - 1) if count_digits(written) > _SHOWN_DIGITS + 1 else Fraction(0)
        )
    # Just under a whole unit, for those who cut a number short instead of rounding it.
    return last_unit(written) * Fraction(99, 100) if count_digits(written) >= ENOUGH_DIGITS else Fraction(0)


def as_key(tree: Node) -> Node:
    """The tree with its numbers marked as the author's own."""
    return tree.rewrite(lambda node: replace(node, typed=None))


def unrounded(given: Node, key: Node) -> Node:
    """The answer with each number that is one of the key's, perhaps rounded, put back as the key has it."""
    originals = [node for node in key.walk() if node.kind == "number"]

    def restored(node: Node) -> Node:
        if node.kind != "number" or not originals:
            return node
        nearest = min(originals, key=lambda original: abs(original.value - node.value))
        return nearest if abs(nearest.value - node.value) <= _doubt(node) else node

    return given.rewrite(restored)


def permitted(tolerance: float | None) -> Leeway:
    """What a right answer is allowed."""
    return Leeway(Fraction(tolerance or 0), _doubt)


def too_coarse(given: Node) -> Leeway:
    """What an answer is allowed if its only fault is that a term's own number has too few digits."""
    bare = {id(node) for term in given.terms if not term.has("sum") for node in term.walk()}

    def doubt(number: Node) -> Fraction:
        if number.typed is not None and id(number) in bare and count_digits(number.typed) > 1:
            return max(last_unit(number.typed) / 2, _doubt(number))
        return _doubt(number)

    return Leeway(doubts=doubt)
