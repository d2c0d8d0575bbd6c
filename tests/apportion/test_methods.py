import numpy as np
import pandas as pd
import pytest

from superspecies.apportion.formulas import format_formula
from superspecies.apportion.library import Labelled, read_library
from superspecies.apportion.multi_label import MultiLabel
from superspecies.apportion.scores import (
    HeldOutTrial,
    class_scores,
    confusion_matrix,
    left_out_recall,
    over_splits,
)
from superspecies.apportion.synthetic import synthetic_library
from superspecies.apportion.tree_vote import TreeVote, decide, expand_aliphatics
from superspecies.apportion.volatility import log10_c_star, model_bin
from superspecies.tabular import write_csv


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "library.csv"
    write_csv(synthetic_library(0), path)
    return Labelled.from_records(read_library(path))


@pytest.mark.parametrize(
    ("votes", "elected"),
    [([3, 2, 4, 1], [0, 0, 1, 0]), ([3, 4, 3, 0], [1, 1, 1, 0]), ([5, 5, 0, 0], [1, 1, 0, 0])],
    ids=["table-S2-example-1", "table-S2-example-2", "no-class-without-a-vote"],
)
def test_vote(votes, elected):
    assert decide(np.array([votes])).tolist() == [elected]


def test_table_s3_expansion():
    nitrate_and_aromatic = Labelled.from_pairs(np.array([[10, 21, 1, 3], [6, 8, 0, 5]]), [1, 0])
    expanded = expand_aliphatics(nitrate_and_aromatic)
    aliphatics = {format_formula(atoms) for atoms in expanded.atoms[expanded.labels[:, 1]]}
    assert aliphatics == {f"C{c}H{2 * c + 1}NO3" for c in range(7, 15)}
    assert expanded.labels[:, 0].sum() == 1


def test_tied_leaves_do_not_depend_on_class_order(known):
    order = [3, 2, 0, 1]
    shuffled = Labelled(known.atoms, known.labels[:, order])
    ballots = TreeVote(expand=False).fit(known).ballots(known.atoms)
    assert (known.labels.sum(axis=1) > 1).any()
    assert (TreeVote(expand=False).fit(shuffled).ballots(known.atoms) == ballots[..., order]).all()


def test_split_holds_out_30_percent_of_formulas(known):
    training, test = (set(map(tuple, part.atoms)) for part in known.split(0, 1))
    assert not training & test
    assert len(training | test) == len(known)
    assert len(test) == round(0.3 * len(known))


def test_held_out_labels_do_not_reach_any_model(known):
    _, test = known.split(0, 0)
    held_out = (known.atoms[:, None] == test.atoms).all(axis=2).any(axis=1)
    altered = Labelled(known.atoms, np.where(held_out[:, None], [0, 1, 0, 0], known.labels) > 0)
    first, second = (HeldOutTrial(library, 1, 0).predictions for library in (known, altered))
    for method in first:
        np.testing.assert_array_equal(first[method][0][1], second[method][0][1])


def test_unfamiliar_formulas_get_no_class(known):
    atoms = np.array([[10, 16, 0, 7], [40, 80, 0, 2], [10, 16, 0, 0], [2, 4, 0, 3], [6, 16, 0, 4]])
    chosen, probability = MultiLabel().fit(known).predict(atoms)
    assert chosen[0, 2]
    assert not chosen[1:].any()
    assert np.isnan(probability[1:]).all()


def test_scores_of_a_worked_example():
    truth = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]], bool)
    chosen = np.array([[1, 0, 0, 0], [1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]], bool)
    scores = class_scores(truth, chosen).set_index("precursor")
    assert scores.loc["aromatic"].tolist() == pytest.approx([1, 2 / 3, 0.8])
    assert scores.loc["macro", "f1"] == pytest.approx(0.4)
    assert confusion_matrix(truth, chosen)[:2].tolist() == [[2, 0.5, 0.5, 0, 0], [1, 0, 0, 0, 1]]


def test_left_out_source_is_absent_from_training():
    groups = [(5, 0, "a"), (20, 0, "b"), (21, 2, "a")]  # b's aromatics look like a's monoterpenes
    rows = [(c, 10, 0, o, index, source) for c, index, source in groups for o in range(2, 14)]
    records = pd.DataFrame(rows, columns=["C", "H", "N", "O", "class_index", "source"])
    table = left_out_recall(records, 0)
    assert set(table["precursor"]) == {"aromatic"}
    assert table.query("source == 'b'")["recall"].tolist() == [0, 0, 0]


def test_multi_label_halves_the_shortfall_and_is_calibrated(sample_data):
    known = Labelled.from_records(read_library(sample_data("molecules/labelled.csv")))
    trial = HeldOutTrial(known, 10, 0)
    macro = over_splits(trial.scores(), "method").query("precursor == 'macro'")
    shortfall = 1 - macro.set_index("method")["f1"]
    assert shortfall["multi-label"] <= shortfall.drop("multi-label").min() / 2
    bins = trial.reliability().query("method == 'multi-label'")
    np.testing.assert_allclose(bins["frequency"], bins["mean_probability"], atol=0.06)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("donahue-2011", [-6.504, -4.875, -1.200]),
        ("stolzenburg-2018", [-0.204, -0.375, 3.300]),
        ("mohr-2019", [-1.687, -2.375, 2.300]),
        ("qiao", [-0.204, -0.375, -2.950]),
        ("li-2016", [0.496, -1.426, 3.281]),
    ],
)
def test_volatility_check_values(name, expected):
    atoms = np.array([[10, 16, 0, 7], [10, 15, 1, 8], [7, 8, 0, 5]])
    assert log10_c_star(atoms, name) == pytest.approx(expected, abs=6e-4)


def test_volatility_of_dimers_cooling_and_bins():
    atoms = np.array([[20, 30, 0, 10], [7, 8, 0, 5], [4, 8, 0, 2]])
    assert log10_c_star(atoms, "stolzenburg-2018")[0] == pytest.approx(2.375 - 11.7 + 4)
    assert log10_c_star(atoms, "stolzenburg-2018", 298)[1] == pytest.approx(3.171, abs=1e-3)
    assert model_bin(atoms, "stolzenburg-2018").tolist() == [0, 5, 6]
