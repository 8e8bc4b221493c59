# A rule for each stage, from `simulate` to `rqa`. It runs the script of that name on a job's tasks.

for stage in map(Stage, STAGES):

    rule:
        name:
            stage.name
        input:
            stage.inputs,
        output:
            study.store / stage.name / "{job}.nc",
        log:
            OUT / "logs" / stage.name / "{job}.log",
        benchmark:
            OUT / "benchmarks" / stage.name / "{job}.tsv"
        conda:
            ENVIRONMENT
        threads: stage.threads
        resources:
            mem_mb=stage.memory,
            runtime=stage.runtime,
        params:
            stage=stage.name,
        script:
            "../../scripts/{params.stage}.py"
