"""The title and caption of each figure and table in the study. Fields come from the config."""

_SPLITS = "over random splits by formula ({splits} in all), each holding out 30%"
_CONFUSION = (
    "Confusion matrices of the apportionment methods",
    f"Held-out formulas by true and predicted class, averaged {_SPLITS}. A formula counts once "
    "for each true class: on the diagonal if that class was found, or else divided among the "
    "classes predicted instead.",
)
_SHARES = (
    "Each precursor's share of the molecules and of their signal, which stands for number "
    "concentration. A molecule of several classes is divided among them, which evens the shares "
    "out. The 95% intervals come from resampling the molecules, and cover neither that nor the "
    "methods' own error."
)
_VBS = (
    "Measured molecules in the model's volatility bins",
    "Anthropogenic (aromatic and aliphatic) and biogenic (monoterpene and isoprene) molecules by "
    "the multi-label method, binned by C* at 298 K from the {volatility} formula. The first bin "
    "includes all that is less volatile; the last lies above the model's range.",
)

CAPTIONS = {
    "figure-S1-class-overlap.png": (
        "Figure S1. Overlap of the precursor classes",
        "Library formulas with each combination of classes, marked by the dots, before CH2 "
        "expansion. Class totals are in brackets. After Qiao et al. (2023).",
    ),
    "figure-S3-scores.png": (
        "Figure S3. Scores with and without CH2 expansion",
        "The published tree vote without and with expansion of the aliphatics, and the "
        f"multi-label method. Bars and whiskers are the mean and standard deviation {_SPLITS}. "
        "Dots are the first split's ten trees, each alone. After Qiao et al. (2023).",
    ),
    "figure-S4-shares.png": (
        "Figure S4. Precursor shares by species count and by concentration",
        f"{_SHARES} After Qiao et al. (2023).",
    ),
    "figure-S5-tree-count.png": (
        "Figure S5. F1 against the number of voting trees",
        "The tree vote with expansion, with one tree per cross-validation fold. Mean and standard "
        f"deviation {_SPLITS}. After Qiao et al. (2023).",
    ),
    "apportion-confusion.png": _CONFUSION,
    "apportion-confusion.csv": _CONFUSION,
    "apportion-vbs.png": _VBS,
    "apportion-vbs.csv": _VBS,
    "apportion-shares.csv": ("Precursor shares of each sample", _SHARES),
    "apportion-scores.csv": (
        "Precision, recall and F1 of the apportionment methods",
        f"Predicted against true sets of classes: mean and standard deviation (sd) {_SPLITS}. "
        "An unassigned formula counts as missed.",
    ),
    "apportion-reliability.csv": (
        "Calibration of the class probabilities",
        "How often a class was right for held-out formulas, in five bins of its probability (for "
        "the tree vote, its fraction of the votes). The two agree where a method is calibrated.",
    ),
    "apportion-left-out.csv": (
        "Recall on a source that is left out of training",
        "Nearer to real use than a random split. Only classes with another source are scored. "
        "Unseen formulas are those that no remaining source lists.",
    ),
}
