"""Use a card and read what it shows: first from Python, as its script does, and then in a browser."""

import html
import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.lab import PATIENCE_MS


def shown(card, region):
    """The text in one region of the card."""
    return html.unescape(re.sub("<[^>]*>", "", card.regions[region]))


def buttons(card):
    return re.findall("<button[^>]*>(.*?)</button>", card.regions["actions"])


def choose(question, *options):
    question.act("edit", entries=[option in options for option in question.form.options])


def check(question):
    question.act("check", entries=question.entries)


def card(notebook, name):
    return notebook.page.locator(".nl-question").filter(has=notebook.page.get_by_text(name, exact=True))


def type_in(question, keys):
    question.get_by_role("textbox").first.click()
    question.page.keyboard.press("Control+a")
    for number, text in enumerate(keys.split("\t")):
        if number:
            question.page.keyboard.press("Tab")
        question.page.keyboard.type(text)
    question.page.keyboard.press("Enter")


def press(question, name):
    question.get_by_role("button", name=name).first.click()


def says(question, words):
    expect(question.locator(".nl-feedback").first).to_contain_text(words, timeout=PATIENCE_MS)


def download(place, button="Download answers"):
    """Press the button once, and return the file's name and its content."""
    with place.page.expect_download() as saving:
        press(place, button)
    return saving.value.suggested_filename, json.loads(Path(saving.value.path()).read_bytes())


def attempts(content):
    return [event["answer"] for event in content["events"] if event["type"] == "attempt"]
