"""Write a codec as a Fortran module, or as the matrices that LOTOS-EUROS's extension reads."""

import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path

from superspecies.archive.segments import shortened
from superspecies.codecs.base import Codec
from superspecies.codecs.export.fortran import DEFAULT_MODULE, exportable, fortran_source
from superspecies.codecs.export.host import host_variables
from superspecies.codecs.export.lotos_euros import extension_matrices, write_matrices
from superspecies.codecs.storage import load_codec
from superspecies.errors import InputError
from superspecies.files import atomic_path, require_not_input

_FORTRAN_OPTIONS = ("precision", "module", "gas_units", "particle_units")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("codec", type=Path, metavar="CODEC.nc")
    parser.add_argument(
        "--format", required=True, type=str.lower, choices=["fortran", "lotos-euros"]
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        help="a file for fortran (default: MODULE.f90), or a folder for lotos-euros "
        "(default: CODEC_matrices)",
    )
    fortran = parser.add_argument_group("fortran")
    fortran.add_argument(
        "--precision", choices=["single", "double"], help="of the host's arrays (default: double)"
    )
    fortran.add_argument("--module", metavar="NAME", help=f"default: {DEFAULT_MODULE}")
    for phase, example in (("gas", "ppb"), ("particle", "ug/m3")):
        fortran.add_argument(
            f"--{phase}-units",
            metavar="UNIT",
            help=f"inside the host, such as {example} (default: as in the training files)",
        )


def _export_fortran(codec: Codec, arguments: Namespace) -> None:
    codec = exportable(codec)
    module, precision = arguments.module or DEFAULT_MODULE, arguments.precision or "double"
    variables = host_variables(codec, arguments.gas_units, arguments.particle_units)
    source = fortran_source(codec, variables, precision, module)
    output = arguments.output or Path()
    output = output / f"{module}.f90" if output.is_dir() else output
    require_not_input(output, [arguments.codec])
    with atomic_path(output) as scratch:
        scratch.write_text(source, encoding="ascii")
    print(
        f"{codec.name}: {len(variables)} variables in {codec.advected_} superspecies (µg/kg), "
        f"{precision} precision; wrote {output}"
    )
    names = defaultdict(list)
    for variable in variables:
        names[variable.units].append(variable.name)
    for units, own in names.items():
        print(f"  in {units}: {shortened(own, 4)}")
    if not (arguments.gas_units and arguments.particle_units):
        print("If the host holds other units than it writes, give --gas-units, --particle-units.")


def _export_matrices(codec: Codec, arguments: Namespace) -> None:
    for option in _FORTRAN_OPTIONS:
        if getattr(arguments, option):
            raise InputError(f"--{option.replace('_', '-')} applies only to --format fortran")
    folder = arguments.output or Path(f"{arguments.codec.stem}_matrices")
    if folder.is_file():
        raise InputError(f"{folder} is a file; the matrices need a folder")
    matrices = extension_matrices(codec, folder)
    write_matrices(matrices)
    print(f"{codec.name}: wrote {len(matrices)} files to {folder}")
    compressions = (matrix for path, matrix in matrices.items() if path.name.startswith("compress"))
    if unseen := sum(int((~matrix.any(axis=0)).sum()) for matrix in compressions):
        print(
            f"note: these matrices ignore {unseen} bins; the extension loses the mass of a cell "
            "that has it only there",
            file=sys.stderr,
        )


def run(arguments: Namespace) -> None:
    export = _export_fortran if arguments.format == "fortran" else _export_matrices
    export(load_codec(arguments.codec), arguments)
