import re
from pathlib import Path

import pytest

from superspecies.errors import InputError
from superspecies.tracers.loading import PRESETS, load_tracers
from superspecies.tracers.tracer_set import TracerSet
from superspecies.yaml_files import read_yaml

CLEAN = """\
classes:
  SOA:
    gas: [NO, g2]
    particle: p{1..2}
    molar_mass_g_mol: 150
    c_star_ug_m3: [0.001, 10]
"""


@pytest.fixture
def load(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "my set.yaml").write_bytes(text.encode(encoding))
        return load_tracers(tmp_path / "my set.yaml")

    return from_text


def test_lotos_euros_is_in_the_models_storage_order():
    tracers = load_tracers("LOTOS-EUROS")
    assert tracers.class_names == ["POA", "siSOA", "aSOA", "bSOA"]
    assert [tracers.names[i] for i in (0, 9, 28, 29, 57)] == [
        *("vbs_pog1", "vbs_sisog1", "vbs_bsog6", "vbs_poa1", "vbs_bsoa6")
    ]
    assert all(bin_.c_star_ug_m3 and bin_.enthalpy_kj_mol == 30 for bin_ in tracers.bins)


@pytest.mark.parametrize("name", PRESETS)
def test_presets_survive_json(name):
    tracers = load_tracers(name)
    assert {TracerSet.from_json(tracers.to_json())} == {tracers}


def test_the_manuals_examples_load(load):
    manual = (Path(__file__).parents[2] / "docs" / "tracer-sets.md").read_text(encoding="utf-8")
    sizes = [len(load(example)) for example in re.findall(r"```yaml\n(.*?)```", manual, re.S)]
    assert sizes == [11, 9]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("classes", "\ufeffclasses"),
        ("classes", "# title\n\n---\nClasses"),
        ("0.001", "1e-3"),
        ("0.001", "1.0D-3"),
        ("10]", "010]"),
        ("150", '"150"'),
        ("molar_mass_g_mol", "Molar mass g-mol"),
        ("p{1..2}", "\n      - p1\n      - ' p2 '"),
    ],
)
def test_files_as_people_save_them(load, old, new):
    assert load(CLEAN.replace(old, new)) == load(CLEAN)


def test_utf_16(load):
    assert load(CLEAN, "utf-16") == load(CLEAN)


def test_bins_are_ordered_by_volatility(load):
    assert load(CLEAN.replace("0.001, 10", "10, 1")).names == ["g2", "NO", "p2", "p1"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("molar_mass_g_mol", "molar_mass", "did you mean molar_mass_g_mol"),
        ("    gas", "    particle", "line 4: the key 'particle' is given twice"),
        ("    gas", "\tgas", "line 3: .*not tabs"),
        ("gas: ", "gas:\N{NBSP}", "non-breaking spaces"),
        ("0.001", "0,001", "2 bins, but c_star_ug_m3 lists 3"),
        ("150", "150,5", "decimal point"),
        ("150", "0.15", "not in g/mol"),
        ("150", "-150", "must be positive"),
        ("g2", "p1", "p1 is listed twice"),
        ("[NO, g2]", "NO, g2", "needs \\[ \\]"),
        ("NO, ", "", "write null"),
        ("g2", "7", "not a name"),
        ("1..2", "1..999999", "at most 5000"),
        ("SOA", "TOA", "names a total"),
        (CLEAN, "", "classes"),
        (CLEAN, "- a", "key: value"),
        (CLEAN, "#" * 300_000, "larger than"),
        (CLEAN, "a: &a [*a]", "aliases"),
        (CLEAN, "a: " + "[" * 2000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_get_one_line_naming_file_and_cause(load, old, new, cause):
    with pytest.raises(InputError, match=rf"^[^\n]*my set\.yaml[^\n]*{cause}[^\n]*$"):
        load(CLEAN.replace(old, new))


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(InputError, match="wrfchem"):
        load_tracers("wrf")


def test_yaml_scalars(tmp_path):
    (tmp_path / "a.yaml").write_text("a: [2018-02-30, 12:30, no, NO, 1_000, .5, ~]")
    assert read_yaml(tmp_path / "a.yaml") == {
        "a": ["2018-02-30", "12:30", False, "NO", 1000, 0.5, None]
    }
