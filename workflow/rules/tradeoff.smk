# Two targets outside the default one: every codec's error against its size, and unseen conditions.

TRADEOFF_FIGURE = f"{RESULTS}/figures/tradeoff.png"
RANKING_FIGURE = f"{RESULTS}/figures/offline-ranking.png"
RANKING_TABLE = f"{RESULTS}/tables/offline-ranking.csv"
ROBUSTNESS_FIGURE = f"{RESULTS}/figures/robustness.png"
TRADEOFF_OUTPUTS = comparison_outputs("tradeoff", TRADEOFF_FIGURE, RANKING_FIGURE, RANKING_TABLE)
ROBUSTNESS_OUTPUTS = comparison_outputs("robustness", ROBUSTNESS_FIGURE)

# An offline score covers the test period of the scenario that its codec was trained on.
RANKED = [
    (name, f"{RESULTS}/scores/offline/{config['experiments'][name]['scenario']}/{codec}.csv")
    for name, codec in PLAN.pairs("tradeoff")
    if config["experiments"][name]["scenario"] == config["experiments"][name]["trained_on"]
]


rule tradeoff:
    input:
        TRADEOFF_OUTPUTS,
        f"{RESULTS}/tables/codec-savings.csv",


rule robustness:
    input:
        ROBUSTNESS_OUTPUTS,


rule tradeoff_ranking:
    input:
        scores=online_scores("tradeoff"),
        offline=[file for _, file in RANKED],
    output:
        table=online_report(RANKING_TABLE, "Trade-off"),
        captions=captions_of(RANKING_TABLE),
    log:
        f"{RESULTS}/logs/tradeoff_ranking.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code_digest("cli.stage.tradeoff_ranking"),
        experiments=[name for name, _ in RANKED],
    shell:
        f"{SUPERSPECIES} stage.tradeoff_ranking"
        " --scores {input.scores:q} --offline {input.offline:q} --experiments {params.experiments}"
        " -o {output.table:q} 2>&1 | tee {log:q}"


rule tradeoff_figures:
    input:
        scores=online_scores("tradeoff"),
        offline=[file for _, file in RANKED],
    output:
        tradeoff=online_report(TRADEOFF_FIGURE, "Trade-off"),
        ranking=online_report(RANKING_FIGURE, "Trade-off"),
        captions=captions_of(TRADEOFF_FIGURE, RANKING_FIGURE),
    log:
        f"{RESULTS}/logs/tradeoff_figures.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code_digest("cli.stage.tradeoff_figures"),
        experiments=[name for name, _ in RANKED],
        dpi=config["plot"]["dpi"],
    shell:
        f"{SUPERSPECIES} stage.tradeoff_figures"
        " --scores {input.scores:q} --offline {input.offline:q} --experiments {params.experiments}"
        " --tradeoff {output.tradeoff:q} --ranking {output.ranking:q} --dpi {params.dpi}"
        " 2>&1 | tee {log:q}"


rule robustness_figure:
    input:
        online_scores("robustness"),
    output:
        figure=online_report(ROBUSTNESS_FIGURE, "Robustness"),
        captions=captions_of(ROBUSTNESS_FIGURE),
    log:
        f"{RESULTS}/logs/robustness_figure.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code_digest("cli.stage.online_figures"),
        dpi=config["plot"]["dpi"],
    shell:
        f"{SUPERSPECIES} stage.online_figures"
        " --scores {input:q} --robustness {output.figure:q} --dpi {params.dpi} 2>&1 | tee {log:q}"
