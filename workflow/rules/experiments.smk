# Each experiment's own folder: the stored results → summary → figures, claims and report.


rule summarise:
    """Gather the points into one dataset."""
    input:
        results=study.summarise.reads("results"),
    output:
        summary=OUT / "{experiment}" / "summary.nc",
        table=report(OUT / "{experiment}" / "summary.csv", category="{experiment}"),
        points=OUT / "{experiment}" / "points.csv",
        study=OUT / "{experiment}" / "study.yaml",
        versions=OUT / "{experiment}" / "versions.txt",
    log:
        LOGS / "summarise" / "{experiment}.log",
    benchmark:
        BENCHMARKS / "summarise" / "{experiment}.tsv"
    localrule: study.has_commas
    conda:
        ENVIRONMENT
    threads: study.summarise.threads
    resources:
        **study.summarise.resources,
    params:
        order=study.summarise.order,
    script:
        "../../scripts/summarise.py"


rule publish:
    """Give a result its plain name, where nothing is swept."""
    input:
        summary=study.publish.reads("summary"),
        stored=study.publish.reads("stored"),
    output:
        OUT / "{experiment}" / "{result}.nc",
    log:
        LOGS / "publish" / "{experiment}-{result}.log",
    benchmark:
        BENCHMARKS / "publish" / "{experiment}-{result}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: study.publish.threads
    resources:
        **study.publish.resources,
    params:
        order=study.publish.order,
    script:
        "../../scripts/publish.py"


rule plot:
    """Draw curves, heat maps and a bifurcation diagram, or an overview where nothing is swept."""
    input:
        summary=study.plot.reads("summary"),
        points=study.plot.reads("points"),
    output:
        OUT / "{experiment}" / "figures" / "{figure}.pdf",
        report(
            OUT / "{experiment}" / "figures" / "{figure}.png",
            caption="../report/experiment.rst",
            category="{experiment}",
        ),
    log:
        LOGS / "plot" / "{experiment}-{figure}.log",
    benchmark:
        BENCHMARKS / "plot" / "{experiment}-{figure}.tsv"
    localrule: study.has_commas
    conda:
        ENVIRONMENT
    threads: study.plot.threads
    resources:
        **study.plot.resources,
    params:
        order=study.plot.order,
    script:
        "../../scripts/plot.py"


rule movie:
    """Film a simulation in a plane."""
    input:
        summary=study.movie.reads("summary"),
        points=study.movie.reads("points"),
    output:
        report(OUT / "{experiment}" / "figures" / "movie.gif", category="{experiment}"),
    log:
        LOGS / "movie" / "{experiment}.log",
    benchmark:
        BENCHMARKS / "movie" / "{experiment}.tsv"
    localrule: study.has_commas
    conda:
        ENVIRONMENT
    threads: study.movie.threads
    resources:
        **study.movie.resources,
    params:
        order=study.movie.order,
    script:
        "../../scripts/movie.py"


rule judge:
    """Judge the experiment's own claims."""
    input:
        summary=study.judge.reads("summary"),
    output:
        report(OUT / "{experiment}" / "claims.csv", category="{experiment}"),
    log:
        LOGS / "judge" / "{experiment}.log",
    benchmark:
        BENCHMARKS / "judge" / "{experiment}.tsv"
    localrule: study.has_commas
    conda:
        ENVIRONMENT
    threads: study.judge.threads
    resources:
        **study.judge.resources,
    params:
        order=study.judge.order,
    script:
        "../../scripts/judge.py"


rule report:
    """Write the page that shows the numbers and the evidence."""
    input:
        summary=study.report.reads("summary"),
        points=study.report.reads("points"),
    output:
        OUT / "{experiment}" / "report.html",
    log:
        LOGS / "report" / "{experiment}.log",
    benchmark:
        BENCHMARKS / "report" / "{experiment}.tsv"
    localrule: study.has_commas
    conda:
        ENVIRONMENT
    threads: study.report.threads
    resources:
        **study.report.resources,
    params:
        order=study.report.order,
    script:
        "../../scripts/report.py"


rule verdict:
    """Fail, once all else is done, if a point has failed or a file is not as it was written."""
    input:
        targets=study.verdict.reads("targets"),
    output:
        study.results.run / "verdict.txt",
    log:
        LOGS / "verdict" / "verdict.log",
    benchmark:
        BENCHMARKS / "verdict" / "verdict.tsv"
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    threads: study.verdict.threads
    resources:
        **study.verdict.resources,
    params:
        order=study.verdict.order,
    script:
        "../../scripts/verdict.py"
