"""The numbers that Sturm et al. (2023) published."""

import math
from functools import cache
from pathlib import Path
from typing import Any

from superspecies.yaml_files import read_yaml

DATA_FILES = "paper.yaml"


@cache
def paper_numbers() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name(DATA_FILES))


def paper_value(*keys: str) -> float:
    """Such as paper_value("online", "winter", "toa_rmse"). NaN where the paper gives none."""
    found: Any = paper_numbers()
    for key in keys:
        if key not in found:
            return math.nan
        found = found[key]
    return float(found)
