# Measures of a series: its recurrences, its chaos and coupling, and the user's own.


rule denoise:
    """Clean a series by its attractor's shape."""
    input:
        series=study.denoise.reads("data"),
    output:
        STORE / "denoise" / "{job}.nc",
    log:
        LOGS / "denoise" / "{job}.log",
    benchmark:
        BENCHMARKS / "denoise" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.denoise.threads
    resources:
        **study.denoise.resources,
    params:
        order=study.denoise.order,
    script:
        "../../scripts/compute.py"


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


rule recurrence_network:
    """Read the recurrence plot as a network."""
    input:
        series=study.recurrence_network.reads("data"),
    output:
        STORE / "recurrence_network" / "{job}.nc",
    log:
        LOGS / "recurrence_network" / "{job}.log",
    benchmark:
        BENCHMARKS / "recurrence_network" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.recurrence_network.threads
    resources:
        **study.recurrence_network.resources,
    params:
        order=study.recurrence_network.order,
    script:
        "../../scripts/compute.py"


rule diagnose:
    """Say whether the series is chaotic."""
    input:
        series=study.diagnose.reads("data"),
    output:
        STORE / "diagnose" / "{job}.nc",
    log:
        LOGS / "diagnose" / "{job}.log",
    benchmark:
        BENCHMARKS / "diagnose" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.diagnose.threads
    resources:
        **study.diagnose.resources,
    params:
        order=study.diagnose.order,
    script:
        "../../scripts/compute.py"


rule coupling:
    """Test two series for coupling."""
    input:
        series=study.coupling.reads("data"),
    output:
        STORE / "coupling" / "{job}.nc",
    log:
        LOGS / "coupling" / "{job}.log",
    benchmark:
        BENCHMARKS / "coupling" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.coupling.threads
    resources:
        **study.coupling.resources,
    params:
        order=study.coupling.order,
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
