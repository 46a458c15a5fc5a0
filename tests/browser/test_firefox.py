"""A short run in Firefox: a drag, an answer, an exported page."""

import secrets
import shutil

import nbformat
import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

from nlwidgets.course.handouts.export import export_lessons
from tests.support.lab import PATIENCE_MS

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
GECKODRIVER = shutil.which("geckodriver")
CELLS = [
    nbformat.v4.new_markdown_cell("# In Firefox\n\nA hinge is $\\frac{1}{2}(x - \\xi)_+^3$."),
    nbformat.v4.new_code_cell(
        "import nlwidgets as nl\nnl.SplineExplorer(nl.datasets.wage(), x='age', y='wage', knots=[25, 40, 60])"
    ),
    nbformat.v4.new_code_cell("nl.NumberQuestion('firefox', 'What is $6 \\\\times 7$?', answer=42)"),
]


@pytest.fixture(scope="module")
def firefox():
    if not (FIREFOX and GECKODRIVER):
        pytest.skip("needs `firefox` and `geckodriver` on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    for argument in ("-headless", "--width=1400", "--height=1500"):
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(GECKODRIVER)) as driver:
        yield driver


def write_lesson(path):
    notebook = nbformat.v4.new_notebook(cells=CELLS)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, path)


def until(driver, condition):
    wait = WebDriverWait(driver, PATIENCE_MS / 1000, 0.1, [StaleElementReferenceException])
    return wait.until(lambda _: condition())


def find(driver, selector):
    return until(driver, lambda: driver.find_element("css selector", selector))


def test_a_drag_and_an_answer(lab, firefox):
    write_lesson(lab.folder / "firefox.ipynb")
    firefox.get(f"{lab.address}/lab/workspaces/{secrets.token_hex(4)}/tree/firefox.ipynb?token={lab.token}")
    is_ready = """const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
        return kernel?.status === 'idle' && !document.querySelector('#jupyterlab-splash')"""
    until(firefox, lambda: firefox.execute_script(is_ready))
    firefox.execute_script("jupyterapp.shell.collapseLeft(); jupyterapp.commands.execute('notebook:run-all-cells')")

    find(firefox, ".nl-question input[type=text]").send_keys("40 + 2", Keys.ENTER)
    until(firefox, lambda: "Right" in find(firefox, ".nl-feedback").text)

    def handles():
        """The knots' handles, once they stand at 25, 40 and 60."""
        found = firefox.find_elements("css selector", ".nl-explorer .object_grp")
        places = [handle.rect["x"] for handle in found]
        is_placed = len(places) == 3 and abs((places[1] - places[0]) * 20 - (places[2] - places[1]) * 15) < 20
        return is_placed and places[1] > places[0] and (found[0], (places[1] - places[0]) / 15)

    first, pixels_a_year = until(firefox, handles)
    drag = ActionChains(firefox, duration=20).click_and_hold(first)
    for _ in range(5):
        drag.move_by_offset(round(5 * pixels_a_year), 0)
    drag.release().perform()
    until(firefox, lambda: "knots=[40, 50, 60]" in find(firefox, ".nl-explorer").get_attribute("textContent"))
    firefox.execute_script("return jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def test_an_exported_page(firefox, tmp_path):
    write_lesson(tmp_path / "lesson.ipynb")
    list(export_lessons(tmp_path, tmp_path / "pages", solutions=False))
    firefox.get((tmp_path / "pages" / "lesson.html").as_uri())
    assert find(firefox, "img").get_property("naturalWidth") > 500
    above, below = (part.rect for part in find(firefox, "mfrac").find_elements("xpath", "./*"))
    assert above["y"] + above["height"] <= below["y"]
    assert "What is" in find(firefox, "body").text
