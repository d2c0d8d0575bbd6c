# Apportion measured molecules to their precursors (Qiao et al. 2023).

SYNTHETIC_MOLECULES = f"{RESULTS}/apportion/synthetic"
APPORTION_FIGURES = [
    f"{RESULTS}/figures/{stem}.png"
    for stem in (
        "figure-S1-class-overlap",
        "figure-S3-scores",
        "figure-S4-shares",
        "figure-S5-tree-count",
        "apportion-confusion",
        "apportion-vbs",
    )
]
APPORTION_TABLES = [
    f"{RESULTS}/tables/apportion-{stem}.csv"
    for stem in ("scores", "confusion", "reliability", "left-out", "shares", "vbs")
]
APPORTION_CAPTIONS = [path[:-4] + ".txt" for path in APPORTION_FIGURES + APPORTION_TABLES]
APPORTION_OUTPUTS = APPORTION_FIGURES + APPORTION_TABLES + APPORTION_CAPTIONS

APPORTION = dict(config["apportion"])
if APPORTION["samples"] and not APPORTION["library"]:
    raise WorkflowError("apportion: real samples need a real library; set apportion.library")
APPORTION["library"] = APPORTION["library"] or f"{SYNTHETIC_MOLECULES}-library.csv"
APPORTION["samples"] = APPORTION["samples"] or [
    {
        "name": f"synthetic-{site}",
        "peaks": f"{SYNTHETIC_MOLECULES}-{site}.csv",
        "reagent": "NO3",
        "synthetic": True,
    }
    for site in ("urban", "forest")
]
APPORTION_SAMPLES = {sample["name"]: sample["peaks"] for sample in APPORTION["samples"]}
if len(APPORTION_SAMPLES) < len(APPORTION["samples"]):
    raise WorkflowError("apportion: two samples have the same name")


rule apportion:
    input:
        APPORTION_OUTPUTS,


rule apportion_synthetic:
    output:
        [f"{SYNTHETIC_MOLECULES}-{name}.csv" for name in ("library", "urban", "forest")],
    log:
        f"{RESULTS}/logs/apportion_synthetic.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        code=code_digest("cli.stage.apportion_synthetic"),
        folder=lambda wildcards, output: str(Path(output[0]).parent),
        seed=APPORTION["seed"],
    shell:
        f"{SUPERSPECIES} stage.apportion_synthetic"
        " --folder {params.folder:q} --seed {params.seed} > {log:q} 2>&1"


rule apportion_study:
    input:
        APPORTION["library"],
        list(APPORTION_SAMPLES.values()),
    output:
        figures=[
            report(path, caption="../report/apportion.rst", category="Apportionment")
            for path in APPORTION_FIGURES
        ],
        tables=[
            report(path, caption="../report/apportion.rst", category="Apportionment")
            for path in APPORTION_TABLES
        ],
        captions=APPORTION_CAPTIONS,
        # Not a file per sample: Snakemake overlooks changed params when an output is new.
        molecules=directory(f"{RESULTS}/apportion/molecules"),
    log:
        f"{RESULTS}/logs/apportion_study.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        code=code_digest("cli.stage.apportion_study"),
        results=lambda wildcards, output: str(Path(output.figures[0]).parents[1]),
        settings=lambda wildcards: as_json(APPORTION),
    shell:
        f"{SUPERSPECIES} stage.apportion_study"
        " --settings {params.settings:q} --results {params.results:q} > {log:q} 2>&1"
