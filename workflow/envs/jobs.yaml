# Used only with `--software-deployment-method conda`, from a checkout. Otherwise jobs run in the
# environment that Snakemake runs in.
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - --editable ${CHAOSEP_CHECKOUT}
