# A source → mixing → extraction → evaluation.


rule mix:
    """Mix the source with noise."""
    input:
        source=study.mix.reads("data"),
    output:
        STORE / "mix" / "{job}.nc",
    log:
        LOGS / "mix" / "{job}.log",
    benchmark:
        BENCHMARKS / "mix" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.mix.threads
    resources:
        **study.mix.resources,
    params:
        order=study.mix.order,
    script:
        "../../scripts/compute.py"


rule extract:
    """Find the deterministic source."""
    input:
        mixtures=study.extract.reads("data"),
    output:
        STORE / "extract" / "{job}.nc",
    log:
        LOGS / "extract" / "{job}.log",
    benchmark:
        BENCHMARKS / "extract" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.extract.threads
    resources:
        **study.extract.resources,
    params:
        order=study.extract.order,
    script:
        "../../scripts/compute.py"


rule baseline:
    """Or separate the mixtures by a classical method."""
    input:
        mixtures=study.baseline.reads("data"),
    output:
        STORE / "baseline" / "{job}.nc",
    log:
        LOGS / "baseline" / "{job}.log",
    benchmark:
        BENCHMARKS / "baseline" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.baseline.threads
    resources:
        **study.baseline.resources,
    params:
        order=study.baseline.order,
    script:
        "../../scripts/compute.py"


rule score_angles:
    """Compute every score against the angle."""
    input:
        mixtures=study.score_angles.reads("data"),
    output:
        STORE / "score_angles" / "{job}.nc",
    log:
        LOGS / "score_angles" / "{job}.log",
    benchmark:
        BENCHMARKS / "score_angles" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.score_angles.threads
    resources:
        **study.score_angles.resources,
    params:
        order=study.score_angles.order,
    script:
        "../../scripts/compute.py"


rule evaluate:
    """Compare the output with the true source."""
    input:
        mixture=study.evaluate.reads("mixture"),
        extracted=study.evaluate.reads("extracted"),
        angles=study.evaluate.reads("angles"),
    output:
        STORE / "evaluate" / "{job}.nc",
    log:
        LOGS / "evaluate" / "{job}.log",
    benchmark:
        BENCHMARKS / "evaluate" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.evaluate.threads
    resources:
        **study.evaluate.resources,
    params:
        order=study.evaluate.order,
    script:
        "../../scripts/compute.py"
