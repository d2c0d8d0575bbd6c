"""Set the paper's numbers and conclusions beside ours."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from superspecies.analysis.captions import write_caption
from superspecies.analysis.conclusions import Evidence
from superspecies.analysis.online_tables import load_pairs, provenance
from superspecies.analysis.paper_comparison import comparison_table, comparison_text
from superspecies.tabular import write_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scores", required=True, nargs="*", type=Path)
    parser.add_argument("--offline", required=True, nargs="*", type=Path)
    parser.add_argument("--timing", required=True, type=Path)
    parser.add_argument("--timing-fit", required=True, type=Path)
    parser.add_argument("-o", "--output", required=True, type=Path)


def run(arguments: Namespace) -> None:
    evidence = Evidence(
        {file.stem: pd.read_csv(file, index_col="quantity") for file in arguments.offline},
        load_pairs(arguments.scores),
        pd.read_csv(arguments.timing),
        pd.read_csv(arguments.timing_fit),
    )
    table = comparison_table(evidence)
    write_csv(table, arguments.output)
    text = f"{comparison_text(table)} {provenance(evidence.online)}"
    write_caption(arguments.output, "Against the paper", text)
