import h5py
import numpy as np
import pytest

from superspecies.apportion.formulas import format_formula
from superspecies.apportion.library import Labelled, read_library
from superspecies.apportion.peaks import read_peaks
from superspecies.errors import InputError


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return tmp_path / "table.csv"

    return save


def formulas(peaks):
    return [reading.problem or format_formula(reading.atoms) for reading in peaks.readings]


@pytest.mark.parametrize(
    "text",
    [
        "ion,signal\nC9H14NO9-,1234.5\nC5H8NO8-,0.25\n",
        "\ufeffIon list, 5\r\n\r\nION;Signal (cps)\r\nC9H14NO9-;1.234,5\r\n;\r\nC5H8NO8-;0,25\r\n",
        'ion,signal,,\nC9H14NO9-,"1234,5",,\nC5H8NO8-,"0,25"\n',
        'mz\tintensity\tarea\tformula\n1\t"1,234.5"\t9\tC9H14NO9-\n2\t2.5E-1\t9\tC5H8NO8-\n',
        "ion   signal\nC9H14NO9-  1234.5\nC5H8NO8-  0.25\n",
        "formula,adduct,signal\nC9H14O6,[M+NO3]-,1234.5\nC5H8O5,+NO3-,0.25\n",
        "neutral formula,signal\nC9H14O6,1234.5\nC5H8O5,0.25\n",
        "iso time,C9H14NO9-,C5H8NO8- (cps)\n2020-05-01,1234,\n2020-05-02,1235,0.25\n",
    ],
)
def test_spellings_of_one_sample(saved, text):
    peaks = read_peaks(saved(text), "NO3")
    assert formulas(peaks) == ["C9H14O6", "C5H8O5"]
    assert peaks.signal.tolist() == [1234.5, 0.25]


def test_bare_list_keeps_its_first_rows(saved):
    peaks = read_peaks(saved("My peaks\n<unknown1>\nNO3-\nC9H14NO9-\n"), "NO3")
    assert formulas(peaks) == ["unknown peak", "reagent ion", "C9H14O6"]


def test_long_time_series_is_averaged_not_summed(saved):
    peaks = read_peaks(saved("time,formula,signal\n1,C5H8O5,2\n2,C5H8O5,4\n2,C6H8O5,7\n"), "none")
    assert peaks.signal.tolist() == [1, 2, 7]
    assert peaks.series.sum(axis=1).tolist() == [2, 11]


def test_tofware_hdf5(tmp_path):
    with h5py.File(tmp_path / "run.h5", "w") as file:
        peaks = [(b"I-", 126.9), (b"IC9H14O6-", 345.0)]
        file["PeakData/PeakTable"] = np.array(peaks, [("label", "S64"), ("mass", "f4")])
        file["PeakData/PeakData"] = np.arange(12.0).reshape(3, 2, 1, 2)
    peaks = read_peaks(tmp_path / "run.h5", "I")
    assert formulas(peaks) == ["reagent ion", "C9H14O6"]
    assert peaks.signal.tolist() == [5, 6]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("a,b\n1,2\n", "no header"),
        ("ion,signal\n", "no rows"),
        ("time,C5H8O5\n1,2\n2,3\nTotal,5\n", "line 4: 'Total' is not a time"),
        ("ion,signal\nC5H8O5,1,5\n", "line 2: more cells"),
        ("ion,signal\n\nC5H8O5,high\n", "line 3: 'high'"),
        ("ion,signal\nC5H8O5,inf\n", "not a number"),
        ("ion\tsignal\nC5H8O5\t1,234\n", "--decimal"),
        ('ion,signal\n"C5H8O5,1\nC6H8O5,2\n', "unexpected end"),
        ("ion,signal (a),signal (b)\nC5H8O5,1,2\n", "--signal-column"),
    ],
)
def test_bad_peak_list_names_the_cause(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_peaks(saved(text), "none")


def test_library_merges_the_classes_of_a_formula(saved):
    text = "Mine\nFormula;Precursor class\nC5H8O5;Aromatics\n\nC5O5H8;isoprene + aliphatic\n"
    known = Labelled.from_records(read_library(saved(text)))
    assert known.atoms.tolist() == [[5, 8, 0, 5]]
    assert known.labels.tolist() == [[True, True, False, True]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("C5H8O5(NO3)-,isoprene", "line 3.*not a neutral"),
        ("C5H8O5S,isoprene", "line 3.*not a neutral"),
        ("C5H8O5,wood", "line 3.*'wood'"),
        ("C5H8O5,aromatic", "two classes"),
    ],
)
def test_bad_library_names_the_cause(saved, row, cause):
    with pytest.raises(InputError, match=cause):
        read_library(saved(f"formula,precursor_class\nC6H8O5,aromatic\n{row}\n"))


@pytest.mark.parametrize(
    ("name", "reagent", "rows", "status", "count"),
    [
        ("tofware_iodide_peaklist.txt", "I", 223, "unknown peak", 131),
        ("lab_benzene_nitrate_molteni2018.csv", "NO3", 36, "unreadable", 1),
        ("ptr_toftracer_masslist.csv", "H", 2145, "isotope", 2),
    ],
)
def test_instrument_files(sample_data, name, reagent, rows, status, count):
    found = formulas(read_peaks(sample_data(f"molecules/peak-lists/{name}"), reagent))
    assert (len(found), found.count(status)) == (rows, count)
