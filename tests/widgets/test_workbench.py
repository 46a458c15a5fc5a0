import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nlwidgets as nl
from nlwidgets.explorers.methods import METHODS
from tests.support.gallery import naming_the_widget
from tests.support.widgets import open_widgets, settings

pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")


def upload(bench, name, text):
    content = memoryview(text.encode())
    file = {"name": name, "type": "text/csv", "size": len(content), "content": content}
    bench.chooser.upload.value = (file | {"last_modified": datetime.datetime.now(datetime.UTC)},)


def assert_rebuilds(bench, **names):
    exec(naming_the_widget(bench.code), names := {"nl": nl, **names})
    twin, explorer = names["widget"], bench.explorer
    assert (twin.values, twin.large, twin.readout.value) == (explorer.values, explorer.large, explorer.readout.value)
    assert bench.code.replace("'", "&#x27;").replace('"', "&quot;") in bench.children[-1].children[-1].value
    twin.close()


@pytest.mark.parametrize("method", METHODS)
def test_the_code_rebuilds_the_explorer_before_and_after_its_controls_move(method):
    bench = nl.Workbench("prostate", ["lpsa", "age"], "svi" if method == "Decision boundary" else "lcavol", method)
    assert bench.error == bench.explorer.error == ""
    assert_rebuilds(bench)
    for control in bench.explorer.controls.values():
        start = control.value
        control.value = next((value for value in settings(control, 4)[::-1][1:] if value != start), start)
        if bench.explorer.error:
            control.value = start
    bench.explorer.large = True
    assert_rebuilds(bench)


def test_the_code_keeps_a_commit_and_knots_on_a_zoned_clock(auto):
    bench = nl.Workbench(auto, "weight", "mpg", "Cross-validation")
    bench.explorer.commit()
    bench.explorer.controls["selected"].value = 3
    assert_rebuilds(bench, data=auto)
    hours = pd.DataFrame({"at": pd.date_range("2024-03-01", periods=90, freq="h", tz="America/New_York")})
    bench = nl.Workbench(hours := hours.assign(load=np.sin(np.arange(90) / 9)), method="Steps")
    bench.explorer.controls["knots"].value = ["2024-03-02 06:00"]
    assert_rebuilds(bench, data=hours)


@pytest.mark.parametrize("method", METHODS)
def test_the_family_the_weights_and_the_offset_reach_the_fit_or_are_refused_by_name(method):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.uniform(0.5, 2, (80, 4)), columns=["a", "b", "w", "t"]).assign(n=random.poisson(5, 80))
    bench = nl.Workbench(data, ["a", "b"], "n", method, "poisson", "w", "t")
    if refusal := bench.error or bench.explorer.error:
        assert method in ("Local regression", "Nearest neighbours", "Backfitting", "Decision boundary", "3-D surface")
        assert "family='poisson'" in refusal or "Choose a yes/no response" in refusal
        return
    wanted = {"family": "poisson", "weights": "w", "offset": "t"}
    used = {name: value for name, value in wanted.items() if not bench.controls[name].disabled}
    assert bench.explorer.fit.sample.options == used
    assert_rebuilds(bench, data=data)


@pytest.mark.parametrize(
    ("text", "answer", "largest"),
    [
        ("x;y\n" + "".join(f"{i}.500;{i % 4}\n" for i in range(1, 21)), "Decimal mark: comma, as in 1,5", 20_500),
        ("x;y\n" + "".join(f"{i}.500;{i % 4}\n" for i in range(1, 21)), "Decimal mark: point, as in 1.5", 20.5),
        ("x,y\n" + "".join(f"{i}/2/2024,{i}\n" for i in range(1, 13)), "Dates: month/day", pd.Timestamp(2024, 12, 2)),
    ],
)
def test_a_button_settles_an_ambiguity(text, answer, largest):
    bench = nl.Workbench()
    upload(bench, "a.csv", text)
    assert bench.error.endswith("Which is it?")
    assert (bench.explorer, bench.code, bench.controls["x"].value) == (None, "", None)
    next(button for button in bench.chooser.answers.children if button.description == answer).click()
    assert (bench.data["x"].max(), bench.error, bench.chooser.answers.children) == (largest, "", ())
    assert_rebuilds(bench)


def test_an_upload_is_kept_beside_a_file_of_the_same_name_and_can_be_repeated():
    Path("it's.csv").write_text("mine")
    bench, text = nl.Workbench(), "x,y\n" + "".join(f"{i},{i % 4}\n" for i in range(20))
    for _ in range(2):
        bench.chooser.source.value = "wage"
        upload(bench, "../it's.csv", text)
        assert bench.code.startswith("""data = nl.read_table("it's-2.csv")""")
        assert bench.chooser.upload.value == ()
    assert (len(bench.data), Path("it's.csv").read_text()) == (20, "mine")


def test_columns_stay_chosen_through_a_new_option_and_a_failed_read():
    Path("a.csv").write_text("a,b,c,d\n" + "".join(f"{i},{i * i},{i % 5 or -99},{i % 3}\n" for i in range(30)))
    bench = nl.Workbench("a.csv", x="b", y="c")
    bench.chooser.options["missing"].value = "-99"
    assert (bench.explorer.model.x, bench.explorer.fit.n) == ("b", 24)
    bench.chooser.options["text"].value = "nothing"
    assert "'nothing'" in bench.error
    assert bench.controls["x"].options == (("(none)", None),)
    bench.controls["method"].value = "Polynomial"
    assert "'nothing'" in bench.error
    bench.chooser.options["text"].value = ""
    assert bench.code.endswith("missing=['-99'])\nnl.PolynomialExplorer(data, x='b', y='c')")


def test_the_first_rows_and_types_are_shown_as_text():
    data = pd.DataFrame({"<i>": ["<b>", None, "c"], 7: [1.5, 2, 3], "on": pd.date_range("2024", periods=3)})
    shown = nl.Workbench(data.assign(yes=[True, False, None]), method="Polynomial").children[2].value
    assert "<th>&lt;i&gt;</th><th>7</th><th>on</th><th>yes</th>" in shown
    assert "<td>text, 2 levels</td><td>number</td><td>date</td><td>yes/no</td>" in shown
    assert "<td>&lt;b&gt;</td><td>1.5</td><td>2024-01-01</td><td>True</td>" in shown


def test_errors_show_in_the_widget_and_closing_frees_everything(auto):
    before = open_widgets()
    bench = nl.Workbench(auto, x="wieght", y="mpg")
    assert "'weight'" in bench.error
    bench.controls["x"].value = "name"
    assert "holds text" in bench.error
    bench.controls["x"].value = "weight"
    assert bench.explorer.fit.n == 392
    bench.chooser.path.value = "nowhere.csv"
    assert "no such file" in bench.error
    bench.chooser.source.value = "bikeshare"
    assert bench.explorer.fit.n == 8645
    bench.close()
    assert open_widgets() == before
