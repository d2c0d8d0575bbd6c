"""Tiny run folders with known contents: every tracer is 1 µg/m³, until a test changes it."""

from datetime import datetime, timedelta

import numpy as np

from superspecies.analysis.online import score_pair
from superspecies.analysis.run_pairs import own_tracers
from superspecies.archive.writer import DayWriter

TRACERS = own_tracers()
SITE = {"name": "Somewhere", "longitude": 2.5, "latitude": 47.5}  # in cell (0, 0)
FIRE = {"longitude": 2.5, "latitude": 47.5, "after_hours": 32, "hours": 4}


def write_run(folder, change=lambda hour, values: None, every_bin=True, west=0.0):
    """48 hours from 19 July 2018, on 2 × 3 cells."""
    edges = {"latitude": np.array([45.0, 50, 55]), "longitude": west + np.array([0, 5, 10, 15])}
    writer = DayWriter(TRACERS, edges, {"partitioning": "equilibrium", "weather": "synthetic"})
    for hour in range(48):
        values = np.ones((len(TRACERS), 2, 3))
        change(hour, values)
        time = datetime(2018, 7, 19) + timedelta(hours=hour)
        writer.add(time, [writer.fields(values, np.full((2, 3), 290.0), every_bin and hour >= 24)])
        if hour % 24 == 23:
            writer.write(folder)
    (folder / "budget.csv").write_text("class,relative_gap\nPOA,1e-15\nbSOA,-3e-15\n")
    return folder


def scored(control, coupled, experiment, codec, site=SITE):
    """With the last 18 hours as the test period."""
    scores = score_pair(control, coupled, "2018-07-20T06:00:00", site, [FIRE])
    return scores.assign_attrs(experiment=experiment, codec=codec, advected=8)
