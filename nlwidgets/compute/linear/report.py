"""What is said in words about a linear fit: why it cannot be made, its notes, its summary."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import fdtrc

from ...base.errors import InputError
from ...base.notes import counted, listed
from ..model import Model
from ..sample import Sample
from .engine import Solution

if TYPE_CHECKING:
    from .fit import LinearFit


def check_fittable(model: Model[Any], sample: Sample, parameters: int) -> None:
    if len(sample.classes) > 2:
        raise InputError(
            f"The response {sample.response!r} has {len(sample.classes)} classes ({listed(sample.classes)}), and "
            "logistic regression needs two. Use KNN, or make the response a yes/no question."
        )
    if parameters > sample.n:
        raise InputError(
            f"{model.label} has {parameters:,} parameters, but there are only {counted(sample.n, 'row')}. "
            "Use fewer terms, levels or knots."
        )


def notes_on(solution: Solution, sample: Sample) -> list[str]:
    notes = []
    if lost := solution.undetermined.shape[1]:
        notes.append(
            f"Rank lost: the data do not determine {lost} of the {len(solution.coefficients)} parameters, because "
            "a piece or group has too few distinct values or one column repeats others. The fit is NaN where it "
            "depends on them."
        )
    if solution.separated:
        notes.append(
            "Separation: the model splits the classes perfectly in at least part of the data, so no finite "
            "estimate exists. Probabilities there tend to 0 or 1, and the coefficients' sizes mean nothing."
        )
    if not sample.classes and sample.n - solution.n_parameters < 1e-6:
        notes.append(
            "The fit has as many parameters as rows. It passes through every point and has no standard errors."
        )
    return notes


def summary_lines(fit: "LinearFit") -> list[str]:
    digits = {"estimate": "{:.7g}", "std_error": "{:.4g}", "statistic": "{:.3f}", "p_value": "{:.3g}"}
    formats = {name: form.format for name, form in digits.items()}
    lines = ["", fit.coefficients.to_string(formatters=formats, na_rep="-"), ""]
    lines += [f"{title}: {df:.2f} effective df" for title, df in fit.smooths["df"].items()]
    left = f"on {fit.residual_df:.6g} degrees of freedom"
    if fit.classes:
        return [
            *lines,
            f"Logit of {fit.classes[1]!r}. Deviance {fit.deviance:.6g} {left}; AIC {fit.aic:.6g}",
        ]
    lines.append(f"Residual standard error {fit.sigma:.4g} {left}")
    lines.append(f"R² {fit.r_squared:.4f}, adjusted {fit.adjusted_r_squared:.4f}; AIC {fit.aic:.6g}")
    if not np.isnan(fit.f_statistic):
        df = fit.n_parameters - 1, fit.residual_df
        p_value = fdtrc(*df, fit.f_statistic)
        lines.append(f"F {fit.f_statistic:.6g} on {df[0]:.4g} and {df[1]:.6g} df, p-value {p_value:.3g}")
    return lines
