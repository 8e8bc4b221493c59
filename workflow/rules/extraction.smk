# Mixing and blind extraction.

MIX = Stage("mix")
EXTRACT = Stage("extract")
BASELINE = Stage("baseline")
SCORE_ANGLES = Stage("score_angles")
EVALUATE = Stage("evaluate")


rule mix:
    """Mix a source with noise."""
    input:
        MIX.inputs,
    output:
        MIX.output,
    log:
        MIX.log,
    benchmark:
        MIX.benchmark
    conda:
        ENVIRONMENT
    threads: MIX.threads
    resources:
        mem_mb=MIX.memory,
        runtime=MIX.runtime,
    script:
        "../../scripts/mix.py"


rule extract:
    """Extract the deterministic source."""
    input:
        EXTRACT.inputs,
    output:
        EXTRACT.output,
    log:
        EXTRACT.log,
    benchmark:
        EXTRACT.benchmark
    conda:
        ENVIRONMENT
    threads: EXTRACT.threads
    resources:
        mem_mb=EXTRACT.memory,
        runtime=EXTRACT.runtime,
    script:
        "../../scripts/extract.py"


rule baseline:
    """Separate the mixtures by a classical method."""
    input:
        BASELINE.inputs,
    output:
        BASELINE.output,
    log:
        BASELINE.log,
    benchmark:
        BASELINE.benchmark
    conda:
        ENVIRONMENT
    threads: BASELINE.threads
    resources:
        mem_mb=BASELINE.memory,
        runtime=BASELINE.runtime,
    script:
        "../../scripts/baseline.py"


rule score_angles:
    """Compute every score against the angle."""
    input:
        SCORE_ANGLES.inputs,
    output:
        SCORE_ANGLES.output,
    log:
        SCORE_ANGLES.log,
    benchmark:
        SCORE_ANGLES.benchmark
    conda:
        ENVIRONMENT
    threads: SCORE_ANGLES.threads
    resources:
        mem_mb=SCORE_ANGLES.memory,
        runtime=SCORE_ANGLES.runtime,
    script:
        "../../scripts/score_angles.py"


rule evaluate:
    """Compare an extraction with the true source."""
    input:
        EVALUATE.inputs,
    output:
        EVALUATE.output,
    log:
        EVALUATE.log,
    benchmark:
        EVALUATE.benchmark
    conda:
        ENVIRONMENT
    threads: EVALUATE.threads
    resources:
        mem_mb=EVALUATE.memory,
        runtime=EVALUATE.runtime,
    script:
        "../../scripts/evaluate.py"
