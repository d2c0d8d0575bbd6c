import numpy as np
import pytest

from codec_cases import fitted, hard_cells
from superspecies import load_codec, make_codec, save_codec
from superspecies.codecs.export.lotos_euros import extension_matrices, write_matrices
from superspecies.errors import InputError

SETS = ["winter", "summer", "summer_4binbiogenic", "winter_composition_matrices"]


def published(folder):
    return make_codec("published", folder=folder).fit(None)


@pytest.mark.parametrize("name", SETS)
def test_the_papers_sets_round_trip_byte_for_byte(sample_data, tmp_path, name):
    folder = sample_data(f"lotos-euros/superspecies_matrices/{name}")
    save_codec(published(folder), tmp_path / "codec.nc")
    write_matrices(extension_matrices(load_codec(tmp_path / "codec.nc"), tmp_path / "again"))
    written = {path.name: path.read_bytes() for path in (tmp_path / "again").iterdir()}
    assert written == {path.name: path.read_bytes() for path in folder.glob("*.csv")}
    assert len(written) == 16


@pytest.fixture
def folder(tmp_path):
    write_matrices(extension_matrices(fitted("nmf-phase", gaps=True), tmp_path))
    return tmp_path


def test_it_conserves_each_phase_and_outlives_its_folder(folder):
    save_codec(codec := published(folder), folder / "codec.nc")
    (folder / "compress_poa.csv").unlink()
    cells = hard_cells(codec.tracers_, 0)
    after = load_codec(folder / "codec.nc").inverse_transform(codec.transform(cells))
    assert after.min() >= 0
    for part in codec.parts_:
        own = part.tracers
        np.testing.assert_allclose(after[:, own].sum(1), cells[:, own].sum(1), rtol=1e-14)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", "  ").replace("e", "D"),
        lambda text: "Winter 2018,,\n\n" + text.replace("\n", ",\n,,\n"),
        lambda text: '"' + text.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    ],
)
def test_resaved_files_give_the_same_matrices(folder, resave):
    clean = published(folder)
    for path in folder.iterdir():
        path.write_bytes(resave(path.read_text()).encode())
    np.testing.assert_array_equal(published(folder).compression_, clean.compression_)
    np.testing.assert_array_equal(published(folder).decompression_, clean.decompression_)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("1,2\n" * 5, "5 rows of 2 numbers, not 6 of 2"),
        ("1,2\n1\n", "line 2: 1 numbers"),
        ("1,2\n1,n/a\n", "line 2: 'n/a' is not a number"),
        ("1,-2\n" * 6, "not negative"),
        ("1,nan\n" * 6, "finite"),
        ("1,0\n" * 6, "column of zeros"),
        pytest.param("1,2\n" * 300_000, "larger than", id="huge"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(folder, text, cause):
    (folder / "decompress_asoa.csv").write_text(text)
    with pytest.raises(InputError, match=f"decompress_asoa.csv.*{cause}"):
        published(folder)
