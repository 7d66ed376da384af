# The jobs' environment for `snakemake --sdm conda`. Snakemake itself stays outside it, and hands
# each job the pacsvm library that it runs on. A test keeps these in step with requirements.txt.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - charset-normalizer=3.5.2
  - jinja2=3.1.6
  - joblib=1.6.0
  - lazy-loader=0.6
  - markdown-it-py=4.2.0
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.4.6
  - openpyxl=3.1.5
  - pandas=3.0.6
  - pyarrow=25.0.0
  - pydantic=2.13.4
  - pyyaml=6.0.3
  - rich=15.0.0
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - threadpoolctl=3.7.0
  - xopen=2.1.0
