import re
import subprocess

import numpy as np
import pandas as pd
import pytest

from superspecies.analysis.captions import write_caption
from superspecies.analysis.numbering import numbered_title, reading_order
from superspecies.analysis.offline_data import OfflineData
from superspecies.analysis.paper import paper_numbers, paper_value
from superspecies.analysis.provenance import git_commit
from superspecies.analysis.report import load_item, render_report, rounded
from superspecies.analysis.style import new_figure, save_figure
from superspecies.tracers.loading import load_tracers

MARKUP = '"><i>text</i>'


def table_file(folder, rows, text="Synthetic data."):
    pd.DataFrame(rows).to_csv(folder / "table.csv", index=False)
    write_caption(folder / "table.csv", text, text)
    return folder / "table.csv"


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.40969, "0.41"), (-3.9e-6, "−3.9e−6"), (855083, "855,083"), (-0.0, "0"), (2e100, "2e100")],
)
def test_rounding(value, text):
    assert rounded(value) == text


def test_items_are_numbered_and_ordered_as_in_the_paper():
    files = ["figure-4-a.png", "table-4-b.csv", "figure-5-a.png", "error.png", "online.csv"]
    assert sorted(files[2:] + files[1::-1], key=reading_order) == files
    assert numbered_title(files[0], "Maps") == "Figure 4. Maps"
    assert numbered_title(files[1], "Table 4. Shares") == "Table 4. Shares"
    assert numbered_title(files[3], "Error") == "Error"


def test_tables_are_rounded_and_their_text_is_left_alone(tmp_path):
    rows = {"class": ["NA", "007b"], "toa_rmse_percent": [1.23456, None], "data": "Synthetic data"}
    table = load_item(table_file(tmp_path, rows)).table
    assert table.to_dict("list") == {"class": ["NA", "007b"], "TOA RMSE (%)": ["1.23", ""]}
    assert "data" in load_item(table_file(tmp_path, rows, "A caption that omits it.")).table


def test_a_wide_table_states_its_constant_columns_once(tmp_path):
    varying = {f"x{i}": [1, 2, 3] for i in range(12)}
    item = load_item(table_file(tmp_path, varying | {"threads": 4}))
    assert list(item.table) == list(varying)
    assert item.caption.endswith("In every row, threads: 4.")


def test_the_page_is_self_contained_and_escapes_all_text(tmp_path):
    figure = tmp_path / "figure.png"
    save_figure(new_figure(1), figure, "", dpi=30)
    write_caption(figure, MARKUP, MARKUP)
    sections = {
        "rank": [figure],
        "timing": [],
        "online": [table_file(tmp_path, {MARKUP: [MARKUP]})],
    }
    data = OfflineData(load_tracers("lotos-euros"), MARKUP, MARKUP)
    page = render_report(
        sections, {MARKUP: MARKUP}, [MARKUP], data, {"name": MARKUP, "source": None}
    )
    assert "<i>" not in page and "&lt;i&gt;text" in page
    assert re.findall(r'src="(\w+)', page) == ["data"]
    assert re.findall(r'<h2 id="(\w+)', page) == [
        "skipped",
        "notes",
        "rank",
        "online",
        "provenance",
    ]
    assert f"numpy {np.__version__}" in page


def test_the_commit_is_that_of_the_checkout_which_tracks_the_code(tmp_path):
    def git(*words):
        command = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=", *words]
        return subprocess.check_output(command, text=True).strip()

    tracked, untracked = tmp_path / "tracked.py", tmp_path / "installed.py"
    tracked.touch()
    untracked.touch()
    git("init", "-q")
    git("add", tracked)
    git("commit", "--no-gpg-sign", "-qm", "Start")
    head = git("rev-parse", "HEAD")
    assert git_commit(tracked) == head
    assert git_commit(untracked) != head
    tracked.write_text("changed = True")
    assert git_commit(tracked) == f"{head}, with uncommitted changes"


def test_the_papers_numbers_agree_with_one_another():
    for row in paper_numbers()["table_1"].values():
        assert 100 * row["rmse"] / row["mean"] == pytest.approx(row["nrmse_percent"], abs=0.1)
    for shares in paper_numbers()["table_4"].values():
        assert sum(shares.values()) == pytest.approx(100)
    assert np.isnan(paper_value("table_1", "dust", "rmse"))
