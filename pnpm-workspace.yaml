packages:
  - packages/*
  - apps/*
  - tooling/*
  - examples

onlyBuiltDependencies:
  - better-sqlite3
