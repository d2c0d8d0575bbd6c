import numpy as np
import pytest

from online_runs import SITE, TRACERS, scored, write_run
from superspecies.analysis.figures.online_maps import map_caption, map_figure
from superspecies.analysis.figures.online_series import error_figure, site_caption, site_figure
from superspecies.analysis.figures.robustness import robustness_caption, robustness_figure
from superspecies.analysis.figures.tradeoff import TOP_EDGE, tradeoff_caption, tradeoff_figure
from superspecies.analysis.online_statistics import composition_table, statistics_table
from superspecies.analysis.online_tables import class_table, error_growth, summary_table
from superspecies.analysis.ranking import paired_scores, ranking_table

PARTICLES = 29  # each 1 µg/m³ in the control
POA, BSOA = (TRACERS.select(name, "particle")[0] for name in ("POA", "bSOA"))


@pytest.fixture(scope="module")
def control(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("control"))


@pytest.fixture(scope="module")
def pairs(control, tmp_path_factory):
    def swinging(hour, values):
        values[POA] += 0.5 + 0.25 * (-1) ** hour if hour >= 30 else 7

    def near_the_fire(hour, values):
        values[BSOA, 0, 0] += 0.5 if 32 < hour <= 36 else 0

    def blown_up(hour, values):
        values[POA] = np.inf if hour >= 40 else 2.0**hour

    changes = {"nmf-phase": swinging, "memory-8": near_the_fire, "nmf-nonneg": blown_up}
    return {
        ("summer", codec): scored(
            control, write_run(tmp_path_factory.mktemp(codec), change), "summer", codec
        )
        for codec, change in changes.items()
    }


def test_scores_cover_the_test_hours_alone(pairs):
    row = summary_table(pairs).iloc[0]
    assert row["toa_mean"] == PARTICLES
    assert row["toa_bias"] == row["toa_time_mean_rmse"] == pytest.approx(0.5)
    assert row["toa_rmse"] == pytest.approx(np.hypot(0.5, 0.25))
    assert row["toa_nmb_percent"] == pytest.approx(50 / PARTICLES)
    assert row["largest_budget_gap"] == pytest.approx(3e-15, abs=0)
    assert pairs["summer", "nmf-phase"].hourly_rmse[0] == 7


def test_gain_and_error_near_the_fire(pairs):
    row = summary_table(pairs).iloc[1]
    rmse = 0.5 * np.sqrt(4 / (18 * 6))  # one of 6 cells, in 4 of 18 hours
    assert row["gain_over_nmf_phase"] == pytest.approx(np.hypot(0.5, 0.25) / rmse)
    assert row["near_fire_toa_rmse"] == pytest.approx(0.5)


def test_a_class_pools_its_tracers_and_a_phase_sums_them(pairs):
    rows = class_table(pairs).set_index(["codec", "quantity"]).loc["nmf-phase"]
    assert rows.loc["POA", ["mean", "bias"]].tolist() == pytest.approx([1, 0.5 / 18])
    assert rows.loc["POA_particle", ["mean", "bias"]].tolist() == pytest.approx([9, 0.5])
    assert rows.loc["POA_gas", "rmse"] == 0


def test_a_run_that_blew_up_is_marked(pairs):
    table = summary_table(pairs)
    assert table["diverged"].tolist() == [False, False, True]
    assert table["toa_rmse"][2] == np.inf


def test_finite_runaway_without_single_tracers_or_the_site(control, tmp_path):
    run = write_run(tmp_path, lambda hour, values: values.fill(11), every_bin=False)
    pairs = {("summer", "lumped"): scored(control, run, "summer", "lumped", SITE | {"latitude": 0})}
    assert summary_table(pairs)["diverged"].all()
    assert "POA" not in class_table(pairs)["quantity"].tolist()
    assert np.isnan(
        statistics_table(pairs).set_index("statistic")["lumped"]["RMSE of bSOA tracers"]
    )
    assert site_caption(pairs)[1].startswith("Skipped")


def test_composition_and_quoted_statistics(pairs):
    shares = composition_table(pairs).set_index("class")
    assert shares.loc["POA"].tolist() == pytest.approx([100 * 9 / PARTICLES, 12.5])
    ours = statistics_table(pairs).set_index("statistic")["memory-8"]
    assert ours["99th percentile of control bSOA"] == pytest.approx(6, rel=0.005)
    assert ours["largest bSOA bias"] == 0.5
    assert ours["coupled bSOA at the site's largest bSOA overestimate"] == 6.5
    assert ours["hour at the site's largest bSOA overestimate (UTC)"] == 9
    run = pairs["summer", "memory-8"]
    assert run.bSOA_day_bias_map[0, 0] > 0 == run.bSOA_night_bias_map[0, 0]


def test_error_growth_sets_the_last_quarter_against_the_second(pairs):
    assert error_growth(pairs["summer", "nmf-phase"]) == pytest.approx(np.hypot(0.5, 0.25) / 7)


def test_ranking_ties_rounding_errors_and_puts_divergence_last(pairs, tmp_path):
    header = "quantity,mean,replay_nrmse_percent,rmse,repartitioned_rmse\nTOA,1,"
    rows = {"memory-8": "1,2e-17,3", "nmf-phase": "2,1e-17,2", "nmf-nonneg": "3,0.1,1"}
    for codec, row in rows.items():
        (tmp_path / f"{codec}.csv").write_text(header + row)
    paired = paired_scores(pairs, [("summer", file) for file in tmp_path.iterdir()])
    assert ranking_table(paired)["spearman"].tolist() == pytest.approx([1, 0.75**0.5, -1])


def test_figures_show_a_diverged_run_as_such(pairs):
    runs, summary = list(pairs.values()), summary_table(pairs)
    tradeoff = tradeoff_figure(summary)
    assert [TOP_EDGE] in [list(line.get_ydata()) for line in tradeoff.axes[0].lines]
    for figure in (map_figure(runs), site_figure(pairs), robustness_figure(pairs), tradeoff):
        figure.draw_without_rendering()
        texts = figure.findobj(lambda artist: hasattr(artist, "get_text"))
        assert any("diverged" in text.get_text() for text in texts)
    assert error_figure(pairs).axes[0].get_ylim()[1] < 1e5
    for _, text in (map_caption(runs), tradeoff_caption(summary), robustness_caption(pairs)):
        assert "nmf-nonneg diverged" in text
