# conda env create -f environment.yml && conda activate chaosep && snakemake -c all
name: chaosep
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11,<3.14
  - matplotlib-base
  - netcdf4
  - numba
  - numpy
  - scipy
  - xarray
  - pip
  - pip:
      - --editable .[slurm]
