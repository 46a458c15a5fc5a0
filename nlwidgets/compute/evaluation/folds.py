"""Deal rows into folds, or into a training and a test set."""

from collections.abc import Iterator
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from ...base.arrays import Floats, Integers, Table
from ...base.errors import InputError
from ...base.limits import MAX_REPEATS, number_between, whole_number
from ..columns import read_column
from ..sample import Sample, per_row, require_same_order

_MAX_SEED = 2**63


def _shuffles(n: int, strata: Floats | None, seed: int) -> Iterator[Integers]:
    """Row orders that are random but keep each stratum together."""
    random = np.random.default_rng(whole_number("seed", seed, 0, _MAX_SEED))
    # Strata go in order of first appearance, so that their names play no part.
    rank = 0 if strata is None else pd.factorize(strata, use_na_sentinel=False)[0]
    while True:
        yield (random.random(n) + rank).argsort()


def assign_folds(sample: Sample, folds: Any, repeats: int, seed: int) -> Integers:
    """Each row's fold, from 0: repeats × rows. `folds` is a count, "loo", or a label for each row."""
    repeats = whole_number("repeats", repeats, 1, MAX_REPEATS)
    if isinstance(folds, str) and folds != "loo":
        raise InputError(f"folds={folds!r} is not known. Give a number, 'loo', or a label for each row.")
    if sample.n < 2:
        raise InputError("Cross-validation needs at least 2 complete rows. Give more data.")
    if pd.api.types.is_list_like(folds):
        if repeats > 1:
            raise InputError(f"repeats={repeats} would repeat the same given folds. Leave repeats out.")
        return _given_folds(sample, folds)[None]
    count = sample.n if isinstance(folds, str) else whole_number("folds", folds, 2, sample.n)
    if count == sample.n:
        return np.arange(count)[None]
    labels, dealt = np.empty((repeats, sample.n), dtype=np.int32), np.arange(sample.n) % count
    for own, order in zip(labels, _shuffles(sample.n, sample.y if sample.classes else None, seed), strict=False):
        own[order] = dealt
    return labels


def _given_folds(sample: Sample, folds: Any) -> Integers:
    if sample.index is not None:
        require_same_order(pd.DataFrame(index=sample.index), {"folds": folds})
    values = read_column("folds", folds).values
    if len(values) != sample.rows_given:
        raise InputError(f"folds has {len(values):,} labels for {sample.rows_given:,} rows. Give one for each row.")
    if np.isnan(values[sample.rows]).any():
        raise InputError("folds has a missing label. Give every row a fold.")
    distinct, labels = np.unique(values[sample.rows], return_inverse=True)
    if len(distinct) < 2:
        raise InputError("folds puts every row in one fold, which leaves nothing to train on. Use at least two.")
    return labels


def train_test_split(
    data: Table, test_size: float = 0.25, seed: int = 0, stratify: Any = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the rows at random into a training and a test table. `stratify` is a column to balance, or its name.

    >>> train, test = nl.train_test_split(nl.datasets.auto(), test_size=0.25, stratify="origin")
    >>> len(train), len(test)
    (294, 98)
    """
    try:
        frame = pd.DataFrame(data)
    except (ValueError, TypeError) as error:
        remedy = "Read a file with nl.read_table first." if isinstance(data, str | PathLike) else f"{error}."
        raise InputError(f"The data, a {type(data).__name__}, are not a table. {remedy}") from None
    tested = round(len(frame) * number_between("test_size", test_size, 0, 1, ends=False))
    if not 0 < tested < len(frame):
        raise InputError(f"test_size={test_size:g} of {len(frame):,} rows leaves one part empty. Change it.")
    strata = None
    if stratify is not None:
        require_same_order(frame, {"stratify": (stratify := per_row("stratify", stratify, frame))})
        if len(strata := read_column("stratify", stratify).values) != len(frame):
            raise InputError(f"stratify has {len(strata):,} values for {len(frame):,} rows. Give one for each row.")
    is_test = np.zeros(len(frame), dtype=bool)
    evenly_spaced = ((np.arange(tested) + 0.5) * len(frame) / tested).astype(int)
    is_test[next(_shuffles(len(frame), strata, seed))[evenly_spaced]] = True
    return frame[~is_test].copy(), frame[is_test].copy()
