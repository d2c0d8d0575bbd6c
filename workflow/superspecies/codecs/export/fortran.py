"""A codec as one Fortran 2003 module that depends on nothing."""

import re
import unicodedata
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from numpy.typing import ArrayLike

from superspecies.codecs.base import Codec
from superspecies.codecs.export.host import HostVariable
from superspecies.codecs.linear import LEAST_SEEN, LinearCodec
from superspecies.codecs.memory import Memory
from superspecies.codecs.memory_kernels import GREATEST_GROWTH, LEAST_ESTIMATED
from superspecies.errors import InputError

DATA_FILES = "templates/*.jinja"
DEFAULT_MODULE = "superspecies_codec"
LONGEST_TEXT = 80  # keeps every line within Fortran's 132 columns
_IDENTIFIER = r"[A-Za-z]\w{0,62}"


def _text(text: str) -> str:
    """ASCII that no compiler or preprocessor acts on in quotes. The rest is escaped as in URLs."""
    plain = unicodedata.normalize("NFKC", text).replace("μ", "u")
    return quote(plain, safe=" []()=+*/^,:")[:LONGEST_TEXT]


def _literal(value: object) -> str:
    if isinstance(value, bool):
        return ".true." if value else ".false."
    if isinstance(value, float):
        # Compilers reject subnormal constants.
        return f"{value!r}_dp" if abs(value) >= np.finfo(float).tiny else "0.0_dp"
    return f"'{_text(value)}'" if isinstance(value, str) else str(value)


def _data(values: ArrayLike, name: str) -> str:
    """DATA statements of one line each, because Fortran limits a statement's continuation lines."""
    table = np.asarray(values)
    per_line = {"f": 3, "U": 1}.get(table.dtype.kind, 10)
    lines = []
    for number, row in enumerate(np.atleast_2d(table).tolist(), 1):
        column = f", {number}" if table.ndim == 2 else ""
        for first in range(0, len(row), per_line):
            some = row[first : first + per_line]
            span = f"{first + 1}:{first + len(some)}" if per_line > 1 else first + 1
            lines.append(f"data {name}({span}{column}) /{', '.join(map(_literal, some))}/")
    return "\n  ".join(lines)


def _linear_tables(codec: LinearCodec) -> dict[str, Any]:
    """Matrices hold each tracer's column within its part's block, padded to the greatest rank."""
    ranks = np.bincount(codec.code_part_)

    def by_tracer(matrix: np.ndarray) -> np.ndarray:
        table = np.zeros((codec.n_features_in_, ranks.max()))
        for number, part in enumerate(codec.parts_):
            block = matrix[codec.code_part_ == number][:, part.tracers]
            table[part.tracers, : len(block)] = block.T
        return table

    return {
        "rank": ranks.max(),
        "members": np.concatenate([part.tracers for part in codec.parts_]),
        "member_ends": np.cumsum([0, *(len(part.tracers) for part in codec.parts_)]),
        "code_ends": np.cumsum([0, *ranks]),
        "compression": by_tracer(codec.compression_),
        "fallback": by_tracer(codec.fallback_compression()),
        "decompression": by_tracer(codec.decompression_.T),
        "least_seen": LEAST_SEEN,
    }


def _memory_tables(codec: Memory) -> dict[str, Any]:
    """`spread` holds each group's row of W within its own part's block, padded."""
    tables = codec.tables_
    slot_ends = tables.group_ends[tables.part_ends]
    spread = np.zeros((len(tables.spread), np.diff(slot_ends).max()))
    for group, part in enumerate(codec.group_part_):
        row = tables.spread[group, slot_ends[part] : slot_ends[part + 1]]
        spread[group, : len(row)] = row
    return {
        "t": tables,
        "spread": spread,
        "greatest_growth": GREATEST_GROWTH,
        "least": LEAST_ESTIMATED,
    }


def exportable(codec: Codec) -> LinearCodec | Memory:
    if not isinstance(codec, LinearCodec | Memory):
        raise InputError(f"only linear and memory codecs export to Fortran, not {codec.name}")
    return codec


def fortran_source(
    codec: LinearCodec | Memory,
    variables: list[HostVariable],
    precision: str = "double",
    module: str = DEFAULT_MODULE,
) -> str:
    if not re.fullmatch(_IDENTIFIER, module, re.ASCII):
        raise InputError(f"{module!r} is not a Fortran name: a letter, then letters, digits or _")
    kind, tables = (
        ("memory", _memory_tables(codec))
        if isinstance(codec, Memory)
        else ("linear", _linear_tables(codec))
    )
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"data": _data, "literal": _literal}
    tracers = codec.tracers_
    modes = np.bincount([variable.tracer for variable in variables])
    likeness = np.c_[tracers.tracer_class, tracers.is_particle, modes]
    codes = codec.get_feature_names_out().tolist()
    texts = [*codes, *(text for v in variables for text in (v.name, v.units))]
    source = environment.get_template(f"{kind}.f90.jinja").render(
        tables,
        codec=codec,
        module=module,
        single={"single": True, "double": False}[precision],
        release=version("superspecies"),
        variables=variables,
        mode_ends=np.cumsum([0, *modes]),
        kin=np.unique(likeness, axis=0, return_inverse=True)[1] + 1,
        superspecies_names=codes,
        text_length=max(len(_text(text)) for text in texts),
    )
    code = re.sub(r"'.*'|!.*", "", source)
    if len(re.findall(rf"\b{module}\b", code, re.IGNORECASE)) > 2:  # its first and last lines
        raise InputError(f"the module cannot be named {module}, which its source uses")
    return source
