"""Time the command on 100,000 synthetic rows: python benchmarks/apportion_speed.py LIBRARY."""

import resource
import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from superspecies.apportion.formulas import format_formula

ROWS = 100_000

random = np.random.default_rng(0)
grid = random.permutation(list(product(range(2, 32), range(4, 48), range(4), range(1, 21))))
for distinct in (5_000, ROWS):
    ions = [f"{format_formula(atoms)}(NO3)-" for atoms in grid[:distinct]] * (ROWS // distinct)
    with TemporaryDirectory() as folder:
        peaks = Path(folder, "peaks.csv")
        signal = random.lognormal(size=ROWS).round(4)
        pd.DataFrame({"ion": ions, "signal": signal}).to_csv(peaks, index=False)
        command = [sys.executable, "-m", "superspecies", "apportion", peaks, "--reagent", "NO3"]
        command += ["--library", sys.argv[1], "-o", Path(folder, "out.csv")]
        before_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        cpu_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before_s
    print(f"{ROWS} rows of {distinct} distinct ions: {cpu_s:.1f} CPU seconds")
