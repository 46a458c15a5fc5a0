"""How often a smooth's test finds noise significant. Run the module for each family's rate at the 5% level."""

import numpy as np

import nlwidgets as nl
from nlwidgets.base.notes import gathering_notes

DRAWS = {
    "gaussian": lambda generator, eta: generator.normal(eta),
    "binomial": lambda generator, eta: generator.logistic(eta - 0.5) > 0,
    "poisson": lambda generator, eta: generator.poisson(3 * np.exp(eta)),
    "quasipoisson": lambda generator, eta: generator.poisson(generator.gamma(3 * np.exp(eta), 1.5)),
    "negative_binomial": lambda generator, eta: generator.poisson(generator.gamma(2, 2 * np.exp(eta))),
    "gamma": lambda generator, eta: generator.gamma(2, np.exp(eta)),
}


def p_values(family, samples, slope=0, rows=200):
    """For each sample, the p-values of the whole term and of its non-linear part."""
    generator, found = np.random.default_rng(0), []
    with gathering_notes():
        for _ in range(samples):
            x = generator.uniform(size=rows)
            fit = nl.SmoothingSpline("x").fit({"x": x}, DRAWS[family](generator, slope * x), family)
            found.append(nl.anova(fit).iloc[0][["p_value", "nonlinear_p_value"]])
    return np.array(found)


if __name__ == "__main__":
    print("| Family | Whole term, on noise | Non-linear part, on a line |\n|---|--:|--:|")
    for name in DRAWS:
        whole, curved = (np.mean(p_values(name, 500, slope)[:, slope] < 0.05) for slope in (0, 1))
        print(f"| {name} | {whole:.1%} | {curved:.1%} |", flush=True)
