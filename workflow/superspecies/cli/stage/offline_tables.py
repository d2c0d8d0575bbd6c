"""Gather the codecs' offline scores into the study's tables."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.analysis.captions import write_caption
from superspecies.analysis.offline_data import describe_split
from superspecies.analysis.offline_tables import (
    budget_curve,
    drift,
    negative_values,
    rank_sweep,
    read_scores,
    round_trip_bias,
    round_trip_rmse,
    single_superspecies,
)
from superspecies.tabular import write_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--split", required=True, type=Path)
    parser.add_argument("--scores", required=True, nargs="+", type=Path, metavar="CODEC.csv")
    parser.add_argument("--codecs", required=True, type=json.loads, help="by table, as JSON")
    parser.add_argument("--folder", required=True, type=Path)


def run(arguments: Namespace) -> None:
    data, codecs = describe_split(arguments.split), arguments.codecs
    scores = {path.stem: read_scores(path) for path in arguments.scores}
    compared = {name: scores[name] for name in codecs["compared"]}
    curve = compared | {name: scores[name] for name in codecs["budget_curve"]}
    tables = {
        "table-1-one-superspecies": single_superspecies(scores[codecs["single"]]),
        "table-2-rmse": round_trip_rmse(compared),
        "table-3-bias": round_trip_bias(compared),
        "negative-values": negative_values(scores["nmf-pinv"], data.tracers),
        "drift": drift(compared),
        "budget-curve": budget_curve(curve, data.caveat),
    }
    if sweep := {int(rank): scores[name] for rank, name in codecs["rank_sweep"].items()}:
        tables["rank-sweep"] = rank_sweep(dict(sorted(sweep.items())))
    for stem, (rows, title, caption) in tables.items():
        path = arguments.folder / f"{stem}.csv"
        write_csv(rows.assign(data=data.provenance), path)
        write_caption(path, title, f"{caption} {data.provenance}.")
