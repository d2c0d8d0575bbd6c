import numpy as np
import pandas as pd
import pytest
import xarray as xr

from superspecies.analysis import conclusions
from superspecies.analysis.conclusions import CLASSES, Evidence
from superspecies.analysis.paper import paper_numbers
from superspecies.analysis.paper_comparison import comparison_table

PAPER = paper_numbers()


def run(rmse, bias, bsoa_bias, errors, growth, forest_night):
    """Two by two cells: the south-western one is Swedish forest, and the others are not."""
    bias_map = ("y", "x"), np.array([[forest_night, 0], [0, 0]])
    return xr.Dataset(
        {
            "rmse": ("quantity", [rmse, 0]),
            "bias": ("quantity", [bias, bsoa_bias]),
            "nmb_percent": ("quantity", [100 * bias / 0.386, 0]),
            "bias_map": ("cell", errors),
            "hourly_mean": ("time", np.ones(8)),
            "hourly_rmse": ("time", growth ** np.arange(8)),
            "bSOA_night_bias_map": bias_map,
            "bSOA_day_bias_map": (("y", "x"), np.zeros((2, 2))),
            "longitude_edges": ("x_edge", [14.5, 15.5, 30]),
            "latitude_edges": ("y_edge", [60.3, 60.8, 71]),
        },
        {"quantity": ["TOA", "bSOA_particle"]},
        {"diverged": 0},
    )


def evidence(like_the_paper):
    """The paper's own numbers where it gives them, or else results that contradict each claim."""

    def pick(agreeing, contradicting):
        return agreeing if like_the_paper else contradicting

    rmse = pd.DataFrame(PAPER["table_2"])
    rmse["nmf-pinv-4"] = pd.DataFrame(PAPER["table_1"]).loc["rmse"] * pick(1, 0) + rmse["nmf-pinv"]
    rmse["nmf-pinv-16"] = rmse["nmf-pinv"] * 0.8
    rmse[["nmf-nonneg", "nmf-phase"]] += pick(0, 1)
    negative = pd.Series(PAPER["negatives"]["significantly_negative_percent"]) * pick(1, 0)
    offline = {
        codec: pd.DataFrame(
            {
                "rmse": column,
                "negative_percent": negative,
                "significantly_negative_percent": negative,
            }
        )
        for codec, column in rmse.items()
    }
    others = [0.7], pick(1.0, 2.0), pick(1.0, -1.0)
    runs = {
        "winter": run(0.217, pick(-0.0095, -0.2), 0, *others),
        "summer": run(2.12, pick(0.321, 0.1), 0.068, *others),
        "summer-retrained": run(pick(0.98, 3), 0, -0.023, *others),
        "highres": run(1, 0.019, 0, np.repeat([0.1, 8.9], pick([992, 8], [900, 100])), 1.0, 0),
    }
    runs["winter-lotos-euros"] = runs["winter"]
    timing = pd.DataFrame(
        (grid, case, *2 * [PAPER["timing"][grid][key] * pick(1, scale)])
        for grid in ("coarse", "highres")
        for case, key, scale in (("vbs", "vbs_s", 0.5), ("nmf-phase", "superspecies_s", 1))
    ).set_axis(["grid", "case", "advection_ms", "total_ms"], axis=1)
    fit = pd.DataFrame({"grid": ["coarse", "highres"], "r_squared": pick(0.99, 0.5)})
    return Evidence(offline, {(name, "nmf-phase"): r for name, r in runs.items()}, timing, fit)


@pytest.mark.parametrize(("like_the_paper", "verdict"), [(True, "agrees"), (False, "disagrees")])
def test_every_criterion_passes_the_paper_and_can_fail(like_the_paper, verdict):
    results = evidence(like_the_paper)
    judged = {claim.claim: claim.judge(results) for claim in conclusions.conclusions(results)}
    assert len(judged) == 17
    assert {claim: found for claim, found in judged.items() if found[0] != verdict} == {}


def test_what_was_not_run_is_not_judged_and_calibrated_rows_never_are():
    results = evidence(True)
    empty = results.timing[:0], results.timing_fit[:0]
    table = comparison_table(Evidence({"nmf-phase": results.offline["nmf-phase"]}, {}, *empty))
    verdicts = table.loc[table["criterion"] != "", "verdict"]
    assert verdicts.value_counts().to_dict() == {"not tested": 16, "agrees": 1}
    calibrated = table[table["calibrated"] != ""]
    assert len(calibrated) == 2 + 2 * len(CLASSES)
    assert (calibrated["verdict"] == "").all()
    row = table.set_index("subject").loc["nmf-phase: POA RMSE (µg/m³)"]
    assert row["paper"] == row["ours"] == 0.0142
