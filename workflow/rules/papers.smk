# The experiments of the papers → their figures, claims and report.

from chaosep.papers.names import ICA_FIGURES, RQA_FIGURES


rule ica_figures:
    """Draw the figures of the ICA paper."""
    input:
        local_cgl=study.ica_figures.reads("local_cgl"),  # field, pca, ica and statistics
        nonlocal_cgl=study.ica_figures.reads("nonlocal_cgl"),
    output:
        pdf=[OUT / "figures" / f"{name}.pdf" for name in ICA_FIGURES],
        png=[captioned(name, "ICA paper") for name in ICA_FIGURES],
    log:
        LOGS / "ica_figures" / "papers.log",
    benchmark:
        BENCHMARKS / "ica_figures" / "papers.tsv"
    conda:
        ENVIRONMENT
    threads: study.ica_figures.threads
    resources:
        **study.ica_figures.resources,
    params:
        order=study.ica_figures.order,
    script:
        "../../scripts/ica_figures.py"


rule scenarios:
    """Compute the extraction paper's success rates and examples."""
    input:
        summary=study.scenarios.reads("summary"),
        points=study.scenarios.reads("points"),
    output:
        rates=OUT / "papers" / "success_rates.nc",
        table=OUT / "papers" / "success_rates.csv",
        examples=OUT / "papers" / "examples.nc",
    log:
        LOGS / "scenarios" / "papers.log",
    benchmark:
        BENCHMARKS / "scenarios" / "papers.tsv"
    conda:
        ENVIRONMENT
    threads: study.scenarios.threads
    resources:
        **study.scenarios.resources,
    params:
        order=study.scenarios.order,
    script:
        "../../scripts/scenarios.py"


rule rqa_figures:
    """Draw the figures of the extraction paper."""
    input:
        summary=study.rqa_figures.reads("summary"),
        points=study.rqa_figures.reads("points"),
        rates=study.rqa_figures.reads("rates"),
        examples=study.rqa_figures.reads("examples"),
    output:
        pdf=[OUT / "figures" / f"{name}.pdf" for name in RQA_FIGURES],
        png=[captioned(name, "Extraction paper") for name in RQA_FIGURES],
    log:
        LOGS / "rqa_figures" / "papers.log",
    benchmark:
        BENCHMARKS / "rqa_figures" / "papers.tsv"
    conda:
        ENVIRONMENT
    threads: study.rqa_figures.threads
    resources:
        **study.rqa_figures.resources,
    params:
        order=study.rqa_figures.order,
    script:
        "../../scripts/rqa_figures.py"


rule papers_claims:
    """Judge the papers' claims, and how firm each verdict is."""
    input:
        local_cgl=study.papers_claims.reads("local_cgl"),  # statistics
        nonlocal_cgl=study.papers_claims.reads("nonlocal_cgl"),
        summary=study.papers_claims.reads("summary"),
        points=study.papers_claims.reads("points"),
        rates=study.papers_claims.reads("rates"),
        examples=study.papers_claims.reads("examples"),
        local_seeds=study.papers_claims.reads("local_seeds"),  # summaries, if there are any
        nonlocal_seeds=study.papers_claims.reads("nonlocal_seeds"),
    output:
        claims=report(OUT / "claims.csv", category="Claims"),
        sensitivity=OUT / "papers" / "sensitivity.csv",
    log:
        LOGS / "papers_claims" / "papers.log",
    benchmark:
        BENCHMARKS / "papers_claims" / "papers.tsv"
    conda:
        ENVIRONMENT
    threads: study.papers_claims.threads
    resources:
        **study.papers_claims.resources,
    params:
        order=study.papers_claims.order,
    script:
        "../../scripts/papers_claims.py"


rule papers_report:
    """Write the page of claims and figures."""
    input:
        claims=study.papers_report.reads("claims"),
        sensitivity=study.papers_report.reads("sensitivity"),
        figures=study.papers_report.reads("figures"),
        local_cgl=study.papers_report.reads("local_cgl"),  # statistics
        nonlocal_cgl=study.papers_report.reads("nonlocal_cgl"),
    output:
        OUT / "report.html",
    log:
        LOGS / "papers_report" / "papers.log",
    benchmark:
        BENCHMARKS / "papers_report" / "papers.tsv"
    conda:
        ENVIRONMENT
    threads: study.papers_report.threads
    resources:
        **study.papers_report.resources,
    params:
        order=study.papers_report.order,
    script:
        "../../scripts/papers_report.py"
