import pytest

from superspecies.tracers.units import Per, concentration_unit, density_scale_kg_m3

# At 1 atm and 25 °C a mole of air fills 24.465 litres, so 1 ppb of ozone is 1.962 µg/m³.
AIR_KG_M3, OZONE_G_MOL = 28.9647 / 24.465, 48.0
SPELLINGS = {
    1: ["ug m-3", "µg/m³", "μg m⁻³", "ug/m**3  ", "micrograms/m**3", "UG/M3", "ug.m^-3", "ugm-3"],
    1e9: ["kg m-3", "kg m**-3", "kilograms/m3"],
    1e-3: ["ng/m3"],
    1.962: ["ppb", "ppbV", "nmol mol-1"],
    1962: ["ppmv", "ppmV            "],
    1.962e9: ["mol mol-1 dry", "mole mole-1", "mol/mol", "v/v", "mol/mol dry air"],
    1.1839: ["ug/kg-dryair", "ug kg-1", "ug/kg dry air"],
    1.1839e9: ["kg/kg", "kg kg-1", "kg kg**-1", "kg/kg(air)"],
    7.9706e-11: ["molec/cm3", "molecules cm-3"],
}


@pytest.mark.parametrize(("units", "ug_m3"), [(u, x) for x in SPELLINGS for u in SPELLINGS[x]])
def test_one_of_each_unit_of_ozone(units, ug_m3):
    unit = concentration_unit(units)
    value = unit.scale * (OZONE_G_MOL if unit.counts_moles else 1)
    assert value * (AIR_KG_M3 if unit.per is Per.AIR_MASS else 1) == pytest.approx(ug_m3, 1e-4, 0)


@pytest.mark.parametrize(
    "units", ["", "1", "ppbC", "ugC/m3", "ug m-2", "kg", "ug/sm3", "ug m3", "#/cm3"]
)
def test_other_units_are_not_guessed(units):
    assert concentration_unit(units) is None


def test_loschmidts_number_is_the_density_of_air_at_standard_conditions():
    assert 2.6868e19 * density_scale_kg_m3("molec/cm3") == pytest.approx(1.2923, rel=1e-4)
