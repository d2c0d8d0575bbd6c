"""Fit a codec to model output, and save it as NetCDF."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.archive.reader import match_tracers
from superspecies.cli.reading import add_reading_arguments, open_archive
from superspecies.codecs.names import DEFAULT, split_name
from superspecies.errors import InputError
from superspecies.files import require_not_input


def add_arguments(parser: ArgumentParser) -> None:
    add_reading_arguments(parser)
    parser.add_argument(
        "--tracers", required=True, metavar="PRESET_OR_YAML", help="such as lotos-euros or wrfchem"
    )
    parser.add_argument(
        "--codec",
        default=DEFAULT,
        metavar="NAME",
        help="such as memory-12 or nmf-phase (default: memory, with two groups per class)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting of the codec, such as max_iter=5000; may be repeated",
    )
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="CODEC.nc")


def _setting(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set takes KEY=VALUE, not {text!r}")
    try:
        return key, value if key == "folder" else json.loads(value)
    except ValueError:
        raise InputError(f"--set {key} takes a number, not {value!r}") from None


def run(arguments: Namespace) -> None:
    split_name(arguments.codec)
    settings = dict(map(_setting, arguments.set))
    archive = open_archive(arguments, match_tracers(arguments.tracers, arguments.files))
    require_not_input(arguments.output, [*archive.files, Path(arguments.tracers)])
    # Imported last, so that mistakes in the arguments are reported at once.
    from superspecies.codecs.catalogue import make_codec
    from superspecies.codecs.storage import save_codec

    codec = make_codec(arguments.codec, archive.tracers, **settings).fit(archive)
    if codec.name == DEFAULT:  # so that the file says which size that turned out to be
        codec.set_params(advected=codec.advected_)
    save_codec(codec, arguments.output)
    for note in archive.notes():
        print(f"note: {note}", file=sys.stderr)
    basis = f"from {codec.n_samples_:,} {archive.origin} samples"
    print(
        f"{codec.name}: {len(archive.tracers)} tracers in {codec.advected_} superspecies, "
        f"{basis if codec.n_samples_ else 'with nothing to fit'}; wrote {arguments.output}"
    )
