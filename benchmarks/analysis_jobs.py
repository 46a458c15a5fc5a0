"""Families, smooths of every kind, tests and diagnostics, each beside its peers."""

from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from glum import GeneralizedLinearRegressor
from scipy.special import expit
from sklearn.preprocessing import SplineTransformer
from statsmodels.nonparametric.smoothers_lowess import lowess

import nlwidgets as nl

from .jobs import Job, Peer

_KNOTS = [0.25, 0.5, 0.75]
_SPLINE = nl.Spline("x", _KNOTS) + nl.Linear("z")
_IN_R = "y ~ bs(x, knots = c(0.25, 0.5, 0.75)) + z"
_IN_PATSY = "y ~ bs(x, knots=[0.25, 0.5, 0.75]) + z"
_GLMS = {
    "poisson": (f"glm({_IN_R}, poisson, d)", sm.families.Poisson()),
    "quasipoisson": (f"glm({_IN_R}, quasipoisson, d)", sm.families.Poisson()),
    "gamma": (f"glm({_IN_R}, Gamma('log'), d)", sm.families.Gamma(sm.families.links.Log())),
    "negative_binomial": (f"MASS::glm.nb({_IN_R}, d)", None),
}


def _simulated(n, seed, family="gaussian", interaction=0, bend=3):
    random = np.random.default_rng(seed)
    x, z = random.uniform(size=(2, n))
    link = 1 + np.sin(2 * np.pi * x) + (z - 0.5) ** 2 * bend + interaction * np.sin(4 * x * z)
    draws = {
        "gaussian": lambda: random.normal(link),
        "binomial": lambda: random.binomial(1, expit(link - 1)),
        "poisson": lambda: random.poisson(np.exp(link)),
        "gamma": lambda: random.gamma(3, np.exp(link) / 3),
    }
    y = draws.get(family, lambda: random.poisson(random.gamma(3, np.exp(link) / 3)))()
    return pd.DataFrame({"x": x, "z": z, "y": y})


def glm(family, n, seed):
    data, (in_r, in_statsmodels) = _simulated(n, seed, family, bend=0), _GLMS[family]

    def by_glum():
        knots = np.array([[data["x"].min(), *_KNOTS, data["x"].max()]]).T
        columns = np.column_stack([SplineTransformer(knots=knots).fit_transform(data[["x"]])[:, 1:], data["z"]])
        model = GeneralizedLinearRegressor(family=family.removeprefix("quasi"), alpha=0, gradient_tol=1e-7)
        return model.fit(columns, data["y"]).predict(columns)

    peers = [Peer("R", f"fitted({in_r})", 1e-4)]
    if in_statsmodels:
        peers.append(Peer("statsmodels", lambda: smf.glm(_IN_PATSY, data, family=in_statsmodels).fit().mu, 1e-4))
        peers.append(Peer("glum", by_glum, 1e-3))
    return Job(data, data[:1], lambda: _SPLINE.fit(data, "y", family=family).fitted, peers)


def _smooth(model, formula, family, n, seed, interaction=0, extra=""):
    data = _simulated(n, seed, family, interaction)
    arguments = f"y ~ {formula}, {family}, d{extra}"
    peers = [
        Peer("gam", f"fitted(gam({arguments}, method = 'REML'))", 0.1, "mgcv", most_rows=30_000),
        Peer("bam", f"fitted(bam({arguments}))", 0.1, "mgcv"),
        Peer("bam, discrete", f"fitted(bam({arguments}, discrete = TRUE))", 0.1, "mgcv"),
    ]
    return Job(data, data[:1], lambda: model.fit(data, "y", family=family).fitted, peers)


_X, _Z = nl.SmoothingSpline("x"), nl.SmoothingSpline("z")
_TWO_SMOOTHS = _X + _Z, "s(x, bs = 'cr') + s(z, bs = 'cr')"
_CYCLE = nl.SmoothingSpline("x", period=1), "s(x, bs = 'cc')"


def leave_one_out(n, seed):
    data, model = _simulated(n, seed), nl.NaturalSpline("x", df=4)

    def by_refitting():
        gaps = [model.fit(data.drop(row), "y").predict(data.loc[[row]]) - data.at[row, "y"] for row in data.index]
        return np.sqrt(np.mean(np.square(gaps)))

    peer = Peer("refitting", by_refitting, most_rows=3_000)
    return Job(data, data[:1], lambda: nl.cross_validate(model, data, "y", folds="loo", progress=False).mean, [peer])


def term_tests(n, seed):
    data = _simulated(n, seed)
    model = nl.NaturalSpline("x", _KNOTS, boundary=(0, 1)) + nl.Linear("z")
    peer = Peer("rms", "anova(ols(y ~ rcs(x, 0:4 / 4) + z, d))[c('x', 'z'), 'F']", library="rms")
    return Job(data, data[:1], lambda: nl.anova(model.fit(data, "y"))["statistic"], [peer])


def diagnostics(n, seed):
    data = _simulated(n, seed)
    peers = [
        Peer("R", f"cooks.distance(lm({_IN_R}, d))"),
        Peer("statsmodels", lambda: smf.ols(_IN_PATSY, data).fit().get_influence().cooks_distance[0]),
    ]
    return Job(data, data[:1], lambda: _SPLINE.fit(data, "y").diagnostics()["cooks_distance"], peers)


def uneven_local_lines(n, seed):
    data = _simulated(n, seed).assign(x=lambda table: table["x"] ** 3)
    new = pd.DataFrame({"x": np.linspace(0.001, 0.95, 200)})
    peer = Peer("statsmodels", lambda: lowess(data["y"], data["x"], frac=0.3, it=0, xvals=new["x"].to_numpy()))
    return Job(data, new, lambda: nl.LocalRegression("x", span=0.3, degree=1).fit(data, "y").predict(new), [peer])


ANALYSIS_JOBS = {
    **{f"Spline, {family}": (partial(glm, family), (3_000, 100_000)) for family in _GLMS},
    "Logistic GAM": (partial(_smooth, *_TWO_SMOOTHS, "binomial"), (1_000, 30_000, 300_000)),
    "Poisson GAM": (partial(_smooth, *_TWO_SMOOTHS, "poisson"), (1_000, 30_000)),
    "Cyclic smooth": (partial(_smooth, *_CYCLE, "gaussian", extra=", knots = list(x = 0:1)"), (1_000, 30_000)),
    "Smooth surface": (partial(_smooth, _X * _Z, "te(x, z, k = 7)", "gaussian", interaction=1), (1_000, 30_000)),
    "Leave-one-out of a natural spline of 4 df": (leave_one_out, (3_000, 30_000)),
    "Fit and term tests": (term_tests, (3_000, 100_000)),
    "Fit and diagnostics": (diagnostics, (3_000, 100_000)),
    "Local lines, uneven x, span 0.3": (uneven_local_lines, (5_000,)),
}
