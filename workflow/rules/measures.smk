# Measures of a series: those of its recurrence plot, and the user's own.


rule rqa:
    """Quantify the recurrences."""
    input:
        series=study.rqa.reads("data"),
        shared=study.rqa.reads("shared"),  # a cohort's embedding
    output:
        STORE / "rqa" / "{job}.nc",
    log:
        LOGS / "rqa" / "{job}.log",
    benchmark:
        BENCHMARKS / "rqa" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.rqa.threads
    resources:
        **study.rqa.resources,
    params:
        order=study.rqa.order,
    script:
        "../../scripts/compute.py"


rule measure:
    """Call a function of the user's."""
    input:
        datasets=study.measure.reads("datasets"),  # those that its parameters name
    output:
        STORE / "measure" / "{job}.nc",
    log:
        LOGS / "measure" / "{job}.log",
    benchmark:
        BENCHMARKS / "measure" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.measure.threads
    resources:
        **study.measure.resources,
    params:
        order=study.measure.order,
    script:
        "../../scripts/compute.py"
