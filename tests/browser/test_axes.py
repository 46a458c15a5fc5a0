"""What the page's axes say."""

import pytest

POWERS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-")


@pytest.mark.parametrize("unit", [1, 1e4])
def test_ticks_times_the_power_in_the_title_are_the_values_drawn(run, unit):
    notebook = run(
        f"wage = nl.datasets.wage()\nwage['age'] *= {unit}\ne = nl.ContinuityExplorer(wage, x='age', y='wage')\ne"
    )
    for _ in range(4):
        notebook.slider("Continuity").press("ArrowRight")
        notebook.settle()
        notebook.check_ticks("e")
        for figure in (1, 2, 3):
            title = notebook.page.locator(".nl-chart:visible").nth(figure).locator("b").inner_text()
            factor = title.partition("× ")[2].rstrip(")").translate(POWERS) or "1"
            factor = float(f"1e{factor[2:] or 1}" if factor.startswith("10") else factor)
            low, width = notebook.eval(f"e.panels[{figure - 1}].y.low, e.panels[{figure - 1}].y.width")
            for label, place in notebook.ticks("y", figure).items():
                assert float(label.translate(POWERS)) * factor == pytest.approx(low + place * width, abs=width / 50)
