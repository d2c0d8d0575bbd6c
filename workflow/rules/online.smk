# Coupled runs against their controls: a small score file each, and all else from those.

MAP_FIGURES = {
    "winter": "figure-4-winter",
    "summer": "figure-5-summer",
    "highres": "figure-7-highres",
}
ONLINE_MAPS = {
    name: f"{RESULTS}/figures/{MAP_FIGURES.get(name, f'maps-{name}')}.png"
    for name, _ in PLAN.pairs("online")
}
SITE_FIGURE = f"{RESULTS}/figures/figure-6-site.png"
ERROR_FIGURE = f"{RESULTS}/figures/error-against-time.png"
ONLINE_FIGURES = [*ONLINE_MAPS.values(), SITE_FIGURE, ERROR_FIGURE]
COMPOSITION_TABLE = f"{RESULTS}/tables/table-4-composition.csv"
STATISTICS_TABLE = f"{RESULTS}/tables/online-statistics.csv"
ONLINE_OUTPUTS = comparison_outputs("online", COMPOSITION_TABLE, STATISTICS_TABLE, *ONLINE_FIGURES)


rule online:
    input:
        ONLINE_OUTPUTS,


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
        mem_mb=for_score("mem_mb"),
        runtime=for_score("runtime"),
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
        summary=online_report(f"{RESULTS}/tables/{{comparison}}.csv"),
        classes=online_report(f"{RESULTS}/tables/{{comparison}}-classes.csv"),
        captions=[f"{RESULTS}/tables/{{comparison}}{part}.txt" for part in ("", "-classes")],
    log:
        f"{RESULTS}/logs/{{comparison}}_tables.log",
    wildcard_constraints:
        comparison="online|tradeoff|robustness",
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


rule online_statistics:
    input:
        online_scores("online"),
    output:
        composition=online_report(COMPOSITION_TABLE),
        statistics=online_report(STATISTICS_TABLE),
        captions=captions_of(COMPOSITION_TABLE, STATISTICS_TABLE),
    log:
        f"{RESULTS}/logs/online_statistics.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code_digest("cli.stage.online_statistics"),
    shell:
        f"{SUPERSPECIES} stage.online_statistics"
        " --scores {input:q} --composition {output.composition:q}"
        " --statistics {output.statistics:q} 2>&1 | tee {log:q}"


rule online_figures:
    input:
        online_scores("online"),
    output:
        maps=[online_report(path) for path in ONLINE_MAPS.values()],
        site=online_report(SITE_FIGURE),
        error=online_report(ERROR_FIGURE),
        captions=captions_of(*ONLINE_FIGURES),
    log:
        f"{RESULTS}/logs/online_figures.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code_digest("cli.stage.online_figures"),
        maps=lambda wildcards, output: as_json(dict(zip(ONLINE_MAPS, output.maps))),
        dpi=config["plot"]["dpi"],
    shell:
        f"{SUPERSPECIES} stage.online_figures"
        " --scores {input:q} --maps {params.maps:q} --site {output.site:q} --error {output.error:q}"
        " --dpi {params.dpi} 2>&1 | tee {log:q}"
