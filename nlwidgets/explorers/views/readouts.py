"""Pieces of readout that several explorers share."""

from ...base.notation import HTML
from ...charts.markup import Markup, facts, paragraph
from ...compute.fit import Fit


def equation(fit: Fit) -> Markup:
    """The fitted equation, if the fit has one of readable length."""
    return paragraph(Markup(written), "equation") if (written := fit.short_equation(HTML)) else Markup()


def fit_facts(fit: Fit) -> Markup:
    """The size of a fit and how well it follows its training rows."""
    return facts(fit.figures())
