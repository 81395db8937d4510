# What fragsim needs, for a user without root. docs/install.md has the steps.
name: fragsim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - make
  - gsl
  - yaml
  - yajl
  - zlib
  - libdeflate
  - gnuplot
  - openmpi
  - libhwloc
  - papi  # it brings libpfm4
  - libsqlite
  - libcurl
