import datetime
from pathlib import Path

import pytest

import nlwidgets as nl
from nlwidgets.explorers.workbench import METHODS
from tests.support.widgets import open_widgets


def upload(bench, name, text):
    content = memoryview(text.encode())
    file = {"name": name, "type": "text/csv", "size": len(content), "content": content}
    bench.chooser.upload.value = (file | {"last_modified": datetime.datetime.now(datetime.UTC)},)


@pytest.mark.parametrize("method", METHODS)
def test_the_code_rebuilds_the_explorer(method):
    bench = nl.Workbench("prostate", x="lpsa", y="svi" if method == "Decision boundary" else "lcavol")
    bench.controls["second_x"].value = "age"
    bench.controls["method"].value = method
    assert bench.error == bench.explorer.error == ""
    *setup, call = bench.code.splitlines()
    exec("\n".join(setup), names := {"nl": nl})
    assert eval(call, names).readout.value == bench.explorer.readout.value


def test_an_upload_is_kept_beside_a_file_of_the_same_name_and_an_ambiguity_is_settled():
    Path("it's.csv").write_text("mine")
    bench = nl.Workbench()
    upload(bench, "../it's.csv", "x;y\n" + "".join(f"{i}.500;{i % 4}\n" for i in range(1, 21)))
    assert "could mean" in bench.error
    assert (bench.explorer, bench.code) == (None, "")
    bench.chooser.options["decimal"].value = ","
    assert bench.code.startswith("""data = nl.read_table("it's-2.csv", decimal=',')""")
    assert (bench.data["x"].max(), Path("it's.csv").read_text()) == (20_500, "mine")


def test_errors_show_in_the_widget_and_closing_frees_everything(auto):
    before = open_widgets()
    bench = nl.Workbench(auto, x="name", y="mpg")
    assert "holds text" in bench.error
    bench.controls["x"].value = "weight"
    assert bench.explorer.fit.n == 392
    bench.chooser.path.value = "nowhere.csv"
    assert "no such file" in bench.error
    bench.chooser.source.value = "wage"
    assert bench.explorer.fit.n == 3000
    bench.close()
    assert open_widgets() == before
