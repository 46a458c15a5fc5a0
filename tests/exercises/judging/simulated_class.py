"""A seeded class that answers random questions at every scale: rightly, with each slip, and with near misses.

python -m tests.exercises.judging.simulated_class 10000 [FIRST_SEED]
"""

import os
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count
from random import Random
from typing import Any

import sympy
from sympy import Rational

import nlwidgets as nl
from nlwidgets.exercises.judging.verdict import WRONG

from .oracle import Column, X, minus, places_around, rounded, same_span, slipped, typed

SCALES = [(0, 1), (0, 1), (2000, 1), (0, 10**6), (0, Rational(1, 1000)), (10**6, 1), (-60, 1), (5, Rational(1, 1000))]
"""The origin and the unit of x."""


@dataclass
class Attempt:
    """`meaning` is what the oracle makes of the answer."""

    answer: Any
    meaning: Any
    slip: str = ""
    is_single: bool = True


@dataclass
class Paper:
    question: Any
    truth: Any
    attempts: list[Attempt]
    same: Any = lambda first, second: first == second


class Spline:
    def __init__(self, random, degrees=(1, 2, 3), fewest_knots=0):
        self.random = random
        self.origin, self.unit = map(Rational, random.choice(SCALES))
        self.degree = random.choice(degrees)
        steps = sorted(random.sample(range(10, 90, 5), random.randint(fewest_knots, 3)))
        self.knots = [self.place(step) for step in steps]
        self.columns = [*map(Column, range(self.degree + 1)), *(Column(self.degree, knot) for knot in self.knots)]
        self.betas = [self.coefficient(column.degree) for column in self.columns]
        self.arguments = {"knots": list(map(float, self.knots)), "coefficients": list(map(float, self.betas))}

    def place(self, step):
        return self.origin + self.unit * step

    def coefficient(self, degree):
        size = Rational(self.random.randint(1, self.random.choice([4, 99, 9999])), self.random.choice([1, 10, 1000]))
        return self.random.choice([-1, 1]) * size / self.unit**degree

    def moved_knot(self):
        place = self.random.randrange(self.degree + 1, len(self.columns))
        column = replace(
            self.columns[place], knot=self.columns[place].knot + self.unit * self.random.choice([-1, 1]) / 10
        )
        return [*self.columns[:place], column, *self.columns[place + 1 :]]

    def changed_coefficients(self):
        """Each slip in the coefficients, and a near miss with no name."""
        for place, beta in enumerate(self.betas):
            left_out = "term-left-out" if place else "intercept-left-out"
            for name, other in ((left_out, 0 * beta), ("sign-of-term", -beta), ("", beta * Rational(103, 100))):
                yield name, [*self.betas[:place], other, *self.betas[place + 1 :]]
        yield "wrong-sign", [-beta for beta in self.betas]
        if self.degree == 1:
            changes = [after - before for before, after in zip(self.betas[1:], self.betas[2:], strict=False)]
            yield "coefficients-as-slopes", [*self.betas[:2], *changes]

    def versions(self):
        """The right function several times, then every wrong one."""
        yield from [("", self.betas, self.columns, True)] * 3
        yield from ((name, self.betas, columns, is_single) for name, columns, is_single in slipped(self.columns))
        yield from ((name, betas, self.columns, True) for name, betas in self.changed_coefficients())
        if self.knots:
            yield "", self.betas, self.moved_knot(), True

    def sum_of(self, terms):
        """Terms as (coefficient, column's text), in any order and with any signs for adding and multiplying."""
        random, pieces = self.random, []
        for size, column in random.sample(terms, len(terms)) if random.random() < 0.3 else terms:
            if size != 0:
                number = size if isinstance(size, str) else typed(size)
                pieces.append(number + random.choice([" ", "*", " · "]) + column if column else number)
        text = " + ".join(pieces).replace("+ -", random.choice(["- ", "− ", "+ -"])) or "0"
        return random.choice(["", "y = ", "f(x) = "]) + text

    def symbols(self, count, first=0):
        style = self.random.choice(["b{}", "b_{}", r"\beta_{{{}}}", r"\hat{{\beta}}_{}", "β{}", "beta{}"])
        return [style.format(first + j) for j in range(count)]


def model(random):
    spline = Spline(random, (1, 2, 3, 3, 5))
    columns = spline.columns

    def attempt(own, slip="", is_single=True, centre=0):
        texts = [c.text(random, f"({minus('x', centre)})" if centre and c.knot is None else "x") for c in own]
        text = spline.sum_of(list(zip(spline.symbols(len(own), random.choice([0, 0, 1])), texts, strict=True)))
        return Attempt(
            text, [[c.at(x - centre if c.knot is None else x) for c in own] for x in places], slip, is_single
        )

    moved = spline.moved_knot() if spline.knots else [*columns[:-1], Column(spline.degree + 1)]
    places = places_around([c.knot for c in (*columns, *moved) if c.knot is not None], spline.unit)
    attempts = [attempt(columns), attempt(columns, centre=spline.place(50)), attempt(columns[::-1]), attempt(moved)]
    attempts += [attempt(own, name, is_single) for name, own, is_single in slipped(columns)]
    for place in range(len(columns)):
        attempts.append(
            attempt(columns[:place] + columns[place + 1 :], "term-left-out" if place else "intercept-left-out")
        )
    attempts.append(attempt([*columns, Column(spline.degree + 1)], "extra-term"))
    question = nl.EquationQuestion("model", "", knots=spline.arguments["knots"], degree=spline.degree)
    return Paper(question, attempts[0].meaning, attempts, same_span)


def function(random):
    spline = Spline(random)
    versions = list(spline.versions())
    places = places_around([c.knot for *_, own, _ in versions for c in own if c.knot is not None], spline.unit)
    tables = {c: [c.at(x) for x in places] for *_, own, _ in versions for c in own}
    attempts = []
    for name, betas, own, is_single in versions:
        text = spline.sum_of([(beta, c.text(random)) for beta, c in zip(betas, own, strict=True)])
        heights = [sum(b * tables[c][row] for b, c in zip(betas, own, strict=True)) for row in range(len(places))]
        attempts.append(Attempt(text, heights, name, is_single))
    return Paper(nl.EquationQuestion("function", "", **spline.arguments), attempts[0].meaning, attempts)


def piece(random):
    spline = Spline(random, fewest_knots=1)
    passed = random.randint(0, len(spline.knots))
    ends, begun = [None, *spline.arguments["knots"], None][passed : passed + 2], spline.degree + 1 + passed
    attempts = []
    for name, betas, own, is_single in spline.versions():
        terms = [
            (b, c) for j, (b, c) in enumerate(zip(betas, own, strict=True)) if j < begun or c.slip == "no-positive-part"
        ]
        polynomial = sympy.Poly(sum(beta * c.at(X, is_switched_on=True) for beta, c in terms), X)
        written = [(beta, c.text(random, is_switched_on=True)) for beta, c in terms]
        expanded = [(size, Column(degree).text(random)) for (degree,), size in polynomial.terms()]
        attempts += [Attempt(spline.sum_of(form), polynomial, name, is_single) for form in (written, expanded)]
    truth = attempts[0].meaning
    for (degree,), size in truth.terms():
        flipped = truth - sympy.Poly(2 * size * X**degree, X)
        text = spline.sum_of([(size, Column(degree).text(random)) for (degree,), size in flipped.terms()])
        attempts.append(Attempt(text, flipped, "sign-of-term"))
    return Paper(nl.EquationQuestion("piece", "", **spline.arguments, interval=tuple(ends)), truth, attempts)


def _differences(spline, a, b):
    """Each column's change, rightly and then after each slip."""
    columns = spline.columns
    right = [c.at(b) - c.at(a) for c in columns]
    yield "", right, True
    for name, own, is_single in slipped(columns):
        yield name, [c.at(b) - c.at(a) for c in own], is_single
    yield "intercept-kept", [Rational(1), *right[1:]], True
    yield (
        "term-left-out",
        [change if c.knot is None else 0 * change for c, change in zip(columns, right, strict=True)],
        False,
    )
    yield "wrong-sign", [-change for change in right], True
    yield "one-end", [c.at(b) for c in columns], True
    yield "function-of-difference", [c.at(b - a) for c in columns], True
    bases = [replace(c, degree=1) for c in columns[1:]]
    powers = [right[0], *((base.at(b) - base.at(a)) ** c.degree for base, c in zip(bases, columns[1:], strict=True))]
    yield "power-of-difference", powers, False
    for place in range(1, len(columns)):
        for name, change in (
            ("power-of-difference", powers[place]),
            ("term-left-out", 0),
            ("sign-of-term", -right[place]),
        ):
            yield name, [*right[:place], Rational(change), *right[place + 1 :]], True


def _ends(spline):
    return [spline.place(Rational(step, 2)) for step in sorted(spline.random.sample(range(1, 200), 2))]


def written_difference(random):
    spline = Spline(random, (1, 2, 3, 4))
    a, b = _ends(spline)
    attempts = []
    for name, changes, is_single in _differences(spline, a, b):
        symbols = spline.symbols(len(changes))
        terms = [(symbol, f"({typed(change)})") for symbol, change in zip(symbols, changes, strict=True) if change]
        attempts.append(Attempt(spline.sum_of(terms), changes, name, is_single))
    knots = spline.arguments["knots"]
    question = nl.EquationQuestion("change", "", knots=knots, degree=spline.degree, difference=(float(a), float(b)))
    return Paper(question, attempts[0].meaning, [attempt for attempt in attempts if any(attempt.meaning)])


def difference_table(random):
    spline = Spline(random, (1, 2, 3, 4))
    a, b = _ends(spline)

    def working(changes, digits):
        changes = [rounded(change, digits) for change in changes]
        parts = [rounded(beta * change, digits) for beta, change in zip(spline.betas, changes, strict=True)]
        return [*([typed(c), typed(part)] for c, part in zip(changes, parts, strict=True)), [typed(sum(parts), digits)]]

    versions = list(_differences(spline, a, b))
    truth = versions[0][1]
    attempts = [Attempt(working(truth, digits), truth) for digits in (4, 5, 10)]
    for name, changes, is_single in versions[1:]:
        # A slip that changes no digit asked for cannot be seen, and one at the edge of the last could go either way.
        if any(abs(own - true) > abs(true) / 500 for own, true in zip(changes, truth, strict=True)):
            attempts.append(Attempt(working(changes, 4), changes, name, is_single))
    missed = working(truth, 4)
    missed[1][1] = typed(spline.betas[1] * truth[1] * Rational(1003, 1000), 4)
    attempts.append(Attempt(missed, None))

    def same_to_four_digits(first, second):
        return first is not None and all(rounded(p, 4) == rounded(q, 4) for p, q in zip(first, second, strict=True))

    question = nl.DifferenceQuestion("working", "", **spline.arguments, a=float(a), b=float(b))
    return Paper(question, truth, attempts, same_to_four_digits)


def basis_table(random):
    spline = Spline(random, fewest_knots=1)
    places = [spline.place(step) for step in sorted(random.sample(range(1, 100), 4))]

    def attempt(own, slip="", is_single=True, digits=80, grouped=False):
        table = [[c.at(x) for c in own[1:]] for x in places]
        rows = [
            [f"{int(v):,}" if v.q == 1 and grouped else typed(v, 80 if v.q == 1 else digits) for v in row]
            for row in table
        ]
        return Attempt(rows, table, slip, is_single)

    columns = spline.columns
    attempts = [
        attempt(columns),
        attempt(columns, digits=4),
        attempt(columns, grouped=True),
        attempt(spline.moved_knot()),
    ]
    attempts += [attempt(own, name, is_single) for name, own, is_single in slipped(columns)]
    knots, x = spline.arguments["knots"], list(map(float, places))
    return Paper(
        nl.BasisTableQuestion("table", "", knots=knots, degree=spline.degree, x=x), attempts[0].meaning, attempts
    )


def smooth(random):
    origin, unit = map(Rational, random.choice(SCALES))
    centre = origin + unit * random.randint(10, 90)

    def forms(centre, unit):
        z, y = f"(({minus('x', centre)})/{typed(unit)})", (X - centre) / unit
        return {
            "logistic": (1 / (1 + sympy.exp(-y)), [f"1/(1+exp(-{z}))", f"e^{z}/(1+e^{z})", f"(1+tanh({z}/2))/2"]),
            "bump": (sympy.exp(-(y**2)), [f"exp(-{z}^2)", f"1/e^({z}{z})", f"e^{{-|{z}|^2}}"]),
            "log": (3 + 2 * sympy.log(y), [f"3+2log{z}", f"ln({z}^2 e^3)", f"2 ln {z} + 3"]),
            "root": (X * sympy.sqrt(y), [f"x sqrt{z}", f"{z}^0.5 x"]),
            "wave": (sympy.sin(y), [f"sin{z}", f"2 sin({z}/2) cos({z}/2)", f"cos({z} - pi/2)"]),
        }

    def heights(expression):
        return [sympy.N(expression.subs(X, centre + unit * step), 30) for step in (Rational(7, 3), Rational(13, 4))]

    def same(first, second):
        return all(abs(p - q) <= 1e-20 * abs(q) for p, q in zip(first, second, strict=True))

    kind = random.choice(list(forms(centre, unit)))
    truth, texts = forms(centre, unit)[kind]
    attempts = [Attempt(text, heights(truth)) for text in texts]
    for other, spellings in (forms(centre + unit / 10, unit)[kind], forms(centre, unit * Rational(11, 10))[kind]):
        attempts += [Attempt(text, heights(other)) for text in spellings]
    attempts += [Attempt(str(level), [level] * 2) for level in (0, 1)]
    attempts.append(Attempt(f"-({texts[0]})", heights(-truth), "wrong-sign"))
    return Paper(nl.EquationQuestion("smooth", "", answer=texts[0]), heights(truth), attempts, same)


def drawing(random):
    spline = Spline(random, (1,), fewest_knots=1)
    places = [spline.place(0), *spline.knots, spline.place(100)]
    attempts = []
    for name, betas, own, is_single in spline.versions():
        heights = [sum(beta * c.at(x) for beta, c in zip(betas, own, strict=True)) for x in places]
        # Decimals are written out, so that the digits typed show how exact the height is meant to be.
        texts = [f"{text}{'' if '.' in text else '.'}000000" for text in map(typed, heights)]
        attempts.append(Attempt(texts, heights, name, is_single))
    truth = attempts[0].meaning
    size = max(truth) - min(truth)
    attempts = [
        a
        for a in attempts
        if a.meaning == truth or max(abs(p - q) for p, q in zip(a.meaning, truth, strict=True)) > size / 10**7
    ]
    attempts.append(
        Attempt([float(height + size * Rational(random.randint(-10, 10), 1000)) for height in truth], truth)
    )
    span = (float(places[0]), float(places[-1]))
    return Paper(nl.DrawingQuestion("drawing", "", **spline.arguments, span=span), truth, attempts)


KINDS = [model, function, piece, written_difference, difference_table, basis_table, smooth, drawing]
_UNNAMED = ("wrong", "close")


def sit(kind, seed, tally):
    """Count one paper's verdicts in `tally`, and give a line for each that the oracle disputes."""
    paper, faults = kind(Random(f"{kind.__name__}{seed}")), []
    for attempt in paper.attempts:
        verdict, is_right = paper.question.judge(attempt.answer), paper.same(attempt.meaning, paper.truth)
        fault = ""
        if verdict.correct != is_right or not verdict.is_attempt:
            fault = "wrong marks"
        elif not is_right and verdict.mistake not in (attempt.slip, *_UNNAMED):
            rivals = [other.meaning for other in paper.attempts if other.slip == verdict.mistake]
            fault = "" if any(paper.same(attempt.meaning, rival) for rival in rivals) else "false diagnoses"
        elif verdict.mistake == "close" and attempt.slip and kind not in (drawing, piece):
            fault = "false diagnoses"
        if fault:
            faults.append(f"{fault}: {kind.__name__} {seed}, {attempt.slip!r}: {attempt.answer} got {verdict}")
        is_slip = bool(attempt.slip) and attempt.is_single and not is_right
        tally.update({"verdicts": 1, fault or "sound": 1, "single slips": is_slip})
        tally["named"] += is_slip and verdict.mistake not in _UNNAMED
        tally["specific"] += is_slip and (verdict.mistake not in _UNNAMED or _points_somewhere(verdict))
    paper.question.close()
    return faults


def _points_somewhere(verdict):
    return verdict.mistake == "wrong" and verdict.feedback != WRONG.feedback


def main(verdicts, first_seed=0):
    tally = Counter()
    seeds = count(first_seed)
    while tally["verdicts"] < verdicts:
        seed = next(seeds)
        for kind in KINDS:
            for fault in sit(kind, seed, tally):
                print(fault, flush=True)
    for name in ("verdicts", "wrong marks", "false diagnoses", "single slips", "specific", "named"):
        print(f"{name}: {tally[name]:,}")
    return tally["verdicts"] - tally["sound"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NLWIDGETS_ANSWERS"] = f"{scratch}/answers.json"
        sys.exit(bool(main(*map(int, sys.argv[1:]))))
