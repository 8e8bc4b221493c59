# The observed field → whitening, PCA and ICA → checks of the ICA → statistics.


rule pool:
    """Put the windows from all over the field one after another, as samples."""
    input:
        observed=study.pool.reads("data"),
    output:
        STORE / "pool" / "{job}.nc",
    log:
        LOGS / "pool" / "{job}.log",
    benchmark:
        BENCHMARKS / "pool" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.pool.threads
    resources:
        **study.pool.resources,
    params:
        order=study.pool.order,
    script:
        "../../scripts/compute.py"


rule complex_field:
    """Join amplitude and phase, if W itself is to be decomposed."""
    input:
        observed=study.complex_field.reads("data"),
    output:
        STORE / "complex_field" / "{job}.nc",
    log:
        LOGS / "complex_field" / "{job}.log",
    benchmark:
        BENCHMARKS / "complex_field" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.complex_field.threads
    resources:
        **study.complex_field.resources,
    params:
        order=study.complex_field.order,
    script:
        "../../scripts/compute.py"


rule whiten:
    """Whiten symmetrically, as a control."""
    input:
        observed=study.whiten.reads("data"),
    output:
        STORE / "whiten" / "{job}.nc",
    log:
        LOGS / "whiten" / "{job}.log",
    benchmark:
        BENCHMARKS / "whiten" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.whiten.threads
    resources:
        **study.whiten.resources,
    params:
        order=study.whiten.order,
    script:
        "../../scripts/compute.py"


rule pca:
    """Find the principal components."""
    input:
        observed=study.pca.reads("data"),
    output:
        STORE / "pca" / "{job}.nc",
    log:
        LOGS / "pca" / "{job}.log",
    benchmark:
        BENCHMARKS / "pca" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.pca.threads
    resources:
        **study.pca.resources,
    params:
        order=study.pca.order,
    script:
        "../../scripts/compute.py"


rule ica:
    """Train the independent components."""
    input:
        observed=study.ica.reads("data"),
        shared=study.ica.reads("shared"),  # a cohort's number of components
    output:
        STORE / "ica" / "{job}.nc",
    log:
        LOGS / "ica" / "{job}.log",
    benchmark:
        BENCHMARKS / "ica" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.ica.threads
    resources:
        **study.ica.resources,
    params:
        order=study.ica.order,
    script:
        "../../scripts/compute.py"


rule stability:
    """Check how well the components are found again."""
    input:
        ica=study.stability.reads("ica"),
    output:
        STORE / "stability" / "{job}.nc",
    log:
        LOGS / "stability" / "{job}.log",
    benchmark:
        BENCHMARKS / "stability" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.stability.threads
    resources:
        **study.stability.resources,
    params:
        order=study.stability.order,
    script:
        "../../scripts/compute.py"


rule controls:
    """Put the ICA beside second-order methods and a surrogate."""
    input:
        ica=study.controls.reads("ica"),
    output:
        STORE / "controls" / "{job}.nc",
    log:
        LOGS / "controls" / "{job}.log",
    benchmark:
        BENCHMARKS / "controls" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.controls.threads
    resources:
        **study.controls.resources,
    params:
        order=study.controls.order,
    script:
        "../../scripts/compute.py"


rule statistics:
    """Measure the basis vectors and the sources."""
    input:
        observed=study.statistics.reads("data"),
        whiten=study.statistics.reads("whiten"),
        pca=study.statistics.reads("pca"),
        ica=study.statistics.reads("ica"),
        stability=study.statistics.reads("stability"),
        controls=study.statistics.reads("controls"),
    output:
        STORE / "statistics" / "{job}.nc",
    log:
        LOGS / "statistics" / "{job}.log",
    benchmark:
        BENCHMARKS / "statistics" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.statistics.threads
    resources:
        **study.statistics.resources,
    params:
        order=study.statistics.order,
    script:
        "../../scripts/compute.py"
