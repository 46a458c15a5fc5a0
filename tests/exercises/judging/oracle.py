"""Decide with SymPy, and nothing of the package's, what a simulated student's answer is."""

from dataclasses import dataclass, replace
from decimal import Context, Decimal
from itertools import pairwise

import sympy
from sympy import Rational
from sympy.polys.matrices import DomainMatrix

X = sympy.Symbol("x")


class Plus(sympy.Function):
    @classmethod
    def eval(cls, inside):
        return max(inside, sympy.S.Zero) if inside.is_Rational else None


class Beyond(sympy.Function):
    @classmethod
    def eval(cls, inside):
        return sympy.Integer(int(bool(inside > 0))) if inside.is_Rational else None


def typed(number, digits=80):
    """A rational as a decimal, rounded to so many significant digits."""
    return f"{Context(prec=digits).divide(Decimal(number.p), Decimal(number.q)):f}"


def rounded(number, digits):
    return Rational(typed(number, digits))


def minus(x, number):
    return f"{x} - {typed(number)}" if number >= 0 else f"{x} + {typed(-number)}"


@dataclass(frozen=True)
class Column:
    """A power of x if there is no knot. `slip` names what has gone wrong with it."""

    degree: int
    knot: Rational | None = None
    slip: str = ""

    def slips(self):
        names = ["no-positive-part", "shift-left-out", "sign-of-knot", "wrong-power"]
        names += ["power-before-shift", "power-left-out"] if self.degree > 1 else []
        return [] if self.knot is None else names

    @property
    def wrong_degree(self):
        return 2 if self.degree == 3 else self.degree + 1

    def at(self, x, is_switched_on=False):
        p, k = self.degree, self.knot
        if k is None:
            return x**p
        plus, beyond = (lambda inside: inside, lambda _: 1) if is_switched_on else (Plus, Beyond)
        return {
            "": lambda: plus(x - k) ** p,
            "no-positive-part": lambda: (x - k) ** p,
            "shift-left-out": lambda: x**p * beyond(x - k),
            "sign-of-knot": lambda: plus(x + k) ** p,
            "wrong-power": lambda: plus(x - k) ** self.wrong_degree,
            "power-before-shift": lambda: plus(x**p - k**p),
            "power-left-out": lambda: plus(x - k),
        }[self.slip]()

    def text(self, random, x="x", is_switched_on=False):
        p, k = self.degree, self.knot

        def raised(base, degree):
            raisings = [f"^{degree}", f"**{degree}", f"^{{{degree}}}", "⁰¹²³⁴⁵⁶"[degree]]
            return base if degree == 1 else base + random.choice(raisings)

        def plus(inside, degree):
            if is_switched_on:
                return raised(f"({inside})", degree)
            forms = ["({})_+", "({})₊", "pos({})", "max(0, {})", "pmax({}, 0)", "(({})^+)", "({})_{{+}}"]
            others = [f"I({inside} > 0){raised(f'({inside})', degree)}", raised(f"(({inside} + |{inside}|)/2)", degree)]
            return random.choice([raised(form.format(inside), degree) for form in forms] + others)

        if k is None:
            return raised(x, p) if p else ""
        return {
            "": lambda: plus(minus(x, k), p),
            "no-positive-part": lambda: raised(f"({minus(x, k)})", p),
            "shift-left-out": lambda: raised(x, p) + ("" if is_switched_on else f" I({x} > {typed(k)})"),
            "sign-of-knot": lambda: plus(minus(x, -k), p),
            "wrong-power": lambda: plus(minus(x, k), self.wrong_degree),
            "power-before-shift": lambda: plus(f"{raised(x, p)} - ({typed(k)})^{p}", 1),
            "power-left-out": lambda: plus(minus(x, k), 1),
        }[self.slip]()


def slipped(columns):
    """Each slip in one column, and in all that it suits: its name, the columns, and whether it is in just one."""
    for name in dict.fromkeys(name for column in columns for name in column.slips()):
        suited = [place for place, column in enumerate(columns) if name in column.slips()]
        for chosen in [[place] for place in suited] + ([suited] if len(suited) > 1 else []):
            yield name, [replace(c, slip=name) if j in chosen else c for j, c in enumerate(columns)], len(chosen) == 1


def places_around(knots, unit):
    """Enough rational points to fix a polynomial between each two knots or their mirror images, and beyond."""
    edges = sorted({*knots, *(-knot for knot in knots), Rational(0)})
    edges = [edges[0] - 50 * unit, *edges, edges[-1] + 50 * unit]
    return [low + (high - low) * Rational(step, 7) for low, high in pairwise(edges) for step in range(7)]


def rank(*tables):
    rows = [[entry for table in tables for entry in table[row]] for row in range(len(tables[0]))]
    return DomainMatrix.from_list([[(entry.p, entry.q) for entry in row] for row in rows], sympy.QQ).rank()


def same_span(first, second):
    return len(first[0]) == len(second[0]) and rank(first) == rank(second) == rank(first, second)
