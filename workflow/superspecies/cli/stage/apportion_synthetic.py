"""Generate the synthetic library and samples."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.apportion.synthetic import SAMPLE_MIXES, synthetic_library, synthetic_sample
from superspecies.tabular import write_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--seed", type=int, required=True)


def run(arguments: Namespace) -> None:
    folder, seed = arguments.folder, arguments.seed
    write_csv(synthetic_library(seed), folder / "synthetic-library.csv")
    for name in SAMPLE_MIXES:
        write_csv(synthetic_sample(name, seed), folder / f"synthetic-{name}.csv")
