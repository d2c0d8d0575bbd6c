import numpy as np
import pytest

from superspecies.errors import InputError
from superspecies.geography.cover import surface_cover
from superspecies.geography.outlines import outlines
from superspecies.model.grid import Grid


def cover_of(grid):
    return surface_cover(grid.longitude_edges, grid.latitude_edges)


def test_totals_agree_among_grids_and_classes_fit_in_the_land():
    totals = []
    for nx, ny in [(1, 1), (33, 47), (175, 105), (900, 500)]:
        grid = Grid(-24.97, 45, 30, 71.93, nx, ny)
        cover = cover_of(grid)
        classes = [cover.needleleaf, cover.broadleaf, cover.urban]
        assert min(c.min() for c in [*classes, cover.population]) >= 0
        assert (sum(classes) <= cover.land + 1e-12).all() and cover.land.max() <= 1
        areas = [(c * grid.area_m2).sum() for c in [cover.land, *classes]]
        totals.append([*areas, cover.population.sum()])
    np.testing.assert_allclose(totals, [totals[0]] * 4, rtol=1e-11)


def test_iceland_has_its_published_area_and_population():
    grid = Grid(-25, -13, 63, 67, 12, 8)
    cover = cover_of(grid)
    assert (cover.land * grid.area_m2).sum() / 1e6 == pytest.approx(103_000, rel=0.05)
    assert cover.population.sum() == pytest.approx(350_000, rel=0.05)


def test_places_have_their_character():
    def around(longitude, latitude):
        return surface_cover([longitude - 0.2, longitude + 0.2], [latitude - 0.2, latitude + 0.2])

    paris, atlantic = around(2.35, 48.85), around(-20, 45)
    sweden, carpathians = around(14.5, 61), around(22.5, 49)
    assert paris.urban > 0.5 and paris.population > 5e6
    assert atlantic.land == 0 and atlantic.population == 0
    assert sweden.needleleaf > 0.6 > sweden.broadleaf
    assert carpathians.broadleaf > 0.6 > carpathians.needleleaf


@pytest.mark.parametrize("edges", [([-40, 0], [40, 50]), ([0, 9], [40, 80]), ([9, 0], [40, 50])])
def test_a_domain_outside_the_extract_is_refused(edges):
    with pytest.raises(InputError, match="built-in geography"):
        surface_cover(*edges)


@pytest.mark.parametrize(("name", "place"), [("coasts", (-9.0, 37.0)), ("borders", (7.6, 47.6))])
def test_outlines_pass_known_places_without_jumps(name, place):
    points = outlines()[name]
    assert np.nanmin(np.hypot(*(points - place).T)) < 0.15
    assert np.isnan(points).any()
    assert np.nanmax(np.hypot(*np.diff(points, axis=0).T)) < 10
