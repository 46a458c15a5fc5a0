"""An instructor marks written answers on the page, and the next run takes the marks in."""

from pathlib import Path

from playwright.sync_api import expect

import nlwidgets as nl
from tests.course.test_gradebook import CANVAS, feedback, hand_in, keys, mark, rows  # noqa: F401


def test_marks_typed_on_the_page_reach_the_gradebook(lab, keys):  # noqa: F811
    keys.append(nl.exercises.WrittenQuestion("why", "Why?", points=3).task)
    hand_in("a.json", "Bo Berg", why="It bends.")
    hand_in("b.json", "Zoë Ames", why="</script> No idea.")
    mark(CANVAS)
    with lab.browser.new_context() as context:
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(Path("marks/written.html").resolve().as_uri())
        first, second = (page.locator(".answer", has_text=words) for words in ("bends", "No idea"))
        first.locator("input").click()
        page.keyboard.type("2,5")
        page.keyboard.press("Tab")
        page.keyboard.type("Give the units.")
        second.locator("input").fill("4")
        expect(page.locator("output")).to_contain_text("1 of 2 marked")
        page.reload()
        expect(first.locator("input")).to_have_value("2.5")
        second.locator("input").fill("0")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save marks").click()
        saved.value.save_as(Path("marks", saved.value.suggested_filename).resolve())
        mark(CANVAS)
        page.evaluate("localStorage.clear()")
        page.reload()
        expect(page.locator("output")).to_have_text("2 of 2 marked.")
    assert [row[-1] for row in rows("canvas.csv")[2:]] == ["2", "4.5"]
    assert "Give the units." in feedback("berg")
    assert "Give the units." not in feedback("ames")
