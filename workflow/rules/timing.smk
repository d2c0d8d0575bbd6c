# Timing jobs claim every core, so that nothing else runs beside them.

from hashlib import sha256

SCALAR_LOOP = ROOT / "tests/scalar_walcek.py"
TIMING_TABLES = [f"{RESULTS}/tables/timing.csv", f"{RESULTS}/tables/timing-fit.csv"]
TIMING_FIGURE = f"{RESULTS}/figures/figure-8-timing.png"
TIMING_OUTPUTS = [TIMING_FIGURE, *TIMING_TABLES]
TIMING_OUTPUTS += [path[:-4] + ".txt" for path in TIMING_OUTPUTS]


rule timing:
    input:
        TIMING_OUTPUTS,


rule measure_timing:
    input:
        lambda wildcards: checked_timed_codecs("online"),
    output:
        table=report(TIMING_TABLES[0], category="Timing"),
        fit=report(TIMING_TABLES[1], category="Timing"),
        captions=[path[:-4] + ".txt" for path in TIMING_TABLES],
    log:
        f"{RESULTS}/logs/timing.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        mem_mb=lambda wildcards: timing_needs("online")["mem_mb"],
        runtime=lambda wildcards: timing_needs("online")["runtime"],
    params:
        code=code_digest("cli.stage.timing"),
        scenarios=lambda wildcards: as_json(timed_scenarios("online")),
        settings=as_json(config["timing"]),
    shell:
        f"{SUPERSPECIES} stage.timing"
        " --scenarios {params.scenarios:q} --settings {params.settings:q} --codecs {input:q}"
        " --table {output.table:q} --fit {output.fit:q} 2>&1 | tee {log:q}"


rule measure_savings:
    input:
        lambda wildcards: checked_timed_codecs("tradeoff"),
    output:
        table=report(f"{RESULTS}/tables/codec-savings.csv", category="Timing"),
        caption=f"{RESULTS}/tables/codec-savings.txt",
    log:
        f"{RESULTS}/logs/savings.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        mem_mb=lambda wildcards: timing_needs("tradeoff")["mem_mb"],
        runtime=lambda wildcards: timing_needs("tradeoff")["runtime"],
    params:
        code=code_digest("cli.stage.savings"),
        scenario=lambda wildcards: as_json(savings_scenario()),
        settings=as_json(config["timing"]),
        scalar_loop=lambda wildcards: SCALAR_LOOP,
        scalar_code=lambda wildcards: sha256(SCALAR_LOOP.read_bytes()).hexdigest(),
    shell:
        f"{SUPERSPECIES} stage.savings"
        " --scenario {params.scenario:q} --settings {params.settings:q} --codecs {input:q}"
        " --scalar-loop {params.scalar_loop:q} -o {output.table:q} 2>&1 | tee {log:q}"


rule timing_figure:
    input:
        table=TIMING_TABLES[0],
        fit=TIMING_TABLES[1],
    output:
        figure=report(TIMING_FIGURE, category="Timing"),
        caption=TIMING_FIGURE[:-4] + ".txt",
    log:
        f"{RESULTS}/logs/timing_figure.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        code=code_digest("cli.stage.timing_figure"),
        dpi=config["plot"]["dpi"],
    shell:
        f"{SUPERSPECIES} stage.timing_figure"
        " --table {input.table:q} --fit {input.fit:q} --dpi {params.dpi} -o {output.figure:q}"
        " 2>&1 | tee {log:q}"
