"""Compare the tables of two builds, timings aside: same_tables.py RESULTS RESULTS"""

import sys
from pathlib import Path


def tables(results):
    found = {path.name: path for path in Path(results, "tables").glob("*.csv")}
    return {name: path for name, path in found.items() if "timing" not in name}


def rows(path):
    """Section 4.3 of the paper is its timings."""
    lines = path.read_text(encoding="utf-8").splitlines()
    timed = path.name == "paper-comparison.csv"
    return [line for line in lines if not (timed and line.startswith("4.3,"))]


def assert_same_tables(results, other_results):
    one, other = tables(results), tables(other_results)
    assert "online.csv" in one
    assert one.keys() == other.keys(), f"only one build has {one.keys() ^ other.keys()}"
    differing = [name for name in one if rows(one[name]) != rows(other[name])]
    assert not differing, f"these tables differ: {differing}"
    return len(one)


if __name__ == "__main__":
    print(assert_same_tables(*sys.argv[1:]), "tables are identical")
