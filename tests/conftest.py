import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def sample_data():
    """Look up third-party sample data by relative path; skip the test where it is absent."""
    default = Path(__file__).parents[2] / "shared" / "data"
    root = Path(os.environ.get("SUPERSPECIES_SAMPLE_DATA", default))

    def find(name):
        if not (root / name).exists():
            pytest.skip(f"sample data {name} is not under SUPERSPECIES_SAMPLE_DATA")
        return root / name

    return find
