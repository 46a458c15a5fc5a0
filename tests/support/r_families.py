"""Our answers beside those of tests/r/families.R. Each function gives one case's disagreements."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import nlwidgets as nl
from nlwidgets.base.notes import gathering_notes
from tests.support.r_answers import relative

ANSWERS = json.loads((Path(__file__).parents[1] / "r" / "families.json").read_text(encoding="utf-8"))
DATA, NEW = pd.DataFrame(ANSWERS["data"]), pd.DataFrame(ANSWERS["new"])
BAND = ["estimate", "lower", "upper"]


def fit_case(case, model=None, errors="model"):
    options = {"weights": "w", "offset": "o"} if case.get("weighted") else {}
    return (model or eval(case["model"])).fit(DATA, case["y"], case["family"], errors=errors, **options)


def glm(case):
    fit = fit_case(case)
    measures = {"deviance": fit.deviance, "null_deviance": fit.null_deviance, "aic": fit.aic, **fit.family.figures()}
    errors = {
        "predictions and bands": relative(fit.interval(NEW, 0.9)[BAND], case["band"]),
        "deviances, AIC, theta": max(relative(ours, case[name]) for name, ours in measures.items() if case[name]),
    }
    if case["prediction"]:
        errors["prediction intervals"] = relative(fit.interval(NEW, 0.9, "prediction")[BAND], case["prediction"])
    if case["coefficients"]:
        errors["coefficient tables"] = relative(fit.coefficients, case["coefficients"])
        errors["vcov"] = relative(fit.covariance, case["covariance"])
        errors["vcovHC"] = relative(fit_case(case, errors="robust").covariance, case["robust"])
        ours = fit.diagnostics().to_numpy()[: len(case["diagnostics"])]
        errors["diagnostics"] = max(map(relative, ours.T, np.transpose(case["diagnostics"])))
    return errors


def nested(case):
    def last_row(errors):
        models = (nl.Polynomial("x", degree) + nl.Factor("g") for degree in (1, 3))
        return nl.anova([fit_case(case, model, errors) for model in models]).iloc[-1]

    row = last_row("model")
    return {
        "tests": max(relative(row["statistic"], case["statistic"]), abs(row["p_value"] - case["p_value"])),
        "robust tests": relative(last_row("robust")["statistic"], case["robust"]),
    }


def rms(case):
    fit = fit_case(case)
    theirs = pd.DataFrame({name: case[name] for name in ("df", "statistic", "p_value")}, dtype=float)
    names, errors = [name.split("  ")[0].strip().replace(" * ", ":") for name in case["rows"]], []
    for term, row in nl.anova(fit).iterrows():
        first = names.index(term)
        errors.append(relative(row[:3], theirs.iloc[first]))
        below = [i for i in range(first + 1, min(first + 3, len(names))) if names[i].startswith("Nonlinear")]
        if below and (term.startswith("x") or below[0] == first + 1):
            errors.append(relative(row[3:], theirs.iloc[below[0]]))
        else:
            assert row[3:].isna().all()
    contrast = fit.contrast("x", 5, [0.5, 4, 9.5], others={"z": 0.3, "g": "c"}).to_numpy()
    # For a Poisson fit rms takes t where glm's own tests take z, so its limits are a little wider.
    compared = slice(2 if case["family"] == "poisson" else 4)
    return {"anova": max(errors), "contrast": relative(contrast[:, compared], np.array(case["contrast"])[:, compared])}


def gam(case):
    tested = np.arange(1, len(DATA) + 1) % 4 == 0
    model = nl.SmoothingSpline("x") + nl.SmoothingSpline("z") + nl.Factor("g")
    weights = "w" if case["y"] == "share" else None
    fit = model.fit(DATA[~tested], case["y"], case["family"], weights, "o")
    ours, theirs = nl.anova(fit)[["df", "statistic"]].to_numpy()[:2], np.array(case["tests"])[:, 1:3]
    family, held = replace(fit.family, theta=case["theta"]) if case["theta"] else fit.family, DATA[tested]
    deviances = family.deviances(held[case["y"]].to_numpy(float), fit.predict(held))
    return {
        "excess held-out deviance": np.average(deviances, weights=held.get(weights)) / case["deviance"] - 1,
        "df and statistic of a smooth's test": np.abs(ours / theirs - 1).max(),
    }


def groups(case):
    fit = (nl.SmoothingSpline("x") * nl.Factor("g")).fit(DATA, "count", "poisson", offset="o")
    estimate, error = np.transpose(case["coefficients"])
    return {
        "levels beside their own smooths": max(
            np.abs((fit.coefficients["estimate"] - estimate) / error).max(),
            relative(fit.coefficients["std_error"], error),
            relative(nl.anova(fit).loc["g", "statistic"], case["statistic"]),
        )
    }


def loess(case):
    fit = nl.LocalRegression("x", 0.4, case["degree"]).fit(DATA, "level", weights="w")
    band = fit.interval(NEW)
    return {
        "predictions, trace": max(
            relative(band["estimate"], case["estimate"]), relative(fit.n_parameters, case["trace"])
        ),
        "standard errors": relative(band["std_error"], case["std_error"]),
    }


def bspline(case):
    return {
        "matrix": relative(eval(case["model"]).table(DATA, basis="bspline").iloc[: len(case["matrix"])], case["matrix"])
    }


KINDS = {kind.__name__: kind for kind in (glm, nested, rms, gam, groups, loess, bspline)}

if __name__ == "__main__":
    print("| Method | Cases | What | Worst |\n|---|--:|---|--:|")
    with gathering_notes():
        for name, compare in KINDS.items():
            for what, worst in pd.DataFrame(map(compare, ANSWERS[name])).max().items():
                print(f"| {name} | {len(ANSWERS[name])} | {what} | {worst:.1e} |")
