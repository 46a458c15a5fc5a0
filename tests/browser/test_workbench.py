from playwright.sync_api import expect

import nlwidgets as nl


def upload(page, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload (0)").click()
    chooser.value.set_files(file)


def test_upload_choose_and_explore(run, lab, tmp_path):
    cars = nl.datasets.auto()[["weight", "year", "mpg"]].rename(columns={"mpg": "<b>$mpg$</b>"})
    (file := tmp_path / "cars.csv").write_text("Our cars\n\n" + cars.to_csv(index=False, sep=";", decimal=","))
    notebook = run("bench = nl.Workbench()\nbench")
    page = notebook.page
    expect(page.get_by_text("9 MB at most")).to_be_visible()
    upload(page, file)
    notebook.until("bench.data.shape[1] == 3")
    page.get_by_label("Method").select_option("Polynomial")
    notebook.until("'PolynomialExplorer' in bench.code")
    notebook.slider("Degree").press("ArrowRight")
    notebook.until("bench.explorer.model == nl.Polynomial('weight', 3)")
    expect(page.locator(".nl-equation")).to_contain_text("<b>$mpg$</b>")
    expect(page.locator("pre code")).to_contain_text("degree=3")
    assert notebook.table()[:3] == [
        ["", *cars],
        ["type", "whole number", "whole number", "number"],
        ["row 1", "3504", "70", "18"],
    ]
    assert (lab.folder / "cars.csv").read_bytes() == file.read_bytes()

    page.get_by_label("Data", exact=True).select_option("wage")
    notebook.until("len(bench.data) == 3000")
    upload(page, file)
    notebook.until("len(bench.data) == 392")

    file.write_text("x;y\n" + "".join(f"{i}.500;{i % 4}\n" for i in range(1, 21)))
    upload(page, file)
    page.get_by_role("button", name="Decimal mark: comma").click()
    notebook.until("bench.explorer and bench.data['x'].max() == 20500")
