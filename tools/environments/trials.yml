# What eval/benchmark/cache needs, and trials on what it writes.
name: glitchwatch-trials
channels: [conda-forge, nodefaults]
dependencies:
  - pytorch=2.10=cpu_mkl*
  - transformers
  - numpy=2
  - pillow
