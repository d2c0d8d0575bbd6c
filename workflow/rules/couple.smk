# Runs with a codec around every advection call.


rule couple:
    input:
        [PLAN.coupled(*pair) for pair in PLAN.pairs("online")],


rule coupled_run:
    input:
        codec=PLAN.codec("{source}", "{codec}"),
        weather=lambda wildcards: checked_scenario(wildcards.scenario, wildcards.source)[
            "weather_files"
        ],
    output:
        directory(f"{RESULTS}/runs/{{scenario}}/trained-on-{{source}}/{{codec}}"),
    log:
        f"{RESULTS}/logs/coupled/{{scenario}}/{{source}}/{{codec}}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: PLAN.ranks(wildcards.scenario)
    resources:
        **MPI_RESOURCES,
        mem_mb=for_run("mem_mb"),
        runtime=for_run("runtime"),
        checkpoint_seconds=config["checkpoint_seconds"],
    params:
        code=code_digest("cli.stage.couple"),
        scenario=lambda wildcards: as_json(PLAN.scenario(wildcards.scenario)),
        bins_from=lambda wildcards: PLAN.bins_from(wildcards.scenario, coupled=True),
        checkpoints=f"{RESULTS}/checkpoints/{{scenario}}/trained-on-{{source}}/{{codec}}",
    shell:
        f"{{resources.launcher}} {SUPERSPECIES} stage.couple --ranks {{resources.ranks}}"
        " --scenario {params.scenario:q} --codec {input.codec:q} --bins-from {params.bins_from}"
        " --checkpoints {params.checkpoints:q} --checkpoint-seconds {resources.checkpoint_seconds}"
        " -o {output:q} 2>&1 | tee {log:q}"
