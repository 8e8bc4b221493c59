# Decompositions of a field, and their statistics.

WHITEN = Stage("whiten")
PCA = Stage("pca")
ICA = Stage("ica")
STABILITY = Stage("stability")
CONTROLS = Stage("controls")
MEASURE = Stage("measure")


rule whiten:
    """Whiten the data symmetrically."""
    input:
        WHITEN.inputs,
    output:
        WHITEN.output,
    log:
        WHITEN.log,
    benchmark:
        WHITEN.benchmark
    conda:
        ENVIRONMENT
    threads: WHITEN.threads
    resources:
        mem_mb=WHITEN.memory,
        runtime=WHITEN.runtime,
    script:
        "../../scripts/whiten.py"


rule pca:
    """Find the principal components."""
    input:
        PCA.inputs,
    output:
        PCA.output,
    log:
        PCA.log,
    benchmark:
        PCA.benchmark
    conda:
        ENVIRONMENT
    threads: PCA.threads
    resources:
        mem_mb=PCA.memory,
        runtime=PCA.runtime,
    script:
        "../../scripts/pca.py"


rule ica:
    """Train the independent components."""
    input:
        ICA.inputs,
    output:
        ICA.output,
    log:
        ICA.log,
    benchmark:
        ICA.benchmark
    conda:
        ENVIRONMENT
    threads: ICA.threads
    resources:
        mem_mb=ICA.memory,
        runtime=ICA.runtime,
    script:
        "../../scripts/ica.py"


rule stability:
    """Check how well the components are found again."""
    input:
        STABILITY.inputs,
    output:
        STABILITY.output,
    log:
        STABILITY.log,
    benchmark:
        STABILITY.benchmark
    conda:
        ENVIRONMENT
    threads: STABILITY.threads
    resources:
        mem_mb=STABILITY.memory,
        runtime=STABILITY.runtime,
    script:
        "../../scripts/stability.py"


rule controls:
    """Put an CONTROLS beside its controls."""
    input:
        CONTROLS.inputs,
    output:
        CONTROLS.output,
    log:
        CONTROLS.log,
    benchmark:
        CONTROLS.benchmark
    conda:
        ENVIRONMENT
    threads: CONTROLS.threads
    resources:
        mem_mb=CONTROLS.memory,
        runtime=CONTROLS.runtime,
    script:
        "../../scripts/controls.py"


rule measure:
    """Compute the statistics of a decomposition."""
    input:
        MEASURE.inputs,
    output:
        MEASURE.output,
    log:
        MEASURE.log,
    benchmark:
        MEASURE.benchmark
    conda:
        ENVIRONMENT
    threads: MEASURE.threads
    resources:
        mem_mb=MEASURE.memory,
        runtime=MEASURE.runtime,
    script:
        "../../scripts/measure.py"
