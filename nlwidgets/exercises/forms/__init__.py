"""The inputs of each kind of question. A form is built from plain settings, and holds no key."""

from typing import Any

from .cells import CellsForm
from .choice import ChoiceForm, SeveralForm
from .form import Entries as Entries
from .form import Form
from .typed import EquationForm, NumberForm, WrittenForm

_FORMS: dict[str, type[Form]] = {
    "cells": CellsForm,
    "choice": ChoiceForm,
    "code": Form,
    "equation": EquationForm,
    "number": NumberForm,
    "several": SeveralForm,
    "written": WrittenForm,
}


def build_form(name: str, settings: dict[str, Any], seed: int) -> Form:
    if name == "drawing":  # Only this one needs bqplot and scipy, which are slow to load.
        from .drawing import DrawingForm

        return DrawingForm(**settings)
    form = _FORMS[name]
    return form(**settings, seed=seed) if issubclass(form, ChoiceForm) else form(**settings)
