# Control runs, and their division into training and test periods.


rule simulate:
    input:
        [PLAN.control(name) for experiment in online_experiments() for name in experiment.values()],


rule split:
    input:
        [split_file(experiment["trained_on"]) for experiment in online_experiments()]
        if not config["source"]
        else split_file(PLAN.offline_source),


rule control_run:
    input:
        lambda wildcards: checked_scenario(wildcards.scenario)["weather_files"],
    output:
        directory(f"{RESULTS}/runs/{{scenario}}/control"),
    log:
        f"{RESULTS}/logs/control/{{scenario}}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: PLAN.ranks(wildcards.scenario)
    resources:
        **MPI_RESOURCES,
        mem_mb=for_run("mem_mb"),
        runtime=for_run("runtime"),
        checkpoint_seconds=config["checkpoint_seconds"],  # not a param: it changes no result
    params:
        code=code_digest("cli.stage.simulate"),
        scenario=lambda wildcards: as_json(PLAN.scenario(wildcards.scenario)),
        bins_from=lambda wildcards: PLAN.bins_from(wildcards.scenario, coupled=False),
        checkpoints=f"{RESULTS}/checkpoints/{{scenario}}/control",
    shell:
        f"{{resources.launcher}} {SUPERSPECIES} stage.simulate --ranks {{resources.ranks}}"
        " --scenario {params.scenario:q} --bins-from {params.bins_from}"
        " --checkpoints {params.checkpoints:q} --checkpoint-seconds {resources.checkpoint_seconds}"
        " -o {output:q} 2>&1 | tee {log:q}"


rule split_source:
    input:
        files=lambda wildcards: PLAN.source_files(wildcards.source, "train", "test"),
        tracers=lambda wildcards: [
            name for name in [PLAN.source(wildcards.source)["tracers"]] if Path(name).is_file()
        ],
    output:
        split_file("{source}"),
    log:
        f"{RESULTS}/logs/split/{{source}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code_digest("cli.stage.split"),
        source=lambda wildcards: as_json(PLAN.source(wildcards.source)),
    shell:
        f"{SUPERSPECIES} stage.split" " --source {params.source:q} -o {output:q} 2>&1 | tee {log:q}"
