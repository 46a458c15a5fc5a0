"""The path of a new user: the `nlwidgets lab` command, lesson 0, a knot."""

import json
import sys
from pathlib import Path

from tests.support.lab import Notebook, free_port, private_jupyter, serving


def test_the_lab_command_opens_lesson_0_and_a_knot_can_be_dragged(lab, tmp_path):
    port, environment = free_port(), private_jupyter(tmp_path / "home")
    command = [Path(sys.executable).with_name("nlwidgets"), "lab", tmp_path / "my course", f"--port={port}"]
    command += ["--no-browser", "--allow-root", "--expose-app-in-browser"]
    with serving(command, f"http://127.0.0.1:{port}/api", env=environment):
        server = json.loads(next((tmp_path / "home" / "runtime").glob("jpserver-*.json")).read_text())
        assert server["hostname"] in ("localhost", "127.0.0.1")
        assert len(server["token"]) > 30
        notebook = Notebook(lab.browser.new_page(viewport={"width": 1400, "height": 1000}))
        page = notebook.page
        page.goto(f"http://127.0.0.1:{port}/?token={server['token']}")
        notebook.wait_for_kernel()
        assert page.evaluate("panel.context.path") == "00-start-here.ipynb"
        notebook.errors.clear()
        notebook.run_all()

        explorer = page.locator(".nl-explorer").first
        explorer.scroll_into_view_if_needed()
        notebook.settle()
        before = explorer.locator(".nl-equation").inner_text()
        knots = [handle.bounding_box() for handle in explorer.locator(".object_grp").all()]
        start, beyond = ((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in knots[:2])
        notebook.drag(start, (beyond[0] + 50, beyond[1]))
        assert explorer.locator(".object_grp").count() == len(knots)
        assert explorer.locator(".nl-equation").inner_text() != before
        assert notebook.errors == []
        notebook.close()
