"""The offline stages on a user's own output, from the plan to the report."""

import json
import re
from dataclasses import asdict
from html import escape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from size_bin_files import MARKUP, size_bins, write_source
from superspecies.analysis.captions import read_caption
from superspecies.analysis.figures.mechanism import mechanism_figure
from superspecies.analysis.figures.site_profiles import site_figure, snapshot
from superspecies.analysis.offline_plan import plan_offline
from superspecies.archive.reader import Archive
from superspecies.archive.split import open_split
from superspecies.cli import main
from superspecies.codecs.storage import load_codec
from superspecies.model.mechanism import load_mechanism
from superspecies.study.plan import Plan
from superspecies.yaml_files import read_yaml

DEFAULTS = read_yaml(Path(__file__).parents[2] / "config/config.yaml")
FIGURES = ["figure-2-rank-sweep", "figure-3-site-profiles", "budget-curve"]
FIGURES += ["composition-nmf-phase", "composition-memory"]


def stage(name, **options):
    words = [f"stage.{name}"]
    for option, value in options.items():
        is_files = isinstance(value, list) and isinstance(value[0], Path)
        text = value if isinstance(value, str | Path) else json.dumps(value, default=str)
        words += [f"--{option}", *map(str, value if is_files else [text])]
    main(words)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own output")
    offline = {
        "codecs": ["nmf-pinv", "nmf-phase", "nmf-phase-5", "bin-totals", "identity"],
        "ranks": [1, 3, 6],
        "budget_curve": ["memory-1", "memory-2"],
    }
    config = DEFAULTS | {"source": write_source(folder), "offline": offline}
    plan, split = plan_offline(Plan(config)), folder / "source.json"
    stage("split", source=config["source"], output=split)
    for codec in plan.fitted:
        settings = {"starts": 1} if codec.startswith("nmf") else {}
        stage("fit", split=split, codec=codec, settings=settings, output=folder / f"{codec}.nc")
        stage("offline", split=split, codec=folder / f"{codec}.nc", output=folder / f"{codec}.csv")
    scores = [folder / f"{codec}.csv" for codec in plan.scored]
    stage("offline_tables", split=split, scores=scores, codecs=asdict(plan), folder=folder / "t")
    tables, figures = sorted(folder.glob("t/*.csv")), [folder / f"f/{f}.png" for f in FIGURES]
    codecs = {"profiles": folder / "nmf-phase.nc", "memory": folder / "memory.nc"}
    drawing = {"tables": tables, "sites": plan.sites, "dpi": 30, "outputs": figures}
    stage("offline_figures", split=split, **codecs, **drawing)
    content = {"sections": {"rank": figures, "selection": tables}, "skipped": plan.skipped}
    stage("report", split=split, **content, config=config, output=folder / "report.html")
    return folder, plan


def test_the_default_study_reuses_plain_nmf_pinv_and_skips_nothing():
    plan = plan_offline(Plan(DEFAULTS | {"published_matrices": "folder"}))
    assert [plan.rank_sweep[rank] for rank in (1, 3, 6)] == [plan.single, "nmf-pinv", "nmf-pinv-24"]
    assert plan.compared[-1] == plan.profiles[-1] == "published"
    assert not plan.skipped


def test_what_the_data_cannot_support_is_skipped_and_the_report_says_why(study):
    folder, plan = study
    reasons = {
        "Figure 1": "built-in model",
        "Figure 2 at 6 superspecies per class": "more than 5 tracers",
        "Figure 3 at Mace Head": "outside the grid",
        "The codec bin-totals": "no gas phase",
        "The codec memory-1": "each of the 2 parts",
        "The codec nmf-phase-5": "cannot advect 5",
    }
    assert plan.skipped.keys() == reasons.keys()
    page = (folder / "report.html").read_text(encoding="utf-8")
    for what, why in reasons.items():
        assert re.search(f"<li><b>{what}</b>.*{why}", page)
    assert plan.rank_sweep == {1: "nmf-pinv-2", 3: "nmf-pinv"}


def test_the_real_samples_lack_coordinates_or_temperature(sample_data):
    def skipped(preset, sample):
        files = {"files": [sample_data(sample)]}
        source = {"tracers": preset, "train": files, "test": files}
        return plan_offline(Plan(DEFAULTS | {"source": source})).skipped

    wrfchem, geoschem = skipped("wrfchem", "wrfchem-vbs"), skipped("geoschem", "geoschem-soa-uk")
    assert "no coordinates" in wrfchem["Figure 3 at Cabauw"]
    assert "temperature" in geoschem["The codec bin-totals"]
    assert "each of the 5 parts" in geoschem["The codec memory-4"]


def test_tables_hold_each_codecs_own_scores_and_the_papers(study):
    folder, _ = study
    own = pd.read_csv(folder / "nmf-phase.csv", index_col="quantity")
    for stem, column, paper in (("2-rmse", "rmse", 6.9e-13), ("3-bias", "bias", -1.3e-15)):
        table = pd.read_csv(folder / f"t/table-{stem}.csv", index_col=["codec", "study"])
        assert table.loc[("nmf-phase", "ours"), list(own.index)].tolist() == pytest.approx(
            own[column].tolist(), rel=1e-9, abs=0
        )
        assert table.TOA["nmf-phase", "paper"] == pytest.approx(paper, abs=0)
        assert table.note.dropna().to_dict() == {("memory", "ours"): "without its memory"}
    single = pd.read_csv(folder / "t/table-1-one-superspecies.csv")
    assert single.rmse.tolist() == pytest.approx(pd.read_csv(folder / "nmf-pinv-2.csv").rmse)
    assert pd.read_csv(folder / "t/negative-values.csv")["values"].tolist() == [240 * 5, 240 * 3]
    assert "without their memory" in read_caption(folder / "t/drift.csv")[1]


def test_the_report_holds_every_item_and_shows_class_names_as_text(study):
    page = (study[0] / "report.html").read_text(encoding="utf-8")
    assert page.count('src="data:image/png') == len(FIGURES)
    assert page.count("<table>") == 7
    assert escape(MARKUP) in page and MARKUP not in page
    assert "Real data (size bins)" in page


def test_figure_3_shows_the_sites_own_cell_on_the_second_test_day(study):
    folder, plan = study
    archive = open_split(folder / "source.json", "test")
    figure, _, caption = site_figure(load_codec(folder / "nmf-phase.nc"), archive, plan.sites)
    cabauw = size_bins(3).sel(time=12, lat=52, lon=5)
    stored, restored = ([bar.get_height() for bar in axes.patches] for axes in figure.axes)
    assert stored == pytest.approx([float(cabauw[f"salt{i}"]) for i in (1, 2, 3)])
    assert sum(restored) == pytest.approx(sum(stored)) and restored != pytest.approx(stored)
    assert "2018-02-03 12:00" in caption


def test_figure_3_copes_with_a_short_period_and_a_masked_site(study, tmp_path):
    folder, plan = study
    codec, dataset = load_codec(folder / "nmf-phase.nc"), size_bins(2)
    dataset["dust1"].loc[{"lat": 52, "lon": 5}] = np.nan
    dataset.to_netcdf(tmp_path / "masked.nc")
    archive = Archive([tmp_path / "masked.nc"], codec.tracers_)
    assert snapshot(archive).time == "2018-02-02T12:00:00"
    assert "Cabauw has no data" in site_figure(codec, archive, plan.sites).caption


def test_figure_1_draws_every_tracer_and_reaction():
    (axes,) = mechanism_figure(load_mechanism()).figure.axes
    assert len(axes.patches) == 58
    arrows = [text for text in axes.texts if getattr(text, "arrow_patch", None)]
    assert len(arrows) == 29 + (8 + 7 + 5)  # partitioning, and ageing of POA, siSOA and aSOA
