"""The inputs of each kind of question. A form is built from plain settings, and holds no key."""

from typing import Any

from .cells import CellsForm
from .choice import ChoiceForm
from .drawing import DrawingForm
from .form import Form
from .typed import EquationForm, NumberForm

_FORMS: dict[str, type[Form]] = {
    "cells": CellsForm,
    "choice": ChoiceForm,
    "code": Form,
    "drawing": DrawingForm,
    "equation": EquationForm,
    "number": NumberForm,
}


def build_form(name: str, settings: dict[str, Any]) -> Form:
    return _FORMS[name](**settings)
