"""The paper's conclusions, each as a criterion that our results can fail."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from superspecies.analysis.online_statistics import QUIRK, bsoa_bias, percent_within_coarse_error
from superspecies.analysis.online_tables import BASELINE, Pairs, error_growth, score
from superspecies.analysis.paper import paper_numbers

CLASSES = ["aSOA", "bSOA", "POA", "siSOA"]
Measures = dict[str, float]


@dataclass(frozen=True)
class Evidence:
    """Our results. Looking up what a study did not run raises KeyError."""

    offline: dict[str, pd.DataFrame]  # by codec, indexed by quantity
    online: Pairs
    timing: pd.DataFrame
    timing_fit: pd.DataFrame

    def at_rank(self, rank: int) -> pd.DataFrame:
        return self.offline["nmf-pinv" if rank == 3 else f"nmf-pinv-{len(CLASSES) * rank}"]

    def run(self, experiment: str) -> xr.Dataset:
        return self.online[experiment, BASELINE]

    def milliseconds(self, grid: str, case: str, column: str = "advection_ms") -> float:
        rows = self.timing[(self.timing["grid"] == grid) & (self.timing["case"] == case)]
        return float(rows.reset_index().loc[0, column])

    def speedup(self, grid: str, column: str = "advection_ms") -> float:
        return self.milliseconds(grid, "vbs", column) / self.milliseconds(grid, BASELINE, column)


@dataclass(frozen=True)
class Conclusion:
    section: str
    claim: str
    criterion: str
    measure: Callable[[Evidence], Measures]
    holds: Callable[[np.ndarray], object]  # of the measures' values, in order

    def judge(self, evidence: Evidence) -> tuple[str, str]:
        """The verdict, and the numbers behind it."""
        try:
            with np.errstate(divide="ignore", invalid="ignore"):
                measures = self.measure(evidence)
        except KeyError as missing:
            return "not tested", f"this study lacks {missing}"
        values = np.array(list(measures.values()), float)
        if not values.size or np.isnan(values).any():
            return "not tested", "this study's runs or grids cannot support it"
        found = "; ".join(f"{name}: {value:.3g}" for name, value in measures.items())
        return "agrees" if self.holds(values) else "disagrees", found


def _fourth_gain(evidence: Evidence) -> Measures:
    one, three, four = (evidence.at_rank(r)["rmse"][[*CLASSES, "TOA"]] for r in (1, 3, 4))
    return dict((three - four) / ((one - three) / 2))


def _rmse_ratio(quantities: list[str], codec: str, *others: str) -> Callable[[Evidence], Measures]:
    def measure(evidence: Evidence) -> Measures:
        best = pd.concat([evidence.offline[other]["rmse"] for other in others], axis=1).min(axis=1)
        return dict((evidence.offline[codec]["rmse"] / best)[quantities])

    return measure


def _change(before: str, after: str, biased: str, evidence: Evidence) -> Measures:
    first, second = evidence.run(before), evidence.run(after)
    return {
        f"{label} ratio": abs(np.divide(score(second, *key), score(first, *key)))
        for label, key in (("TOA RMSE", ("rmse", "TOA")), ("bias", ("bias", biased)))
    }


def _relative_bias(experiment: str, evidence: Evidence) -> Measures:
    return {"bias (%)": score(evidence.run(experiment), "nmb_percent")}


def _forest_nights(experiment: str, evidence: Evidence) -> Measures:
    run = evidence.run(experiment)
    return {
        "forest, night": bsoa_bias(run, "night", True),
        "forest, day": bsoa_bias(run, "day", True),
        "elsewhere, night": bsoa_bias(run, "night", False),
    }


def _within_coarse(suffix: str, evidence: Evidence) -> Measures:
    runs = evidence.run(f"highres{suffix}"), evidence.run(f"winter{suffix}")
    return {"cells (%)": percent_within_coarse_error(*runs)}


def _growth(evidence: Evidence) -> Measures:
    return {
        experiment: np.inf if scores.diverged else error_growth(scores)
        for (experiment, codec), scores in evidence.online.items()
        if codec == BASELINE
    }


def _speedups(grid: str, evidence: Evidence) -> Measures:
    return {"advection": evidence.speedup(grid), "with codec": evidence.speedup(grid, "total_ms")}


_OFFLINE = [
    Conclusion(
        "3.1",
        "RMSE levels off after 3 superspecies",
        "in every class and TOA, the 4th superspecies removes under 0.5 of the RMSE that the 2nd "
        "and 3rd removed on average",
        _fourth_gain,
        lambda ratios: (ratios < 0.5).all(),
    ),
    Conclusion(
        "3.2.1",
        "Approach 1 goes negative",
        "every class has values below −1e-8 µg/m³",
        lambda e: dict(e.at_rank(3)["negative_percent"][CLASSES]),
        lambda percent: (percent > 0).all(),
    ),
    Conclusion(
        "3.2.1",
        "Approach 1's negative values are often significant",
        "in every class, over 1% of values are below minus the size of its bias",
        lambda e: dict(e.at_rank(3)["significantly_negative_percent"][CLASSES]),
        lambda percent: (percent > 1).all(),
    ),
    Conclusion(
        "3.3",
        "Approach 2 beats the autoencoder",
        "its RMSE over the autoencoder's is below 1 in every class and TOM",
        _rmse_ratio([*CLASSES, "TOM"], "nmf-nonneg", "autoencoder"),
        lambda ratios: (ratios < 1).all(),
    ),
    Conclusion(
        "3.2.2",
        "Approach 4 conserves mass and phase to rounding",
        "the RMSE of TOA and of TOM is below 1e-10 µg/m³",
        lambda e: dict(e.offline[BASELINE]["rmse"][["TOA", "TOM"]]),
        lambda rmse: (rmse < 1e-10).all(),
    ),
    Conclusion(
        "3.3",
        "Approach 4 beats the other non-negative approaches",
        "its RMSE over the better of Approaches 2 and 3 is below 1 in at least 3 of 4 classes, as "
        "in the paper's Table 2",
        _rmse_ratio(CLASSES, BASELINE, "nmf-nonneg", "autoencoder"),
        lambda ratios: (ratios < 1).sum() >= 3,
    ),
]


def _online(suffix: str) -> list[Conclusion]:
    under = " (LOTOS-EUROS's partitioning)" if suffix else ""
    winter, summer = f"winter{suffix}", f"summer{suffix}"
    return [
        Conclusion(
            "4",
            f"The winter bias is small{under}",
            "TOA's bias is within 10% of its mean",
            partial(_relative_bias, winter),
            lambda percent: abs(percent[0]) < 10,
        ),
        Conclusion(
            "4.1.1",
            f"Winter matrices do worse in summer{under}",
            "TOA's RMSE and the size of its bias, in µg/m³, are both larger than in winter",
            partial(_change, winter, summer, "TOA"),
            lambda ratios: (ratios > 1).all(),
        ),
        Conclusion(
            "4.1.2",
            f"Winter matrices overestimate bSOA in forests on summer nights{under}",
            "the bSOA bias in forests by night is positive, and above that by day and elsewhere",
            partial(_forest_nights, summer),
            lambda bias: bias[0] > max(0, *bias[1:]),
        ),
        Conclusion(
            "4.1.2",
            f"Retraining on summer helps{under}",
            "TOA's RMSE and the size of the bSOA bias are both smaller than with winter matrices",
            partial(_change, summer, f"summer-retrained{suffix}", "bSOA_particle"),
            lambda ratios: (ratios < 1).all(),
        ),
        Conclusion(
            "4.2",
            f"Coarse matrices carry to high resolution{under}",
            "over 99% of cells have an error of time-mean TOA within the coarse run's largest",
            partial(_within_coarse, suffix),
            lambda percent: percent[0] > 99,
        ),
    ]


def _timing(grid: str) -> list[Conclusion]:
    low, high = sorted(paper_numbers()["timing"][name]["speedup"] for name in ("coarse", "highres"))
    return [
        Conclusion(
            "4.3",
            f"Advection time is linear in tracers ({grid})",
            "a straight line has R² of at least 0.95",
            lambda e: {"R²": e.timing_fit.set_index("grid").loc[grid, "r_squared"]},
            lambda r_squared: r_squared[0] >= 0.95,
        ),
        Conclusion(
            "4.3",
            f"Superspecies make advection {low} to {high} times faster ({grid})",
            f"the speed-up of advection alone, to one decimal, is from {low} to {high}",
            partial(_speedups, grid),
            lambda speedups: low <= round(speedups[0], 1) <= high,
        ),
    ]


_STABLE = Conclusion(
    "5",
    "Error does not run away",
    "in every experiment, TOA's relative RMSE in the run's last quarter is under 2 times that in "
    "its second",
    _growth,
    lambda ratios: (ratios < 2).all(),
)


def conclusions(evidence: Evidence) -> list[Conclusion]:
    """Under LOTOS-EUROS's partitioning, the winter bias and whatever else the study can test."""
    bias, *others = _online(QUIRK)
    quirk = [bias, *(other for other in others if other.judge(evidence)[0] != "not tested")]
    return [*_OFFLINE, *_online(""), *quirk, *_timing("coarse"), *_timing("highres"), _STABLE]
