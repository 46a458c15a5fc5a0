"""Fit random problems in every family, over sizes and scales, and check that each solves its likelihood equations.

Run the module, with a number of problems, to list those that do not and say nothing of it.
"""

import sys
from collections import Counter

import numpy as np

import nlwidgets as nl
from nlwidgets.base.notes import gathering_notes

MODELS = [nl.Linear("x"), nl.Polynomial("x", 3), nl.NaturalSpline("x", df=4), nl.Steps("x", df=2), nl.Spline("x", df=6)]
FAMILIES = ["poisson", "quasipoisson", "negative_binomial", "gamma", "binomial"]


def problem(seed):
    generator = np.random.default_rng(seed)
    family, rows = FAMILIES[seed % len(FAMILIES)], generator.choice([15, 60, 500])
    x = generator.uniform(size=rows) if generator.random() < 0.7 else generator.lognormal(size=rows)
    offset = generator.normal(size=rows) * generator.choice([0, 0.5, 3])
    weights = np.round(10 ** generator.uniform(0, generator.choice([0, 1, 5]), rows))
    weights[generator.random(rows) < 0.05] = 0
    eta = generator.choice([0, 1, 5]) * np.sin(4 * x / x.max()) + offset
    shape = generator.choice([0.1, 1, 10, 1e4])
    mean = np.exp(eta) * 10.0 ** generator.choice([-1, 0, 1, 4, 9]) * generator.gamma(shape, 1 / shape, rows)
    if family == "binomial":
        y = generator.binomial(weights.astype(int), 1 / (1 + np.exp(-eta))) / np.maximum(weights, 1)
    else:
        y = mean if family == "gamma" else generator.poisson(np.minimum(mean, 1e17))
    return MODELS[generator.integers(len(MODELS))], {"x": x, "o": offset}, y, family, weights


def verdict(seed):
    """ "solved", or the first word of the note or refusal that says why not, or else "wrong"."""
    model, data, y, family, weights = problem(seed)
    try:
        with gathering_notes():
            fit = model.fit(data, y, family, weights, "o")
    except nl.InputError:
        return "refused"
    if fit.solution.separated or not fit.solution.converged:
        return "separated" if fit.solution.separated else "did not converge"
    used, mean = weights > 0, fit.fitted
    pull = {"gamma": mean, "negative_binomial": 1 + mean / getattr(fit.family, "theta", 1)}.get(family, 1)
    columns = np.column_stack([np.ones(fit.n), fit.bases[0].columns(fit.sample.points)]).T * weights[used] / pull
    is_solved = np.abs(columns @ (y[used] - mean)) <= 1e-6 * np.abs(columns) @ (y[used] + mean)
    return "solved" if is_solved.all() else "wrong"


if __name__ == "__main__":
    verdicts = {seed: verdict(seed) for seed in range(int(sys.argv[1]))}
    print(Counter(verdicts.values()))
    for kind in ("wrong", "did not converge"):
        print(kind, [(seed, FAMILIES[seed % len(FAMILIES)]) for seed, own in verdicts.items() if own == kind])
