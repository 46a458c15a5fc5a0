"""Files whose columns have their types already: Stata, SPSS, SAS, Parquet and R."""

from pathlib import Path

import pandas as pd

from ..base.errors import InputError
from ..base.notes import warn

_BY_READSTAT = {".dta": "dta", ".sav": "sav", ".zsav": "sav", ".por": "por", ".sas7bdat": "sas7bdat", ".xpt": "xport"}
TYPED_ENDINGS = (*_BY_READSTAT, ".parquet", ".rds")


def read_typed(file: Path) -> pd.DataFrame:
    ending = file.suffix.lower()
    try:
        if ending == ".rds":
            import rdata

            table = rdata.read_rds(file)
        else:
            table = pd.read_parquet(file) if ending == ".parquet" else _with_labels(file, _BY_READSTAT[ending])
    except ImportError:
        library = "rdata" if ending == ".rds" else "pyarrow"
        raise InputError(f"Reading a {ending} file needs one more package: pip install {library}") from None
    except Exception as error:  # Each library has its own kinds of error for a damaged file.
        raise InputError(f"The file is not a readable {ending} file: {error}") from error
    if not isinstance(table, pd.DataFrame):
        raise InputError("The file holds no data frame. In R, save one with saveRDS(as.data.frame(…)).")
    return table.rename(columns=str)


def _with_labels(file: Path, kind: str) -> pd.DataFrame:
    import pyreadstat

    options = (
        {} if kind != "sas7bdat" or not (own := file.with_suffix(".sas7bcat")).is_file() else {"catalog_file": own}
    )
    table, about = getattr(pyreadstat, f"read_{kind}")(str(file), dates_as_pandas_datetime=True, **options)
    for name, labels in about.variable_value_labels.items() if not options else ():
        if set(table[name].dropna()) <= set(labels):
            table[name] = pd.Categorical(
                table[name].map(labels), dict.fromkeys(labels[k] for k in sorted(labels, key=_order))
            )
        else:
            warn(f"{name!r} keeps its numbers, since only some have labels: {labels}.")
    return table


def _order(code: float | str) -> tuple[bool, float | str]:
    return isinstance(code, str), code
