# Simulation, and the observed part of a field.

SIMULATE = Stage("simulate")
OBSERVE = Stage("observe")


rule simulate:
    """Simulate a system."""
    output:
        SIMULATE.output,
    log:
        SIMULATE.log,
    benchmark:
        SIMULATE.benchmark
    conda:
        ENVIRONMENT
    threads: SIMULATE.threads
    resources:
        mem_mb=SIMULATE.memory,
        runtime=SIMULATE.runtime,
    script:
        "../../scripts/simulate.py"


rule observe:
    """Subsample a stored field."""
    input:
        OBSERVE.inputs,
    output:
        OBSERVE.output,
    log:
        OBSERVE.log,
    benchmark:
        OBSERVE.benchmark
    conda:
        ENVIRONMENT
    threads: OBSERVE.threads
    resources:
        mem_mb=OBSERVE.memory,
        runtime=OBSERVE.runtime,
    script:
        "../../scripts/observe.py"
