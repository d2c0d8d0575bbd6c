import numpy as np
import pytest
from molmass import Formula

from superspecies.apportion.formulas import count_atoms, format_formula
from superspecies.apportion.ions import read_ion
from superspecies.errors import InputError


def outcome(label, reagent, adduct=""):
    reading = read_ion(label, reagent, adduct)
    return reading.problem or format_formula(reading.atoms)


@pytest.mark.parametrize(
    ("reagent", "expected", "labels"),
    [
        ("NO3", "C9H14O6", "C9H14O6NO3-, C9H14NO9, C9H14NO9-, c9h14o6(no3)-, C₉H₁₄O₆·NO₃⁻"),
        ("NO3", "C9H14O6", "C9H14O6HNO3NO3-, C9H13O6, C9H13O6-, C9H14O6[15N]O3-, C9 H14 N1 O9"),
        ("NO3", "C6H5NO3", "C6H5O3NNO3-, C6H4NO3-"),
        ("I", "C9H14O6", "IC9H14O6-, IC9H14O6, C9H14IO6, C9H14O6(H2O)2I-, C9H14O6I_, C9H14I1O6"),
        ("Br", "C9H14O6", "C9H14BrO6-, C9H14O6[79Br]-, C9H14O6BR-"),
        ("H", "C9H14O6", "C9H15O6+, C9H15O6"),
        ("H", "C2H2O", "C2H3O+"),
        ("none", "C9H14O6", "C9H14O6, C9H14N0O6, O6C9H14"),
        ("none", "C5H10N2O6", "C5H10(NO3)2"),
        (None, "C9H14O6", "C9H14O6(NO3)-, C9H14O6(NO3-), [C9H14O6+NO3]-, C9H14O6(HNO3)NO3-"),
        (None, "C9H14O6", "C9H14O6 H+, C9H14O6H+, C9H14O6.NH3H+, C9H14O6NH4+, [C9H14O6-H]-"),
        (None, "C9H14O6", "NO3-(C9H14O6), C9H14O6(^NO3)-, C9H14O6.I-"),
        ("NO3", "reagent ion", "NO3-, (HNO3)NO3-, (HNO3)2NO3-, HNO3NO3-, (H2O)3NO3-"),
        (None, "reagent ion", "I-, H2OI-, I3-, Br-, H2O H+, NH4+"),
        ("NO3", "other elements", "HSO4-, (H2SO4)NO3-, I2NO3, ClI2, C5H12O7SNO3-, C6H8O4I-"),
        ("I", "other elements", "CH3I2"),
        ("NO3", "inorganic", "NO2-, O2-"),
        ("Br", "isotope", "[13C]C9H14BrO9-, CC[13]H6, HN[15]O3, C16H20O10O[18]2N3-, H2O(18) H+"),
        ("Br", "isotope", "C9¹³CH14BrO9-, C9H14O6[81Br]-, C9H13DO6Br-"),
        (None, "unknown peak", "<unknown0003>, m131, H+, 131.02, "),
        ("NO3", "several formulas", "C9H14NO9-/C13H14O7-"),
        ("NO3", "unreadable", "3C12H12O13(NO3)-, PAN, ACT, =1+1, C9H14(O6, C9H13O6 2-, C99999H4"),
    ],
)
def test_notations(reagent, expected, labels):
    found = {label: outcome(label, reagent) for label in labels.split(", ")}
    assert found == dict.fromkeys(found, expected)


@pytest.mark.parametrize(
    ("ion", "adduct"),
    [
        ("C9H14NO9-", "[M+NO3]-"),
        ("C9H14NO9-", "[M+^NO3]-"),
        ("C9H14NO9-", "+[15N]O3-"),
        ("C9H15N2O12-", "[M+HNO3+NO3]-"),
        ("C9H13O6-", "[M-H]-"),
        ("C9H14IO6-", "[M+I]-"),
    ],
)
def test_adduct_column_needs_no_reagent(ion, adduct):
    assert outcome(ion, None, adduct) == outcome("C9H14O6", None, adduct) == "C9H14O6"


@pytest.mark.parametrize("label", ["C9H14NO9-", "C9H14O6NO3-", "C9H14O6"])
def test_ambiguous_ion_needs_a_reagent(label):
    with pytest.raises(InputError, match="--reagent"):
        read_ion(label, None)


@pytest.mark.parametrize(("label", "reagent"), [("C9H14NO9-", "none"), ("C9H15O6+", "NO3")])
def test_charge_must_fit_the_reagent(label, reagent):
    with pytest.raises(InputError, match="does not fit"):
        read_ion(label, reagent)


def test_parsing_term_by_term_agrees_with_molmass():
    random = np.random.default_rng(0)
    terms = ["C", "C12", "H7", "(CH2)3", "O", "N2", "[13C]2", "Cl", "(C(CH3)2)2", "(NO3)"]
    for _ in range(100):
        text = "".join(random.choice(terms, 5))
        whole = Formula(text, parse_groups=False, parse_oligos=False).composition()
        assert count_atoms(text) == {symbol: item.count for symbol, item in whole.items()}
