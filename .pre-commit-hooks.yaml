- id: cuvet
  name: cuvet
  description: Predict where CUDA code will not build. Uses the cuvet that is on PATH.
  entry: cuvet check --quick --changed-since HEAD --format concise --touched
  language: system
  require_serial: true
  files: (?i)(\.(cu|cuh|hip|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|inc|cmake)|cuvet\.toml|CMakeLists\.txt)$
