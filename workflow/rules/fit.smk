# One job per codec fits it, and another scores it on the test period.


rule fit_codec:
    input:
        split=split_file("{source}"),
        files=lambda wildcards: PLAN.source_files(wildcards.source, "train"),
        matrices=lambda wildcards: (
            sorted(Path(config["published_matrices"]).glob("*.csv"))
            if wildcards.codec == "published"
            else []
        ),
    output:
        PLAN.codec("{source}", "{codec}"),
    log:
        f"{RESULTS}/logs/fit/{{source}}/{{codec}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=for_source("mem_mb"),
        runtime=for_source("runtime"),
    params:
        code=code_digest("cli.stage.fit"),
        settings=lambda wildcards: as_json(PLAN.fit_settings(wildcards.codec)),
    shell:
        f"{SUPERSPECIES} stage.fit"
        " --split {input.split:q} --codec {wildcards.codec} --settings {params.settings:q}"
        " -o {output:q} 2>&1 | tee {log:q}"


rule score_offline:
    input:
        split=split_file("{source}"),
        files=lambda wildcards: PLAN.source_files(wildcards.source, "test"),
        codec=PLAN.codec("{source}", "{codec}"),
    output:
        f"{RESULTS}/scores/offline/{{source}}/{{codec}}.csv",
    log:
        f"{RESULTS}/logs/offline/{{source}}/{{codec}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=for_source("mem_mb"),
        runtime=for_source("runtime"),
    params:
        code=code_digest("cli.stage.offline"),
    shell:
        f"{SUPERSPECIES} stage.offline"
        " --split {input.split:q} --codec {input.codec:q} -o {output:q} 2>&1 | tee {log:q}"
