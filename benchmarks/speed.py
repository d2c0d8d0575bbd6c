"""Every speed figure of docs/performance.md, as ratios measured side by side.

    ./run --extra benchmark python benchmarks/speed.py [SECTION ...]

It needs an idle machine, 6 GB of memory and 6 GB of scratch disk.
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # for the scalar loop

import speed_commands
import speed_fortran
import speed_kernels

from superspecies.timing.clock import hardware

SECTIONS = {
    "advection": speed_kernels.advection,
    "pympdata": speed_kernels.pympdata,
    "codecs": speed_kernels.codecs,
    "fortran": speed_fortran.fortran,
    "processes": speed_kernels.processes,
    "fitting": speed_commands.fitting,
    "scaling": speed_commands.scaling,
    "start-up": speed_commands.start_up,
    "ranks": speed_commands.ranks,
    "rebuild": speed_commands.rebuild,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    print(f"{hardware()}\n\n| What | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            for row in SECTIONS[name](Path(scratch)):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
