# make          set up .venv and reproduce both papers
# make test     set up and run the tests
# make lint     Ruff, mypy, snakefmt and Snakemake's linter
# make bench    time chaosep beside its peers; ONLY=pattern picks some
# make docs     regenerate the reference pages and the JSON Schema
# make pins     renew requirements/*.txt (needs uv)

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: all test lint bench docs pins

all: $(VENV)/.run
	$(BIN)/snakemake --cores all

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint --config results=$(VENV)/lint

bench: $(VENV)/.dev
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE -u PYTHONDONTWRITEBYTECODE \
		$(BIN)/python -um benchmarks "$(ONLY)"

docs: $(VENV)/.run
	$(BIN)/python docs/generate.py

COMPILE := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
pins:
	$(COMPILE) --extra slurm --output-file requirements/run.txt
	$(COMPILE) --extra slurm --group dev --group peers --constraint requirements/run.txt \
		--output-file requirements/dev.txt

$(VENV)/.run: pyproject.toml requirements/run.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --requirement requirements/run.txt --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.run requirements/dev.txt
	$(BIN)/python -m pip install --quiet --requirement requirements/dev.txt
	touch $@
