# Coupled runs against their controls: a small score file each, and all else from those.


def online_scores(comparison):
    return [f"{RESULTS}/scores/online/{name}/{codec}.nc" for name, codec in PLAN.pairs(comparison)]


def experiment_of(wildcards):
    return config["experiments"][wildcards.experiment]


def scenario_of(wildcards):
    return experiment_of(wildcards)["scenario"]


rule score_online:
    input:
        control=lambda wildcards: PLAN.control(scenario_of(wildcards)),
        coupled=lambda wildcards: PLAN.coupled(wildcards.experiment, wildcards.codec),
        codec=lambda wildcards: PLAN.codec(experiment_of(wildcards)["trained_on"], wildcards.codec),
    output:
        f"{RESULTS}/scores/online/{{experiment}}/{{codec}}.nc",
    log:
        f"{RESULTS}/logs/online/{{experiment}}/{{codec}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards: run_resources(PLAN.scenario(scenario_of(wildcards)))["mem_mb"],
        runtime=30,
    params:
        code=code_digest("cli.stage.online_scores"),
        test_start=lambda wildcards: PLAN.periods(scenario_of(wildcards))["test"],
        site=lambda wildcards: as_json(config["sites"]["series"]),
        fires=lambda wildcards: as_json(PLAN.scenario(scenario_of(wildcards))["extra_fires"]),
    shell:
        f"{SUPERSPECIES} stage.online_scores"
        " --control {input.control:q} --coupled {input.coupled:q} --codec {input.codec:q}"
        " --experiment {wildcards.experiment} --test-start {params.test_start}"
        " --site {params.site:q} --fires {params.fires:q} -o {output:q} 2>&1 | tee {log:q}"


rule online_tables:
    input:
        lambda wildcards: online_scores(wildcards.comparison),
    output:
        summary=f"{RESULTS}/tables/{{comparison,online|tradeoff|robustness}}.csv",
        classes=f"{RESULTS}/tables/{{comparison,online|tradeoff|robustness}}-classes.csv",
    log:
        f"{RESULTS}/logs/{{comparison}}_tables.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        code=code_digest("cli.stage.online_tables"),
    shell:
        f"{SUPERSPECIES} stage.online_tables"
        " --scores {input:q} --summary {output.summary:q} --classes {output.classes:q}"
        " 2>&1 | tee {log:q}"
