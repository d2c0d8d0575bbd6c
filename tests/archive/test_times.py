from datetime import date, datetime, timedelta, timezone

import numpy as np
import pytest

from archive.output_files import generic, save, stacked, tracer_set
from superspecies.archive.periods import parse_time, require_disjoint
from superspecies.archive.reader import Archive
from superspecies.errors import InputError

SIX_HOURLY = [f"2018-02-01T{hour:02}:00:00" for hour in (0, 6, 12, 18)]


@pytest.mark.parametrize(
    "typed",
    [
        *("2018-02-20", "2018/2/20", "20180220", "2018051", "20.02.2018", "2/20/2018", 20180220),
        *(" 20 Feb 2018 ", "February 20, 2018", "20-FEB-2018", "2018-02-20_00:00:00", "2018022000"),
        *("2018-02-20T00Z", "2018-02-20 01:00+01:00", "2018-02-20 01:00 UTC+1", "2018.02.20"),
        *("2018-02-20 00:00 UTC", "2018-02-20_00_00_00", "2/20/2018 12:00 AM", date(2018, 2, 20)),
        datetime(2018, 2, 20, 1, tzinfo=timezone(timedelta(hours=1))),
    ],
)
def test_date_spellings(typed):
    assert parse_time(typed) == "2018-02-20T00:00:00"


@pytest.mark.parametrize(
    "typed",
    [
        "01/02/2018",
        "1.2.2018",
        "20/02/18",
        "180220",
        "2018-02",
        "2018",
        "20 Feb",
        "2018-02-30",
        "2018-20-02",
        "2018-02-20 12:00 CET",
        "soon",
        "",
        43151,
    ],
)
def test_ambiguous_and_impossible_dates_are_refused(typed):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        parse_time(typed)


@pytest.mark.parametrize(
    ("calendar", "second_day"), [("noleap", "03-01"), ("standard", "02-29"), ("360_day", "02-29")]
)
def test_calendars(tmp_path, calendar, second_day):
    axis = {"units": "days since 2000-02-28 00:00:00", "calendar": calendar}
    days = np.array([0, 1, 2, 300 + 1 / 24], "f4")
    path = save(generic().assign_coords(time=("time", days, axis)), tmp_path / "a.nc")
    archive = Archive(path, tracer_set(), start="2000-02-28 12:00")
    assert archive.times[0] == f"2000-{second_day}T00:00:00"
    assert archive.times[-1].endswith("T01:00:00")
    with pytest.raises(InputError, match="overlaps"):
        require_disjoint(archive.times, archive)


def test_wrf_times_as_text_or_minutes(tmp_path):
    bare = generic().drop_vars("time").assign_attrs(SIMULATION_START_DATE="2018-01-31_00:00:00")
    text = np.array([time.replace("T", "_") for time in SIX_HOURLY], "S19")
    minutes = ("time", 1440 + 360.0 * np.arange(4), {"units": "minutes since simulation start"})
    for dataset in (bare.assign(Times=("time", text)), bare.assign(XTIME=minutes)):
        assert Archive(save(dataset, tmp_path / "a"), tracer_set()).times == SIX_HOURLY


def test_times_in_file_names(tmp_path):
    bare = generic().drop_vars("time")
    first = save(bare, tmp_path / "wrfout_d01_2018-02-01_00:00:00")
    assert Archive(first, tracer_set()).times is None, "one file does not show its step"
    assert Archive(first, tracer_set(record_hours=6)).times == SIX_HOURLY
    second = save(bare, tmp_path / "wrfout_d01_2018-02-02_00:00:00")
    assert Archive([second, first], tracer_set()).times[:5] == [*SIX_HOURLY, "2018-02-02T00:00:00"]
    single = save(bare.isel(time=0), tmp_path / "GEOSChem.SpeciesConc.20180201_0630z.nc4")
    assert Archive(single, tracer_set()).times == ["2018-02-01T06:30:00"]


def test_files_without_times_can_be_read_but_not_split(tmp_path):
    archive = Archive(save(generic().drop_vars("time"), tmp_path / "a.nc"), tracer_set())
    assert archive.times is None and len(stacked(archive)) == 4
    assert "unchecked" in archive.notes()[0]
    with pytest.raises(InputError, match="no readable times"):
        Archive(tmp_path, tracer_set(), end="2018-02-02")


def test_overlap_is_refused_but_a_gap_in_training_is_free(tmp_path):
    archive = Archive(save(generic(2), tmp_path / "test.nc"), tracer_set())
    require_disjoint(SIX_HOURLY + [time.replace("-01T", "-03T") for time in SIX_HOURLY], archive)
    for training in (["2018-02-02T18:00:00"], ["2018-02-02T03:00:00", "2018-02-02T09:00:00"]):
        with pytest.raises(InputError, match=r"test\.nc: the test period overlaps"):
            require_disjoint(training, archive)
