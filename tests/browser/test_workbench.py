from playwright.sync_api import expect

import nlwidgets as nl


def test_upload_choose_and_explore(run, lab, tmp_path):
    cars = nl.datasets.auto()[["weight", "year", "mpg"]].rename(columns={"mpg": "<b>$mpg$</b>"})
    (file := tmp_path / "cars.csv").write_text("Our cars\n\n" + cars.to_csv(index=False, sep=";", decimal=","))
    notebook = run("bench = nl.Workbench()\nbench")
    page = notebook.page
    expect(page.get_by_text("9 MB at most")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload (0)").click()
    chooser.value.set_files(file)
    notebook.until("bench.data.shape[1] == 3")
    page.get_by_label("Method").select_option("Polynomial")
    notebook.until("'PolynomialExplorer' in bench.code")
    notebook.slider("Degree").press("ArrowRight")
    notebook.until("bench.explorer.model == nl.Polynomial('weight', 3)")
    expect(page.locator(".nl-equation")).to_contain_text("<b>$mpg$</b>")
    assert (lab.folder / "cars.csv").read_bytes() == file.read_bytes()
