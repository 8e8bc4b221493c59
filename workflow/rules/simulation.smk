# Where the data comes from: simulate → observe, or the user's files → estimate → share.
# A job serves one point or a batch of cheap ones, and its name says which. The later stages read
# the user's files themselves, so a job on files has no `data` from the store.


rule simulate:
    """Integrate a system. Unless a field is kept whole, it is observed as it passes."""
    input:
        before=study.simulate.reads("before"),  # in a continuation, the point that it starts from
    output:
        STORE / "simulate" / "{job}.nc",
    log:
        LOGS / "simulate" / "{job}.log",
    benchmark:
        BENCHMARKS / "simulate" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.simulate.threads
    resources:
        **study.simulate.resources,
    params:
        order=study.simulate.order,
    script:
        "../../scripts/compute.py"


rule observe:
    """Cut the observed window out of a field that is kept whole."""
    input:
        field=study.observe.reads("field"),  # from simulate
    output:
        STORE / "observe" / "{job}.nc",
    log:
        LOGS / "observe" / "{job}.log",
    benchmark:
        BENCHMARKS / "observe" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.observe.threads
    resources:
        **study.observe.resources,
    params:
        order=study.observe.order,
    script:
        "../../scripts/compute.py"


rule lyapunov:
    """Follow perturbations from the end of the simulation on."""
    input:
        data=study.lyapunov.reads("data"),  # from simulate or observe
    output:
        STORE / "lyapunov" / "{job}.nc",
    log:
        LOGS / "lyapunov" / "{job}.log",
    benchmark:
        BENCHMARKS / "lyapunov" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.lyapunov.threads
    resources:
        **study.lyapunov.resources,
    params:
        order=study.lyapunov.order,
    script:
        "../../scripts/compute.py"


rule flow_maxima:
    """Follow a swept flow closely from its end on, for the bifurcation diagram."""
    input:
        data=study.flow_maxima.reads("data"),  # from simulate
    output:
        STORE / "flow_maxima" / "{job}.nc",
    log:
        LOGS / "flow_maxima" / "{job}.log",
    benchmark:
        BENCHMARKS / "flow_maxima" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.flow_maxima.threads
    resources:
        **study.flow_maxima.resources,
    params:
        order=study.flow_maxima.order,
    script:
        "../../scripts/compute.py"


rule survey:
    """Take the moments of the field or state, and the rate of defects."""
    input:
        data=study.survey.reads("data"),  # from simulate or observe
    output:
        STORE / "survey" / "{job}.nc",
    log:
        LOGS / "survey" / "{job}.log",
    benchmark:
        BENCHMARKS / "survey" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.survey.threads
    resources:
        **study.survey.resources,
    params:
        order=study.survey.order,
    script:
        "../../scripts/compute.py"


rule estimate:
    """Find the length of each file of a cohort, and the parameters that it suggests."""
    output:
        STORE / "estimate" / "{job}.nc",
    log:
        LOGS / "estimate" / "{job}.log",
    benchmark:
        BENCHMARKS / "estimate" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.estimate.threads
    resources:
        **study.estimate.resources,
    params:
        order=study.estimate.order,
    script:
        "../../scripts/compute.py"


rule share:
    """Agree on the parameters of a whole cohort."""
    input:
        estimates=study.share.reads("estimates"),
    output:
        STORE / "share" / "{job}.nc",
    log:
        LOGS / "share" / "{job}.log",
    benchmark:
        BENCHMARKS / "share" / "{job}.tsv"
    conda:
        ENVIRONMENT
    threads: study.share.threads
    resources:
        **study.share.resources,
    params:
        order=study.share.order,
    script:
        "../../scripts/compute.py"
