# What fragsim needs, for a user without root. packaging/conda.sh makes this environment and installs into it.
name: fragsim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - binutils  # the compiler does not bring ar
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
