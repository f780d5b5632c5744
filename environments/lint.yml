# What tools/lint runs, and the headers and stubs that the recorder needs to be checked.
name: glitchwatch-lint
channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=22.1.0
  - clang=22.1.0
  - buf=1.66
  - shellcheck=0.11
  - ruff=0.16
  - mypy=2.3
  - numpy=2
  - libgl-devel=1.7
