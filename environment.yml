# conda env create -f environment.yml && conda activate chaosep && snakemake -c all
name: chaosep
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11,<3.14
  - matplotlib-base>=3.9
  - netcdf4>=1.7.1
  - numba>=0.61
  - numpy>=2
  - scipy>=1.14
  - xarray>=2025.7
  - pip
  - pip:
      - snakemake[reports]>=9.14
      - --editable .[slurm]
