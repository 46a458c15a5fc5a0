"""What is said in words about a linear fit: why it cannot be made, its notes, its summary."""

from typing import Any

import pandas as pd

from ...base.errors import InputError
from ...base.notes import counted, listed
from ..bands import FEWEST_RESIDUAL_DF, NO_ERRORS_NOTE
from ..model import Model
from ..sample import Sample
from .engine import Solution

_DIGITS = {"estimate": "{:.7g}", "std_error": "{:.4g}", "statistic": "{:.3f}", "p_value": "{:.3g}", "df": "{:.4g}"}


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
    if solution.separated and sample.classes:
        notes.append(
            "Separation: the model splits the classes perfectly in at least part of the data, so no finite "
            "estimate exists. Probabilities there tend to 0 or 1, and the coefficients' sizes mean nothing."
        )
    elif solution.separated:
        notes.append(
            "Separation: in part of the data the response is always at the end of its range, such as a count of 0, "
            "so no finite estimate exists. The fit tends to that end there, and the coefficients' sizes mean nothing."
        )
    if not solution.converged:
        notes.append("The fit did not converge, so its numbers are not to be trusted. Try a simpler model.")
    if sample.family.has_scale and sample.n - solution.n_parameters < 1e-6:
        notes.append(
            "The fit has as many parameters as rows. It passes through every point and has no standard errors."
        )
    elif sample.family.has_scale and sample.n - solution.n_parameters < FEWEST_RESIDUAL_DF:
        notes.append(NO_ERRORS_NOTE)
    return notes


def format_table(table: pd.DataFrame) -> str:
    return table.to_string(formatters={name: _DIGITS[name].format for name in table}, na_rep="-")


def format_tests(table: pd.DataFrame) -> str:
    """A table of `term_table`, narrow enough for a notebook."""
    formats = [_DIGITS[name.removeprefix("nonlinear_")].format for name in table]
    test = table.attrs["test"]
    headings = ["df", test, "p_value", "non-linear: df", test, "p_value"]
    shown = 6 if table["nonlinear_df"].notna().any() else 3
    cells = table.iloc[:, :shown].rename_axis(None)
    text = cells.to_string(formatters=formats[:shown], header=headings[:shown], na_rep="-")
    return f"Each term as a whole:\n{text}"
