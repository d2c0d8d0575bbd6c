"""Run a scenario with a codec around every advection call."""

import hashlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.cli.stage.simulate import add_arguments as add_run_arguments
from superspecies.cli.stage.simulate import simulate
from superspecies.codecs.storage import load_codec
from superspecies.digest import code_digest
from superspecies.errors import InputError
from superspecies.model.mechanism import load_mechanism


def add_arguments(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument("--codec", required=True, type=Path)


def run(arguments: Namespace) -> None:
    codec = load_codec(arguments.codec)
    if codec.tracers_.names != load_mechanism().tracers.names:
        raise InputError(f"{arguments.codec} is for {codec.tracers_.name}, not the model's tracers")
    content = hashlib.sha256(arguments.codec.read_bytes()).hexdigest()
    simulate(arguments, codec, codec.name, code_digest("cli.stage.couple") + content)
