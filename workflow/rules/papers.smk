# The papers' figures, claims and report.

from chaosep.study.layout import ICA_FIGURES, RQA_FIGURES


rule ica_figures:
    """Draw the figures of the ICA paper."""
    input:
        local_cgl=of_paper("local_cgl", "field", "pca", "ica", "statistics"),
        nonlocal_cgl=of_paper("nonlocal_cgl", "field", "pca", "ica", "statistics"),
        code=script_files("ica_figures"),
    output:
        pdf=[OUT / "figures" / f"{name}.pdf" for name in ICA_FIGURES],
        png=[captioned(name, "ICA paper") for name in ICA_FIGURES],
    log:
        OUT / "logs" / "ica_figures.log",
    benchmark:
        OUT / "benchmarks" / "ica_figures.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=papers_memory,
        runtime=papers_runtime,
    script:
        "../../scripts/ica_figures.py"


rule scenarios:
    """Compute the extraction paper's success rates and examples."""
    input:
        summary=of_paper("scenarios", "summary"),
        code=script_files("scenarios"),
    output:
        rates=OUT / "papers" / "success_rates.nc",
        table=OUT / "papers" / "success_rates.csv",
        examples=OUT / "papers" / "examples.nc",
    log:
        OUT / "logs" / "scenarios.log",
    benchmark:
        OUT / "benchmarks" / "scenarios.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=papers_memory,
        runtime=papers_runtime,
    script:
        "../../scripts/scenarios.py"


rule rqa_figures:
    """Draw the figures of the extraction paper."""
    input:
        summary=of_paper("scenarios", "summary"),
        rates=rules.scenarios.output.rates,
        examples=rules.scenarios.output.examples,
        code=script_files("rqa_figures"),
    output:
        pdf=[OUT / "figures" / f"{name}.pdf" for name in RQA_FIGURES],
        png=[captioned(name, "Extraction paper") for name in RQA_FIGURES],
    log:
        OUT / "logs" / "rqa_figures.log",
    benchmark:
        OUT / "benchmarks" / "rqa_figures.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=papers_memory,
        runtime=papers_runtime,
    script:
        "../../scripts/rqa_figures.py"


rule claims:
    """Judge the papers' claims."""
    input:
        local_cgl=of_paper("local_cgl", "statistics"),
        nonlocal_cgl=of_paper("nonlocal_cgl", "statistics"),
        summary=of_paper("scenarios", "summary"),
        rates=rules.scenarios.output.rates,
        examples=rules.scenarios.output.examples,
        code=script_files("claims"),
    output:
        report(OUT / "claims.csv", category="Claims"),
    log:
        OUT / "logs" / "claims.log",
    benchmark:
        OUT / "benchmarks" / "claims.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=papers_memory,
        runtime=papers_runtime,
    script:
        "../../scripts/claims.py"


rule report:
    """Write the page of claims and figures."""
    input:
        claims=rules.claims.output[0],
        local_cgl=of_paper("local_cgl", "statistics"),
        nonlocal_cgl=of_paper("nonlocal_cgl", "statistics"),
        figures=[OUT / "figures" / f"{name}.png" for name in (*ICA_FIGURES, *RQA_FIGURES)],
        template=CAPTIONS / "report.html",
        captions=[CAPTIONS / f"{name}.rst" for name in (*ICA_FIGURES, *RQA_FIGURES)],
        code=script_files("report"),
    output:
        OUT / "report.html",
    log:
        OUT / "logs" / "report.log",
    benchmark:
        OUT / "benchmarks" / "report.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=papers_memory,
        runtime=papers_runtime,
    script:
        "../../scripts/report.py"
