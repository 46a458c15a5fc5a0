"""Standard errors that rest on each row's own residual, and not on the family's variance."""

from collections.abc import Iterable

import numpy as np

from ...base.arrays import Floats
from ..bands import FULL_LEVERAGE


def robust_root(
    root: Floats, blocks: Iterable[Floats], scores: Floats, information: Floats, leverage: Floats, dispersion: float
) -> Floats:
    """A root of the HC3 covariance. `root` is that of the model's own, unscaled, and `blocks` are the design's rows.

    What a penalty adds to the model's covariance, for the bias that smoothing brings, is kept, as mgcv keeps it.
    """
    if np.isnan(dispersion):
        return root * np.nan
    assumed = dispersion * information
    seen = np.where(leverage > FULL_LEVERAGE, assumed, np.square(scores / (1 - np.minimum(leverage, FULL_LEVERAGE))))
    meat, start = dispersion * np.eye(root.shape[1]), 0
    for block in blocks:
        whitened = block @ root
        meat += (whitened.T * (seen - assumed)[start : start + len(block)]) @ whitened
        start += len(block)
    values, vectors = np.linalg.eigh(meat)
    return root @ vectors * np.sqrt(np.maximum(values, 0))
