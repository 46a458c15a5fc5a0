"""Every explorer in the gallery fits both screens, and its axes and readout say what Python holds."""

from tests.support.gallery import EXAMPLES, naming_the_widget
from tests.support.lab import SCREENS

CROWDED = {
    "a tied vote": "nl.NeighbourExplorer(nl.datasets.auto(), ['weight', 'displacement'], 'origin', k=7, "
    "query=(2300, 100), scale=True)"
}
TEXT_OF = "all => all.map(html => Object.assign(document.createElement('div'), { innerHTML: html }).textContent)"


def test_each_explorer_is_wholly_on_both_screens(run):
    examples = EXAMPLES | CROWDED
    # One page holds them all, so that there is one wait for each screen.
    code = "".join(f"{naming_the_widget(example)}\nshown.append(widget)\n" for example in examples.values())
    notebook = run(f"import ipywidgets\nshown = []\n{code}ipywidgets.VBox(shown)", **SCREENS["laptop"])
    page, faults = notebook.page, {}
    page.wait_for_function(
        "count => document.querySelectorAll('.nl-explorer:has(.plotarea_events)').length === count", arg=len(examples)
    )
    for screen, size in SCREENS.items():
        if screen == "projector":
            page.evaluate("jupyterapp.shell.collapseLeft()")
            page.set_viewport_size(size)
            notebook.eval("[setattr(widget, 'large', True) for widget in shown]")
        found = zip(examples, notebook.every_screen_fault(), strict=True)
        faults |= {(screen, name): own for name, own in found if own}
        for index in range(len(examples)):
            notebook.check_ticks(f"shown[{index}]", index)
    readouts = page.evaluate(TEXT_OF, notebook.eval("[widget.readout.value for widget in shown]"))
    assert page.locator(".nl-body > .nl-readout .widget-html-content").all_text_contents() == readouts
    assert faults == {}
