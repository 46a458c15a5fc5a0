"""The data sets that come with the package. `files/README.md` has their sources and licences."""

from pathlib import Path

import numpy as np
import pandas as pd

_FILES = Path(__file__).parent / "files"
_PROSTATE_TEST_ROWS = (
    *(7, 9, 10, 15, 22, 25, 26, 28, 32, 34, 36, 42, 44, 48, 49),
    *(50, 53, 54, 55, 57, 62, 64, 65, 66, 73, 74, 80, 84, 95, 97),
)


def auto() -> pd.DataFrame:
    """Fuel economy of 392 cars of 1970–82 (StatLib, Carnegie Mellon University, by way of ISLP)."""
    cars = pd.read_csv(_FILES / "auto.csv")
    return cars.assign(origin=pd.Categorical.from_codes(cars["origin"] - 1, ["US", "Europe", "Japan"]))


def wage() -> pd.DataFrame:
    """Wages, in thousands of dollars, of 3,000 men (US Current Population Survey, by way of ISLP)."""
    groups = ("maritl", "race", "education", "region", "jobclass", "health", "health_ins")
    return pd.read_csv(_FILES / "wage.csv", dtype=dict.fromkeys(groups, "category"))


def bikeshare() -> pd.DataFrame:
    """Bicycles hired in each of 8,645 hours of 2011 in Washington, DC (Fanaee-T and Gama 2014, by way of ISLP).

    `bikers` is the count and `hr` the hour. `temp`, `atemp`, `hum` and `windspeed` are scaled to lie from 0 to 1.
    """
    hours = pd.read_csv(_FILES / "bikeshare.csv")
    return hours.astype({name: pd.CategoricalDtype(hours[name].unique()) for name in ("mnth", "weathersit")})


def prostate() -> pd.DataFrame:
    """Log PSA and clinical measures of 97 men (Stamey et al. 1989). `train` marks the usual 67 training rows."""
    men = pd.read_csv(_FILES / "prostate.csv")
    men.loc[31, "lweight"] = 3.8044  # The published file has a prostate of 449 g, a slip for 44.9 g.
    return men.assign(train=~np.isin(men.index + 1, _PROSTATE_TEST_ROWS))
