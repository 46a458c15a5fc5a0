"""What every model is: a frozen description that can be fitted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import MISSING, dataclass, fields
from typing import Any, ClassVar, Generic, Protocol, Self, TypeAlias, TypeVar

import numpy as np

from ..base.arrays import Flags, Floats, Integers, Points, Table
from ..base.errors import InputError
from ..base.notes import counted, warn
from .columns import ClockTime, date_text
from .outcome import blank
from .sample import Sample, read_sample


class Fitted(Protocol):
    """What fitting and cross-validation ask of a fit. `Fit` supplies it, and the rest."""

    @property
    def notes(self) -> tuple[str, ...]: ...

    @property
    def n_parameters(self) -> float: ...

    def outcome(self, points: Points) -> Floats: ...


FitType = TypeVar("FitType", bound=Fitted, covariant=True)
Trained: TypeAlias = tuple[Floats, list[float], list[str]]
"""Of several models fitted to all rows: their outcomes there, their numbers of parameters, and their notes."""


@dataclass(frozen=True, repr=False)
class Model(ABC, Generic[FitType]):
    """A description of a fit to make. It holds no data, hashes, and prints as the code that rebuilds it."""

    takes: ClassVar[tuple[str, ...]] = ()
    """Which of "family", "weights", "offset" and "errors" the model can use. It refuses the others."""

    @property
    @abstractmethod
    def predictors(self) -> tuple[str, ...]:
        """The names of the columns that the model uses."""

    @property
    def factors(self) -> tuple[str, ...]:
        """The predictors that the model treats as groups, even if they hold numbers."""
        return ()

    @abstractmethod
    def _fit(self, sample: Sample) -> FitType: ...

    def fit_sample(self, sample: Sample) -> FitType:
        """Fit rows that are already read, without warning of the notes."""
        for name, value in sample.options.items():
            if name not in self.takes:
                given = f"{name}={value!r}" if isinstance(value, str) else name
                raise InputError(
                    f"{type(self).__name__} cannot use {given}. Leave it out, or use terms such as SmoothingSpline."
                )
        return self._fit(sample)

    def fit(
        self,
        data: Table,
        y: Any,
        family: str | None = None,
        weights: Any = None,
        offset: str | None = None,
        errors: str = "model",
    ) -> FitType:
        """Fit the model to `data`. `y` and `weights` are each a column's name or the values.

        A boolean, text or categorical response means classification; `family="binomial"` says so of 0 and 1.
        "poisson", "quasipoisson", "negative_binomial" and "gamma" fit the log of the mean. `offset` names a column
        to add on that scale. `errors="robust"` gives standard errors that do not rely on the family's variance.

        >>> nl.Linear("x").fit({"x": [0, 1, 2], "y": [1, 3, 5]}, "y").predict({"x": [10]})
        array([21.])
        """
        fit = self.fit_sample(read_sample(data, self.predictors, y, family, weights, offset, errors))
        warn(*fit.notes)
        return fit

    @property
    def label(self) -> str:
        """A short name for tables and legends."""
        return self.as_code("")

    def as_code(self, prefix: str) -> str:
        """The call that builds this model, with `prefix` before each of the package's names."""
        first, *rest = fields(self)
        arguments = [_literal(getattr(self, first.name))] + [
            f"{field.name}={_literal(getattr(self, field.name))}"
            for field in rest
            if field.default is MISSING or field.metadata.get("shown") or getattr(self, field.name) != field.default
        ]
        built_in = type(self).__module__.startswith("nlwidgets.")
        return f"{prefix if built_in else ''}{type(self).__name__}({', '.join(arguments)})"

    def __repr__(self) -> str:
        return self.as_code("nl.")

    def __add__(self, other: Any) -> Any:
        raise InputError(
            f"{self!r} cannot be combined with + or *: it stands alone. Combine terms such as Linear and Spline."
        )

    def __mul__(self, other: Any) -> Any:
        return self + other

    def _require_distinct(self, x: Floats, parameters: int) -> None:
        """Refuse a curve with more parameters than its predictor has distinct values."""
        if len(set(x[: 4 * parameters].tolist())) < parameters and (found := len(np.unique(x))) < parameters:
            raise InputError(
                f"{self.label} has {parameters} parameters, but {self.predictors[0]!r} has only "
                f"{counted(found, 'distinct value')}. Lower the degree or df, or use fewer knots."
            )

    def _set(self, **checked: Any) -> None:
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    # Cross-validation asks for the outcomes of many models at once, so that relatives can share their work.

    def sharing_key(self) -> Hashable:
        """A key shared by the models that `outcomes` can serve together."""
        return id(self)

    @classmethod
    def outcomes(cls, models: Sequence[Self], train: Sample, points: Points) -> Floats:
        """Fit each model and give its `Fit.outcome` at the points: models × points × outcome."""
        return np.stack([model.fit_sample(train).outcome(points) for model in models])

    @classmethod
    def training_outcomes(cls, models: Sequence[Self], sample: Sample) -> Trained:
        fits = [model.fit_sample(sample) for model in models]
        pairs = zip(models, fits, strict=True)
        notes = [f"{model.label}: {note}" for model, fit in pairs for note in fit.notes if note not in sample.notes]
        return (
            np.stack([fit.outcome(sample.points) for fit in fits]),
            [fit.n_parameters for fit in fits],
            notes,
        )

    @classmethod
    def held_out_outcomes(
        cls, models: Sequence[Self], sample: Sample, folds: Integers, tick: Callable[[int], None]
    ) -> Floats:
        """Each row's outcome from a fit without its fold: models × repeats × rows × outcome.

        `folds` numbers each row's fold, for each repeat. `tick` hears how many folds were just done.
        """
        result = blank((len(models), *folds.shape), len(sample.classes))
        for repeat, labels in enumerate(folds):
            for fold in range(labels.max() + 1):
                held = labels == fold
                result[:, repeat, np.flatnonzero(held)] = cls.fold_outcomes(models, sample, held)
                tick(1)
        return result

    @classmethod
    def fold_outcomes(cls, models: Sequence[Self], sample: Sample, held: Flags) -> Floats:
        """The outcomes at the `held` rows, from fits to the others."""
        train = sample.take(np.flatnonzero(~held))
        try:
            return cls.outcomes(models, train, {name: values[held] for name, values in sample.points.items()})
        except InputError as error:
            raise InputError(f"A fold trains on {train.n:,} rows, and that fails. {error}") from None


class UserDefined:
    """Makes a user's subclass of a model, with its settings as annotated attributes, a frozen description too."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, repr=False)(cls)
        # A user's own @dataclass line would refuse to replace these, and the inherited ones do the same.
        del cls.__setattr__, cls.__delattr__

    def __post_init__(self) -> None:
        super().__post_init__()  # type: ignore[misc]
        vars(self).update({name: tuple(value) for name, value in vars(self).items() if isinstance(value, list)})


def _literal(value: Any) -> str:
    if isinstance(value, ClockTime):
        return repr(date_text(value))
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, float):
        return "float('inf')" if value == np.inf else repr(float(value)).removesuffix(".0")
    return repr(value)
