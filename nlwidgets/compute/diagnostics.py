"""Whether the residuals' spread is constant, as a prediction interval assumes."""

from collections.abc import Mapping

import numpy as np
from scipy.special import fdtrc

from ..base.arrays import Floats

_MOST_GROUPS, _FEWEST_IN_GROUP = 5, 15
_PLAIN_RATIO, _PLAIN_LEVEL = 1.5, 0.002


def spread_notes(residuals: Floats, against: Mapping[str, Floats]) -> list[str]:
    """A note if the standardised residuals plainly vary in size along one of these quantities (Levene's test)."""
    known = np.isfinite(residuals)
    sizes = np.abs(residuals[known])
    if (groups := min(len(sizes) // _FEWEST_IN_GROUP, _MOST_GROUPS)) < 2:
        return []
    found = []
    for name, values in against.items():
        values = values[known]
        if len(cuts := np.unique(values)) > groups:
            cuts = np.quantile(values, np.arange(1, groups) / groups)
        group = np.unique(np.searchsorted(cuts, values), return_inverse=True)[1]
        counts = np.bincount(group)
        means = np.bincount(group, sizes) / counts
        within = np.square(sizes - means[group]).sum() / (len(sizes) - len(counts))
        if len(counts) < 2 or not within > 0:
            continue
        between = counts @ np.square(means - sizes.mean()) / (len(counts) - 1)
        p_value = fdtrc(len(counts) - 1, len(sizes) - len(counts), between / within)
        if p_value * len(against) < _PLAIN_LEVEL and means.max() > _PLAIN_RATIO * means.min():
            found.append((p_value, name, means.max() / max(means.min(), 1e-3 * means.max())))
    if not found:
        return []
    _, name, ratio = min(found)
    return [
        f"The spread is not constant: along {name} the residuals' size varies by a factor of {ratio:.1f}. So this "
        "prediction interval is too narrow in some places and too wide in others. Give weights, or try another "
        "family or the log of the response."
    ]
