"""One sample, apportioned: its rows, shares, volatility distribution and time series."""

import numpy as np
import pandas as pd
from scipy.constants import Avogadro

from superspecies.apportion.formulas import format_formula, molar_mass_g_mol
from superspecies.apportion.ions import Status
from superspecies.apportion.library import CLASSES, ORIGINS
from superspecies.apportion.methods import Model
from superspecies.apportion.peaks import Peaks
from superspecies.apportion.volatility import MODEL_BINS_LOG10, log10_c_star, model_bin
from superspecies.errors import InputError

GROUPS = (*CLASSES, Status.UNASSIGNED.value)
BOOTSTRAP_RESAMPLES = 1000
UG_M3_PER_G_CM3 = 1e12


class Sample:
    """Ions of one neutral formula are one molecule, counted once, with their signals summed.

    `calibration_factor` is in molecules per cm³ for one unit of signal.
    """

    def __init__(self, peaks: Peaks, model: Model, calibration_factor: float | None = None) -> None:
        self.peaks = peaks
        index_of: dict[tuple[int, ...], int] = {}
        self.molecule_of_row = np.array(
            [
                -1 if r.problem else index_of.setdefault(r.atoms, len(index_of))
                for r in peaks.readings
            ]
        )
        self.atoms = np.array(list(index_of), int).reshape(-1, 4)
        self.chosen = np.zeros((0, len(CLASSES)), bool)
        self.probability = np.zeros(self.chosen.shape)
        if index_of:
            self.chosen, self.probability = model.predict(self.atoms)
        # A molecule of several classes is divided among them in proportion to probability.
        parts = np.column_stack([np.where(self.chosen, self.probability, 0), ~self.chosen.any(1)])
        self.fractions = parts / parts.sum(axis=1, keepdims=True)

        self.amounts = {"count": np.ones(len(self.atoms))}
        if peaks.signal is not None:
            signal = np.bincount(self.molecule_of_row + 1, peaks.signal)[1:]
            self.amounts["signal"] = np.maximum(signal, 0)
        if calibration_factor is not None:
            if peaks.signal is None:
                raise InputError("a calibration factor needs a signal column; see --signal-column")
            mol_cm3 = self.amounts["signal"] * calibration_factor / Avogadro
            self.amounts["mass_ug_m3"] = mol_cm3 * molar_mass_g_mol(self.atoms) * UG_M3_PER_G_CM3

    def rows(self, volatility: str) -> pd.DataFrame:
        """The input's rows and columns, followed by what was found for each."""
        patterns, pattern = np.unique(self.chosen, axis=0, return_inverse=True)
        names = ["+".join(np.array(CLASSES)[p]) or Status.UNASSIGNED.value for p in patterns]
        molecules = pd.DataFrame(
            {
                "formula": [format_formula(atoms) for atoms in self.atoms.tolist()],
                "precursors": pd.Categorical.from_codes(pattern.ravel(), names),
                **{f"p_{name}": self.probability[:, i].round(4) for i, name in enumerate(CLASSES)},
                "status": np.where(self.chosen.any(axis=1), Status.APPORTIONED, Status.UNASSIGNED),
                "log10_c_star_ug_m3": log10_c_star(self.atoms, volatility).round(3),
                "volatility_formula": pd.Categorical([volatility] * len(self.atoms)),
            }
        )
        found = molecules.reindex(self.molecule_of_row).reset_index(drop=True)
        pairs = zip(self.peaks.readings, found["status"].tolist(), strict=True)
        found["status"] = pd.Categorical([str(r.problem or status) for r, status in pairs])
        found.insert(1, "ion_type", pd.Categorical([r.ion_type for r in self.peaks.readings]))

        taken, headings = set(found), []
        for heading in self.peaks.table:
            while heading.lower() in taken:
                heading = f"input_{heading}"
            taken.add(heading.lower())
            headings.append(heading)
        echoed = self.peaks.table.set_axis(headings, axis=1).reset_index(drop=True)
        return pd.concat([echoed, found], axis=1)

    def shares(self, seed: int = 0) -> pd.DataFrame:
        """Each group's share on each basis, with a 95% interval from resampling the molecules.

        `alone` leaves out molecules shared with another class; `at_most` takes them whole.
        """
        bases = [basis for basis, amount in self.amounts.items() if amount.any()]
        table = pd.MultiIndex.from_product([bases, GROUPS], names=["basis", "precursor"])
        if not bases:
            return table.to_frame(index=False)
        parts = np.hstack([self.amounts[basis][:, None] * self.fractions for basis in bases])
        totals = _resampled_totals(parts, seed).reshape(-1, len(bases), len(GROUPS))
        with np.errstate(invalid="ignore"):  # a resample may draw no molecule with a signal
            resampled = 100 * totals / totals.sum(axis=2, keepdims=True)
        low, high = np.nanpercentile(resampled, [2.5, 97.5], axis=0)
        weights = np.array([100 * self.amounts[b] / self.amounts[b].sum() for b in bases])
        return table.to_frame(index=False).assign(
            amount=parts.sum(axis=0),
            share_percent=(weights @ self.fractions).ravel().round(2),
            low_percent=low.ravel().round(2),
            high_percent=high.ravel().round(2),
            alone_percent=(weights @ (self.fractions == 1)).ravel().round(2),
            at_most_percent=(weights @ (self.fractions > 0)).ravel().round(2),
        )

    def vbs(self, volatility: str) -> pd.DataFrame:
        """Amounts in the model's volatility bins, with a last bin for all that is more volatile."""
        bins = [*map(str, 10.0**MODEL_BINS_LOG10), "above"]
        bin_index = model_bin(self.atoms, volatility)
        tables = []
        for origin, groups in {**ORIGINS, GROUPS[-1]: GROUPS[-1:]}.items():
            fraction = self.fractions[:, np.isin(GROUPS, groups)].sum(axis=1)
            amounts = {
                basis: np.bincount(bin_index, fraction * amount, len(bins))
                for basis, amount in self.amounts.items()
            }
            tables.append(pd.DataFrame({"origin": origin, "c_star_298k_ug_m3": bins, **amounts}))
        return pd.concat(tables, ignore_index=True).assign(volatility_formula=volatility)

    def time_series(self) -> pd.DataFrame | None:
        """The signal of each group at each time, if the input has times."""
        if self.peaks.times is None or self.peaks.series is None:
            return None
        row_fractions = np.vstack([self.fractions, np.zeros(len(GROUPS))])[self.molecule_of_row]
        signal = pd.DataFrame(self.peaks.series @ row_fractions, columns=GROUPS)
        times = self.peaks.times.reset_index(drop=True)
        return pd.concat([times, signal.add_prefix("signal_")], axis=1)


def _resampled_totals(parts: np.ndarray, seed: int) -> np.ndarray:
    """Column sums of bootstrap resamples of the rows.

    Rows are first pooled at random into at most 5,000 blocks. That keeps the mean and, closely,
    the variance of the sums, and bounds the time that a very long list takes.
    """
    random = np.random.default_rng(seed)
    parts = parts[np.lexsort(parts.T)]  # so that the order of the input's rows cannot matter
    size = min(len(parts), 5000)
    blocks = np.zeros((size, parts.shape[1]))
    np.add.at(blocks, random.permutation(len(parts)) % size, parts)
    draws = (random.integers(size, size=size) for _ in range(BOOTSTRAP_RESAMPLES))
    return np.array([np.bincount(draw, minlength=size) @ blocks for draw in draws])
