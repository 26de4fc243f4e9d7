packages:
  - packages/*
  - apps/*
  - tooling/*
  - examples
  - examples/duckdb-dialect

onlyBuiltDependencies:
  - better-sqlite3
