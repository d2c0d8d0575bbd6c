from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/supervision.smk"
include: "workflow/rules/simulate.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/offline.smk"
include: "workflow/rules/couple.smk"
include: "workflow/rules/timing.smk"
include: "workflow/rules/online.smk"
include: "workflow/rules/tradeoff.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/apportion.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        f"{RESULTS}/report.html",
        REPORT_INPUTS,
