# report.html, and the target that gathers the figures of every stage.

from superspecies.analysis.numbering import reading_order


report: "../report/workflow.rst"


# Another model's output supports only the offline stages.
LATER_SECTIONS = {
    section: [] if config["source"] else outputs
    for section, outputs in {
        "online": ONLINE_OUTPUTS,
        "timing": TIMING_OUTPUTS,
        "comparison": COMPARISON_OUTPUTS,
        "apportion": APPORTION_OUTPUTS,
    }.items()
}
REPORT_INPUTS = OFFLINE_OUTPUTS + [path for paths in LATER_SECTIONS.values() for path in paths]
REPORT_SECTIONS = OFFLINE_SECTIONS | {
    section: sorted((p for p in paths if p.endswith((".png", ".csv"))), key=reading_order)
    for section, paths in LATER_SECTIONS.items()
}


rule figures:
    input:
        [path for path in REPORT_INPUTS if path.endswith(".png")],


rule write_report:
    input:
        shown=REPORT_INPUTS,
        split=split_file(PLAN.offline_source),
    output:
        f"{RESULTS}/report.html",
    log:
        f"{RESULTS}/logs/report.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        code=code_digest("cli.stage.report"),
        sections=lambda wildcards: json.dumps(REPORT_SECTIONS),
        skipped=lambda wildcards: json.dumps(OFFLINE.skipped),
        config=lambda wildcards: json.dumps(config),
    shell:
        f"{SUPERSPECIES} stage.report"
        " --split {input.split:q} --sections {params.sections:q} --skipped {params.skipped:q}"
        " --config {params.config:q} -o {output:q} 2>&1 | tee {log:q}"
