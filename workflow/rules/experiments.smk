# Each experiment's own folder: its summary, its figures, and its results if it has no sweep.


localrules:
    clear,
    publish,
    verdict,


rule clear:
    """Remove what an earlier plan left in the folder. The results themselves stay in the store."""
    output:
        OUT / "{experiment}" / ".plan-{plan}",
    log:
        OUT / "logs" / "clear" / "{experiment}-{plan}.log",
    benchmark:
        OUT / "benchmarks" / "clear" / "{experiment}-{plan}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=experiment_memory,
        runtime=experiment_runtime,
    params:
        folder=lambda wildcards, output: os.path.dirname(output[0]),
        files=generated_files,
    shell:
        "rm -f -- {params.folder:q}/.plan-* {params.files:q} 2>{log:q} && touch -- {output:q}"


rule summarise:
    """Gather the points into one dataset."""
    input:
        stamp=lambda wildcards: study.stamp(wildcards.experiment),
        results=lambda wildcards: ancient(study.inputs_of(experiment_header(wildcards))),
    output:
        summary=OUT / "{experiment}" / "summary.nc",
        table=report(OUT / "{experiment}" / "summary.csv", category="{experiment}"),
        points=OUT / "{experiment}" / "points.csv",
        study=OUT / "{experiment}" / "study.yaml",
        versions=OUT / "{experiment}" / "versions.txt",
    log:
        OUT / "logs" / "summarise" / "{experiment}.log",
    benchmark:
        OUT / "benchmarks" / "summarise" / "{experiment}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=experiment_memory,
        runtime=experiment_runtime,
    params:
        description=lambda wildcards: str(study.description(wildcards.experiment)),
    script:
        "../../scripts/summarise.py"


rule publish:
    """Give a result its plain name."""
    input:
        summary=OUT / "{experiment}" / "summary.nc",
        stored=lambda wildcards: ancient(published(wildcards)[0]),
    output:
        OUT / "{experiment}" / "{result}.nc",
    log:
        OUT / "logs" / "publish" / "{experiment}-{result}.log",
    benchmark:
        OUT / "benchmarks" / "publish" / "{experiment}-{result}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=experiment_memory,
        runtime=experiment_runtime,
    params:
        key=lambda wildcards: published(wildcards)[1],
    script:
        "../../scripts/publish.py"


rule plot:
    """Draw curves, heat maps, or an overview where nothing is swept."""
    input:
        summary=OUT / "{experiment}" / "summary.nc",
        code=script_files("plot"),
    output:
        OUT / "{experiment}" / "figures" / "{figure}.pdf",
        report(
            OUT / "{experiment}" / "figures" / "{figure}.png",
            caption="../report/experiment.rst",
            category="{experiment}",
        ),
    log:
        OUT / "logs" / "plot" / "{experiment}-{figure}.log",
    benchmark:
        OUT / "benchmarks" / "plot" / "{experiment}-{figure}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=experiment_memory,
        runtime=experiment_runtime,
    script:
        "../../scripts/plot.py"


rule judge:
    """Judge the experiment's own claims."""
    input:
        summary=OUT / "{experiment}" / "summary.nc",
        code=script_files("judge"),
    output:
        report(OUT / "{experiment}" / "claims.csv", category="{experiment}"),
    log:
        OUT / "logs" / "judge" / "{experiment}.log",
    benchmark:
        OUT / "benchmarks" / "judge" / "{experiment}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=experiment_memory,
        runtime=experiment_runtime,
    script:
        "../../scripts/judge.py"


rule verdict:
    """Fail, once all else is done, if any point has."""
    input:
        ancient(lambda wildcards: study.targets()),
        points=lambda wildcards: [OUT / name / "points.csv" for name in study.experiments],
    output:
        study.store / "studies" / "{plan}.passed",
    log:
        OUT / "logs" / "verdict" / "{plan}.log",
    benchmark:
        OUT / "benchmarks" / "verdict" / "{plan}.tsv"
    retries: 0
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=papers_memory,
        runtime=papers_runtime,
    script:
        "../../scripts/verdict.py"
