# Recurrence quantification.

RQA = Stage("rqa")


rule rqa:
    """Quantify recurrences."""
    input:
        RQA.inputs,
    output:
        RQA.output,
    log:
        RQA.log,
    benchmark:
        RQA.benchmark
    conda:
        ENVIRONMENT
    threads: RQA.threads
    resources:
        mem_mb=RQA.memory,
        runtime=RQA.runtime,
    script:
        "../../scripts/rqa.py"
