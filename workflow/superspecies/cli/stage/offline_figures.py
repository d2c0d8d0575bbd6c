"""Draw the offline figures that are asked for."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import pandas as pd

from superspecies.analysis.captions import write_caption
from superspecies.analysis.figures.composition import memory_figure, profile_figure
from superspecies.analysis.figures.mechanism import mechanism_figure
from superspecies.analysis.figures.offline_errors import budget_figure, rank_figure
from superspecies.analysis.figures.site_profiles import site_figure
from superspecies.analysis.offline_data import describe_split
from superspecies.analysis.offline_tables import read_scores
from superspecies.analysis.style import save_figure
from superspecies.archive.split import open_split
from superspecies.codecs.storage import load_codec
from superspecies.model.mechanism import load_mechanism

MECHANISM = "figure-1-mechanism"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--split", required=True, type=Path)
    parser.add_argument("--profiles", required=True, nargs="+", type=Path, metavar="CODEC.nc")
    parser.add_argument("--memory", required=True, type=Path, metavar="CODEC.nc")
    parser.add_argument("--tables", required=True, nargs="+", type=Path)
    parser.add_argument("--sites", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("--dpi", required=True, type=int)
    parser.add_argument("-o", "--outputs", required=True, nargs="+", type=Path)


def run(arguments: Namespace) -> None:
    data, tables = describe_split(arguments.split), {path.stem: path for path in arguments.tables}
    codecs: list[Any] = [load_codec(path) for path in (arguments.memory, *arguments.profiles)]
    memory, *profiles = codecs
    drawings = {
        MECHANISM: lambda: mechanism_figure(load_mechanism()),
        "figure-2-rank-sweep": lambda: rank_figure(read_scores(tables["rank-sweep"]).reset_index()),
        "figure-3-site-profiles": lambda: site_figure(
            profiles[0], open_split(arguments.split, "test"), arguments.sites
        ),
        "composition-nmf-phase": lambda: profile_figure(profiles),
        "composition-memory": lambda: memory_figure(memory),
        "budget-curve": lambda: budget_figure(
            pd.read_csv(tables["budget-curve"]), len(data.tracers), data.caveat
        ),
    }
    for path in arguments.outputs:
        figure, title, caption = drawings[path.stem]()
        provenance = data.provenance
        if path.stem == MECHANISM:
            provenance = "Drawn from the mechanism of the model that makes the synthetic data"
        save_figure(figure, path, provenance, arguments.dpi)
        write_caption(path, title, f"{caption} {provenance}.")
