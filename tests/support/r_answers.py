"""Our answers beside R's. Each function gives one case's disagreements; run the module for the worst of each."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import nlwidgets as nl

ANSWERS = json.loads((Path(__file__).parents[1] / "r" / "answers.json").read_text(encoding="utf-8"))


def data_set(name):
    simulated = ANSWERS["simulated"]
    return pd.DataFrame(simulated[name]) if name in simulated else getattr(nl.datasets, name)()


def fit_case(case, rows=slice(None)):
    family = "binomial" if case["y"] in ("event", "svi") else None
    return eval(case["model"]).fit(data_set(case["data"])[rows], case["y"], family)


def relative(ours, theirs):
    """The largest relative error. A value near zero is measured against a thousandth of the largest."""
    ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    assert ours.shape == theirs.shape
    return float(np.max(np.abs(ours - theirs) / np.maximum(np.abs(theirs), 1e-3 * np.abs(theirs).max())))


def _engine(case, members, kinds):
    fit = fit_case(case)
    bands = [(fit.interval(case["new"], 0.9, kind)[["estimate", "lower", "upper"]], case[kind]) for kind in kinds]
    errors = {
        "predictions and bands": max(relative(*pair) for pair in bands),
        "measures of fit": max(relative(getattr(fit, member), case[member]) for member in members),
    }
    if case["coefficients"]:
        ours, theirs = fit.coefficients.to_numpy(), np.array(case["coefficients"])
        errors["coefficient tables"] = max(
            np.abs(ours[:, :3] / theirs[:, :3] - 1).max(), np.abs(ours - theirs)[:, 3].max()
        )
    return errors


def least_squares(case):
    return _engine(case, ("n_parameters", "r_squared", "sigma", "aic", "f_statistic"), ("confidence", "prediction"))


def logistic(case):
    return _engine(case, ("deviance", "aic"), ("confidence",))


def smoothing(case):
    fit, theirs = fit_case(case), np.array(case["estimate"])
    return {
        "predictions": np.abs(fit.predict(case["new"]) - theirs).max() / np.abs(theirs).max(),
        "lambda": relative(fit.smooths["lam"].iloc[0], case["lam"]),
    }


def loess(case):
    fit = fit_case(case)
    band = fit.interval(case["new"])
    return {
        "predictions": max(relative(ours, case["estimate"]) for ours in (band["estimate"], fit.predict(case["new"]))),
        "trace": relative(fit.n_parameters, case["trace"]),
        "half-width of the band": relative(band["upper"] - band["estimate"], case["reach"]),
    }


def knn(case):
    fit = fit_case(case)
    return {"predictions": relative((fit.probabilities if fit.classes else fit.predict)(case["new"]), case["estimate"])}


def mars(case):
    data, errors = data_set(case["data"]), []
    for split in range(5):
        is_test = np.arange(len(data)) % 5 == split
        errors.append(
            np.sqrt(np.mean((data[case["y"]][is_test] - fit_case(case, ~is_test).predict(data[is_test])) ** 2))
        )
    return {"excess held-out RMSE": np.mean(errors) / case["rmse"] - 1}


def gam(case):
    return mars(case) | {"effective df": relative(fit_case(case).n_parameters, case["df"])}


KINDS = {kind.__name__: kind for kind in (least_squares, logistic, smoothing, loess, knn, gam, mars)}

if __name__ == "__main__":
    print("| Method | Cases | What | Worst |\n|---|--:|---|--:|")
    for name, compare in KINDS.items():
        for what, worst in pd.DataFrame(map(compare, ANSWERS[name])).max().items():
            print(f"| {name} | {len(ANSWERS[name])} | {what} | {worst:.1e} |")
