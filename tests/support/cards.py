"""Use a question's card as its script in the browser does, and read what it shows."""

import html
import re


def shown(card, region):
    """The text in one region of the card."""
    return html.unescape(re.sub("<[^>]*>", "", card.regions[region]))


def buttons(card):
    return re.findall("<button[^>]*>(.*?)</button>", card.regions["actions"])


def choose(question, *options):
    question.act("edit", entries=[option in options for option in question.form.options])


def check(question):
    question.act("check", entries=question.entries)
