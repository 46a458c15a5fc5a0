"""Answers outlive a server that is killed, as Binder's are. Each new one has the same origin and another path."""

import sys
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.cards import attempts, card, download, press, says, type_in
from tests.support.lab import Notebook, free_port, private_jupyter, serving

LESSONS = {
    "one": ['nl.NumberQuestion("first", "Type 7.", 7)', 'nl.NumberQuestion("second", "Type 8.", 8)'],
    "two": ['nl.NumberQuestion("third", "Type 9.", 9)', "nl.Progress()"],
}


@pytest.fixture
def browser(lab):
    expect.set_options(timeout=60_000)
    with lab.browser.new_context(viewport={"width": 1100, "height": 1200}) as context:
        context.on("dialog", lambda dialog: dialog.accept())
        yield context


@pytest.fixture
def binder(tmp_path):
    port = free_port()

    @contextmanager
    def launch(user):
        """Yield a function that runs a lesson in a page. The server is killed when the block ends."""
        (folder := tmp_path / user).mkdir()
        for name, cells in LESSONS.items():
            notebook = nbformat.v4.new_notebook(
                cells=list(map(nbformat.v4.new_code_cell, ["import nlwidgets as nl", *cells]))
            )
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
            nbformat.write(notebook, folder / f"{name}.ipynb")
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser"]
        command += ["--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={user}", f"--notebook-dir={folder}"]
        command += [f"--ServerApp.base_url=/user/{user}/"]
        address = f"http://127.0.0.1:{port}/user/{user}"

        def run(page, lesson):
            page.goto(f"{address}/lab/workspaces/{lesson}/tree/{lesson}.ipynb?token={user}")
            notebook = Notebook(page)
            notebook.wait_for_kernel()
            notebook.run_all()
            return notebook

        with serving(command, f"{address}/api", env=private_jupyter(folder / ".home")) as server:
            yield run
            server.kill()

    return launch


def answer(notebook, name, text):
    type_in(card(notebook, name), text)
    says(card(notebook, name), "Right")


def close_dialogs(notebook):
    """JupyterLab complains, sooner or later, that its server has gone."""
    dialog = notebook.page.locator(".jp-Dialog")
    notebook.page.add_locator_handler(dialog, lambda: dialog.locator(".jp-mod-reject").last.click())


def test_the_tab_keeps_a_copy_and_a_new_server_offers_it_back(browser, binder):
    tab, other_tab = browser.new_page(), browser.new_page()
    with binder("monday") as run:
        one, two = run(tab, "one"), run(other_tab, "two")
        answer(one, "first", "7")
        expect(two.page.locator(".nl-progress")).to_contain_text("1 other question")
        type_in(two.page.locator(".nl-progress"), "Test Student")
        answer(two, "third", "9")
    close_dialogs(one)
    expect(card(one, "first")).to_contain_text("cannot be reached")
    card(one, "second").get_by_role("textbox").fill("8")
    name, content = download(card(one, "first"))
    assert (name, attempts(content)) == ("nlwidgets-answers-test-student.json", ["7", "9"])
    expect(card(one, "first")).to_contain_text("entered in second has not been checked")
    other_tab.close()

    with binder("tuesday") as run:
        new_tab = run(browser.new_page(), "two")
        assert attempts(download(new_tab.page.locator(".nl-progress"))[1]) == []
        expect(new_tab.page.locator(".nl-offer")).to_have_count(0)
        one = run(tab, "one")
        expect(card(one, "first").locator(".nl-offer")).to_contain_text("2 questions answered by Test Student")
        for question in ("first", "second"):
            expect(card(one, question).get_by_role("textbox")).to_have_value("")
        press(card(one, "first"), "Mine: restore")
        says(card(one, "first"), "Right")
        expect(card(one, "second").get_by_role("textbox")).to_have_value("8")
        expect(tab.locator(".nl-offer")).to_have_count(0)
        says(card(new_tab, "third"), "Right")


def test_a_copy_outlasts_the_tab_on_the_students_own_computer_until_another_disowns_it(browser, binder):
    with binder("monday") as run:
        two = run(browser.new_page(), "two")
        answer(two, "third", "9")
        two.page.get_by_role("checkbox", name="This computer is mine").check()
        two.page.close()
    with binder("tuesday") as run:
        two = run(browser.new_page(), "two")
        press(card(two, "third"), "Mine: restore")
        expect(two.page.get_by_role("checkbox", name="This computer is mine")).to_be_checked()
        two.page.close()
    with binder("another") as run:
        one = run(browser.new_page(), "one")
        answer(one, "first", "7")
        stored = one.page.evaluate("Object.values(localStorage).filter(value => value.includes('events')).join()")
        assert ("third" in stored, "first" in stored) == (True, False)
        assert attempts(download(card(one, "first"), "Download them")[1]) == ["9"]
        press(card(one, "first"), "Not mine")
        expect(one.page.locator(".nl-offer")).to_have_count(0)
        assert one.eval("len(nl.exercises.questions()['first'].store.read().events)") == 1
        assert one.page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('nlwidgets'))") == []
