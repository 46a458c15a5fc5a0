"""An outcome is all that a fit says of a point: its mean, or else each class's probability and the class that wins.

The winner is kept because it is not always the first of the likeliest: each method breaks ties its own way. Outcomes
share one array, along its last axis, so that cross-validation can stack and select them. Only this file knows how.
"""

from typing import TypeAlias

import numpy as np

from ..base.arrays import Flags, Floats

Outcomes: TypeAlias = Floats


def blank(shape: tuple[int, ...], classes: int) -> Outcomes:
    """Room for outcomes, to be filled in; `classes` is 0 for a regression."""
    return np.empty((*shape, classes + 1))


def of_means(means: Floats) -> Outcomes:
    return means[..., None]


def of_classes(probabilities: Floats, winners: Floats) -> Outcomes:
    return np.concatenate([probabilities, winners[..., None]], axis=-1)


def means(outcomes: Outcomes) -> Floats:
    """The mean of a regression, or the probability of the second class."""
    return outcomes[..., 0 if outcomes.shape[-1] == 1 else 1]


def probabilities(outcomes: Outcomes) -> Floats:
    """A column for each class."""
    return outcomes[..., :-1]


def winners(outcomes: Outcomes) -> Floats:
    """The winning class's position among the classes."""
    return outcomes[..., -1]


def is_unknown(outcomes: Outcomes) -> Flags:
    return np.isnan(outcomes[..., 0])
