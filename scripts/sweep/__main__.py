"""Hold smooths and MARS against mgcv, smooth.spline and earth on held-out rows: python -m scripts.sweep FOLDER

FOLDER keeps R's data and answers between runs. Put it outside the repository: not all of R's data may be shared.
A run that asks R also rewrites tests/r/sweep.json.
"""

import json
import re
import subprocess
import warnings
from pathlib import Path

import click
import numpy as np
import pandas as pd

import nlwidgets as nl

from .cases import Case, real_pairs, share_for_tests, simulations
from .scores import held_out_loss, our_predictions

_TEST_ANSWERS = Path(__file__).parents[2] / "tests" / "r" / "sweep.json"


def run_r(script: str, folder: Path) -> None:
    subprocess.run(["Rscript", Path(__file__).with_name(script), folder], check=True)


def peer_losses(case: Case, folder: Path) -> dict[str, float]:
    predictions = pd.read_csv(folder / f"{case.name}.peers.csv", dtype=float)
    return {model: held_out_loss(case, predictions[model].to_numpy()) for model in case.peers}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--only", default="", help="A pattern that 'group case model' must contain.")
@click.option("--r/--no-r", "asks_r", default=True, help="Whether to run R on the cases that it has not answered.")
def main(folder: Path, only: str, asks_r: bool) -> None:
    (tables := folder / "tables").mkdir(parents=True, exist_ok=True)
    if asks_r:
        run_r("tables.R", tables)
    cases = [*real_pairs(tables), *simulations()]
    if asks_r:
        for case in cases:
            case.rows.to_csv(folder / f"{case.name}.csv", index=False)
        (folder / "cases.json").write_text(json.dumps([{"name": case.name, "peers": case.peers} for case in cases]))
        run_r("peers.R", folder)
        answers = {case.name: peer_losses(case, folder) for case in share_for_tests()}
        _TEST_ANSWERS.write_text(json.dumps(answers, indent=1) + "\n")
    warnings.simplefilter("ignore", nl.FitWarning)
    records = []
    for case in cases:
        for model, theirs in peer_losses(case, folder).items():
            if re.search(only, f"{case.group} {case.name} {model}"):
                records.append(
                    (case.group, model, case.name, held_out_loss(case, our_predictions(case, model)), theirs)
                )
    report(pd.DataFrame(records, columns=["group", "model", "case", "ours", "theirs"]))


def report(losses: pd.DataFrame) -> None:
    losses["ratio"] = losses["ours"] / losses["theirs"]
    summary = losses.groupby(["group", "model"], sort=False)["ratio"].agg(
        cases="count",
        median="median",
        better_by_10=lambda ratio: (ratio < 1 / 1.1).sum(),
        worse_by_10=lambda ratio: (ratio > 1.1).sum(),
        worst="max",
    )
    click.echo(summary.round(3).to_string())
    allowed = np.where(losses["group"].isin(["real", "waves"]), 1.1, 1.05)
    click.echo(losses[(losses["ratio"] > allowed) | losses["ours"].isna()].to_string(index=False))


if __name__ == "__main__":
    main()
