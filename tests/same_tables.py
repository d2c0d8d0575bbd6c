"""Compare the tables of two builds, timings aside: same_tables.py RESULTS RESULTS"""

import sys
from pathlib import Path


def tables(results):
    found = {path.name: path for path in Path(results, "tables").glob("*.csv")}
    return {name: path for name, path in found.items() if "timing" not in name}


def assert_same_tables(results, other_results):
    one, other = tables(results), tables(other_results)
    assert "online.csv" in one
    assert one.keys() == other.keys(), f"only one build has {one.keys() ^ other.keys()}"
    differing = [name for name in one if one[name].read_bytes() != other[name].read_bytes()]
    assert not differing, f"these tables differ: {differing}"
    return len(one)


if __name__ == "__main__":
    print(assert_same_tables(*sys.argv[1:]), "tables are identical")
