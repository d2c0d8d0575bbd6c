# The offline tables and figures, from the built-in model's output or from the config's `source`.

from superspecies.analysis.offline_plan import plan_offline

try:
    OFFLINE = plan_offline(PLAN)
except InputError as error:
    raise WorkflowError(f"config key source: {error}") from None

# By section of the report, in reading order; False leaves an item out.
OFFLINE_SECTIONS = {
    section: [f"{RESULTS}/{item}" for item in items if item]
    for section, items in {
        "mechanism": [not config["source"] and "figures/figure-1-mechanism.png"],
        "rank": [
            "tables/table-1-one-superspecies.csv",
            OFFLINE.rank_sweep and "figures/figure-2-rank-sweep.png",
            OFFLINE.rank_sweep and "tables/rank-sweep.csv",
        ],
        "consistency": [
            "tables/negative-values.csv",
            OFFLINE.sites and "figures/figure-3-site-profiles.png",
            "figures/composition-nmf-phase.png",
            "figures/composition-memory.png",
        ],
        "selection": [
            "tables/table-2-rmse.csv",
            "tables/table-3-bias.csv",
            "tables/drift.csv",
            "figures/budget-curve.png",
            "tables/budget-curve.csv",
        ],
    }.items()
}
OFFLINE_ITEMS = [path for paths in OFFLINE_SECTIONS.values() for path in paths]
OFFLINE_FIGURES = [path for path in OFFLINE_ITEMS if path.endswith(".png")]
OFFLINE_TABLES = [path for path in OFFLINE_ITEMS if path.endswith(".csv")]
OFFLINE_OUTPUTS = OFFLINE_ITEMS + [path[:-4] + ".txt" for path in OFFLINE_ITEMS]


rule fit:
    input:
        [PLAN.codec(PLAN.offline_source, codec) for codec in OFFLINE.fitted],
        [
            PLAN.codec(config["experiments"][experiment]["trained_on"], codec)
            for experiment, codec in PLAN.pairs("online")
            if not config["source"]
        ],


rule offline:
    input:
        OFFLINE_OUTPUTS,


rule offline_tables:
    input:
        split=split_file(PLAN.offline_source),
        scores=[f"{RESULTS}/scores/offline/{PLAN.offline_source}/{c}.csv" for c in OFFLINE.scored],
    output:
        tables=[
            report(path, caption="../report/offline.rst", category="Offline")
            for path in OFFLINE_TABLES
        ],
        captions=[path[:-4] + ".txt" for path in OFFLINE_TABLES],
    log:
        f"{RESULTS}/logs/offline_tables.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        code=code_digest("cli.stage.offline_tables"),
        folder=lambda wildcards, output: str(Path(output.tables[0]).parent),
        codecs=lambda wildcards: as_json(
            {
                table: getattr(OFFLINE, table)
                for table in ("single", "compared", "budget_curve", "rank_sweep")
            }
        ),
    shell:
        f"{SUPERSPECIES} stage.offline_tables"
        " --split {input.split:q} --scores {input.scores:q} --codecs {params.codecs:q}"
        " --folder {params.folder:q} 2>&1 | tee {log:q}"


rule offline_figures:
    input:
        split=split_file(PLAN.offline_source),
        files=PLAN.source_files(PLAN.offline_source, "test"),
        profiles=[PLAN.codec(PLAN.offline_source, codec) for codec in OFFLINE.profiles],
        memory=PLAN.codec(PLAN.offline_source, OFFLINE.memory),
        tables=OFFLINE_TABLES,
    output:
        figures=[
            report(path, caption="../report/offline.rst", category="Offline")
            for path in OFFLINE_FIGURES
        ],
        captions=[path[:-4] + ".txt" for path in OFFLINE_FIGURES],
    log:
        f"{RESULTS}/logs/offline_figures.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        code=code_digest("cli.stage.offline_figures"),
        sites=lambda wildcards: as_json(OFFLINE.sites),
        dpi=config["plot"]["dpi"],
    shell:
        f"{SUPERSPECIES} stage.offline_figures"
        " --split {input.split:q} --profiles {input.profiles:q} --memory {input.memory:q}"
        " --tables {input.tables:q} --sites {params.sites:q} --dpi {params.dpi}"
        " -o {output.figures:q} 2>&1 | tee {log:q}"
