"""Score one coupled run against its control."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

import netCDF4

from superspecies.analysis.online import score_pair
from superspecies.files import atomic_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--control", required=True, type=Path)
    parser.add_argument("--coupled", required=True, type=Path)
    parser.add_argument("--codec", required=True, type=Path)
    parser.add_argument("--experiment", required=True)
    parser.add_argument("--test-start", required=True)
    parser.add_argument("--site", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("--fires", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("-o", "--output", required=True, type=Path)


def run(arguments: Namespace) -> None:
    scores = score_pair(
        arguments.control, arguments.coupled, arguments.test_start, arguments.site, arguments.fires
    )
    with netCDF4.Dataset(arguments.codec) as codec:  # loading it would import the kernels
        advected = len(codec.dimensions["superspecies"])
    scores.attrs |= {
        "experiment": arguments.experiment,
        "codec": arguments.codec.stem,
        "advected": advected,
    }
    with atomic_path(arguments.output) as scratch:
        scores.to_netcdf(scratch, engine="netcdf4")
