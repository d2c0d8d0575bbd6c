import netCDF4
import pytest
from sklearn.exceptions import NotFittedError

from codec_cases import FITTED_FAMILIES, SETS, fitted, hard_cells
from superspecies import load_codec, make_codec, save_codec
from superspecies.errors import InputError


@pytest.mark.parametrize("set_name", SETS)
@pytest.mark.parametrize("name", [*FITTED_FAMILIES, "memory-7"])
def test_a_loaded_codec_gives_the_same_bits(name, set_name, tmp_path):
    codec = fitted(name, set_name)
    save_codec(codec, tmp_path / "my codec.nc")
    loaded = load_codec(tmp_path / "my codec.nc")
    assert (type(loaded), loaded.get_params()) == (type(codec), codec.get_params())
    cells = hard_cells(codec.tracers_, 0)
    codes = codec.transform(cells)
    assert loaded.transform(cells).tobytes() == codes.tobytes()
    ambient = {"previous": cells[::-1], "outflow_fraction": 0.4, "temperature_k": 285}
    restored = [each.inverse_transform(codes, **ambient).tobytes() for each in (codec, loaded)]
    assert restored[0] == restored[1]


@pytest.fixture
def saved(tmp_path):
    save_codec(fitted("nmf-phase"), tmp_path / "codec.nc")
    return tmp_path / "codec.nc"


@pytest.mark.parametrize("version", [0, 2, "one"])
def test_an_unknown_format_is_refused(saved, version):
    with netCDF4.Dataset(saved, "a") as file:
        file.superspecies_codec_format = version
    with pytest.raises(InputError, match=f"codec.nc: codec format {version} is unknown"):
        load_codec(saved)


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_truncated_file_is_refused(saved, share):
    content = saved.read_bytes()
    saved.write_bytes(content[: int(share * len(content))])
    with pytest.raises(InputError, match=r"codec\.nc: cannot be read"):
        load_codec(saved)


def test_a_flipped_bit_in_a_matrix_is_refused(saved):
    content = bytearray(saved.read_bytes())
    content[content.index(fitted("nmf-phase").decompression_.max().tobytes())] ^= 1
    saved.write_bytes(content)
    with pytest.raises(InputError, match="cannot be read"):
        load_codec(saved)


def test_foreign_files_are_refused(tmp_path):
    netCDF4.Dataset(tmp_path / "output.nc", "w").close()
    with pytest.raises(InputError, match="not a codec file"):
        load_codec(tmp_path / "output.nc")
    (tmp_path / "scores.csv").write_text("quantity,rmse\n")
    for name in ("scores.csv", "absent.nc"):
        with pytest.raises(InputError, match=f"{name}: cannot be read"):
            load_codec(tmp_path / name)


def test_arrays_that_do_not_fit_the_tracer_set_are_refused(tmp_path):
    save_codec(fitted("memory", "no gas"), tmp_path / "codec.nc")
    with netCDF4.Dataset(tmp_path / "codec.nc", "a") as file:
        file.tracer_set = SETS["vbs"].to_json()
    with pytest.raises(InputError, match="tracer set"):
        load_codec(tmp_path / "codec.nc")


def test_an_unfitted_codec_leaves_the_file_alone(saved):
    before = saved.read_bytes()
    with pytest.raises(NotFittedError):
        save_codec(make_codec(), saved)
    assert saved.read_bytes() == before
