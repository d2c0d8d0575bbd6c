# The paper's numbers and conclusions beside ours.

PAPER_COMPARISON = f"{RESULTS}/tables/paper-comparison.csv"
COMPARISON_OUTPUTS = [PAPER_COMPARISON, *captions_of(PAPER_COMPARISON)]


rule paper_comparison:
    input:
        scores=online_scores("online"),
        offline=[
            f"{RESULTS}/scores/offline/{PLAN.offline_source}/{codec}.csv"
            for codec in OFFLINE.scored
        ],
        timing=f"{RESULTS}/tables/timing.csv",
        fit=f"{RESULTS}/tables/timing-fit.csv",
    output:
        table=online_report(PAPER_COMPARISON, "Against the paper"),
        captions=captions_of(PAPER_COMPARISON),
    log:
        f"{RESULTS}/logs/paper_comparison.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code_digest("cli.stage.paper_comparison"),
    shell:
        f"{SUPERSPECIES} stage.paper_comparison"
        " --scores {input.scores:q} --offline {input.offline:q} --timing {input.timing:q}"
        " --timing-fit {input.fit:q} -o {output.table:q} 2>&1 | tee {log:q}"
