name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      vendors:
        description: Also test on SQL Server and Oracle Free, accepting their licences
        type: boolean
        default: true

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        node: ['20.19', '24']
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      # MariaDB's packages replace the runner's MySQL, which the tests then install from conda-forge.
      - name: Install servers
        run: |
          sudo apt-get purge -y 'mysql-*'
          sudo rm -rf /var/lib/mysql /etc/mysql
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends postgresql pgbouncer mariadb-server redis-server sqlite3

      - name: Start SQL Server and Oracle Free
        if: inputs.vendors
        run: |
          docker compose up --wait mssql oracle
          {
            echo 'QUERYBASKET_TEST_MSSQL_URL=mssql://sa:Querybasket-1@127.0.0.1:51433/master?trustServerCertificate=true'
            echo 'QUERYBASKET_TEST_ORACLE_URL=oracle://system:querybasket@127.0.0.1:51521/FREEPDB1'
          } >> "$GITHUB_ENV"

      - run: bash .ci/run
