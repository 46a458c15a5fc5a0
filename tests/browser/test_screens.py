"""Every explorer in the gallery fits both screens, and its axes say what Python holds."""

import pytest

from tests.support.gallery import EXAMPLES, naming_the_widget
from tests.support.lab import SCREENS


@pytest.mark.parametrize("screen", SCREENS)
def test_each_explorer_is_wholly_on_screen(run, screen):
    notebook = run("import ipywidgets\nshown = ipywidgets.VBox()\nshown", **SCREENS[screen])
    faults = {}
    for name in EXAMPLES:
        code = f"{naming_the_widget(EXAMPLES[name])}.large = {screen == 'projector'}\nshown.children = [widget]"
        notebook.eval(f"[old.close() for old in shown.children], exec({code!r})")
        notebook.page.locator(".plotarea_events").first.wait_for(state="attached")
        faults[name] = notebook.one_screen_faults()
        notebook.check_ticks("widget")
    assert {name: own for name, own in faults.items() if own} == {}
