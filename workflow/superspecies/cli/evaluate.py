"""Score a codec on model output that it was not fitted on."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.archive.periods import require_disjoint
from superspecies.cli.reading import add_reading_arguments, open_archive
from superspecies.files import require_not_input

SHOWN = ["quantity", "mean", "rmse", "bias", "repartitioned_rmse", "replay_nrmse_percent"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("codec", type=Path, metavar="CODEC.nc")
    add_reading_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="SCORES.csv", help="write all scores")


def run(arguments: Namespace) -> None:
    from superspecies.analysis.offline import score_offline
    from superspecies.codecs.storage import load_codec
    from superspecies.tabular import write_csv

    codec = load_codec(arguments.codec)
    archive = open_archive(arguments, codec.tracers_)
    require_disjoint(codec.training_times_, archive)
    if arguments.output:
        require_not_input(arguments.output, [arguments.codec, *archive.files])
    scores = score_offline(codec, archive)
    if arguments.output:
        write_csv(scores, arguments.output)
    for note in archive.notes():
        print(f"note: {note}", file=sys.stderr)
    samples = f"{scores['samples'][0]:,} {archive.origin} samples"
    print(f"{codec.name} ({codec.advected_} of {len(archive.tracers)}) on {samples}, in µg/m³")
    print(scores[SHOWN].to_string(index=False, float_format="{:.3g}".format))
    print("Choose among codecs by TOA's replay_nrmse_percent, which ranks them as coupled runs do.")
    if codec.remembers:
        print("The round trip (rmse, bias) is scored without this codec's memory: its worst case.")
