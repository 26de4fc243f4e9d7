# Test servers for people who have Docker. docs/contributing.md lists the URL of each.
name: querybasket-test

x-health: &health
  interval: 3s
  retries: 100

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_PASSWORD: querybasket
    ports: ['127.0.0.1:55432:5432']
    healthcheck:
      <<: *health
      test: pg_isready -h 127.0.0.1 -U postgres

  mysql:
    image: mysql:8.4
    command: --local-infile=ON
    environment:
      MYSQL_ROOT_PASSWORD: querybasket
    ports: ['127.0.0.1:53306:3306']
    healthcheck:
      <<: *health
      test: mysqladmin ping -h 127.0.0.1

  mariadb:
    image: mariadb:11.4
    environment:
      MARIADB_ROOT_PASSWORD: querybasket
    ports: ['127.0.0.1:53307:3306']
    healthcheck:
      <<: *health
      test: healthcheck.sh --connect --innodb_initialized

  redis:
    image: redis:7
    command: redis-server --requirepass querybasket --maxmemory-policy noeviction --appendonly yes
    ports: ['127.0.0.1:56379:6379']

  s3:
    image: minio/minio:RELEASE.2025-01-20T14-49-07Z
    command: server /data
    environment:
      MINIO_ROOT_USER: querybasket
      MINIO_ROOT_PASSWORD: querybasket
      MINIO_BROWSER: 'off'
      MINIO_UPDATE: 'off'
    ports: ['127.0.0.1:59000:9000']

  # docker compose --profile queue up --scale worker=4
  worker:
    profiles: [queue]
    build: .
    command: worker --db prod=postgres://postgres@postgres/postgres --root /data --listen 9464 --drain-timeout 100000
    environment:
      QUERYBASKET_REDIS_URL: redis://:querybasket@redis:6379
      PGPASSWORD: querybasket
    volumes: ['exports:/data']
    depends_on: [postgres, redis]
    stop_grace_period: 2m
    healthcheck:
      <<: *health
      test: ['CMD', 'node', '-e', "fetch('http://127.0.0.1:9464/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  # Starting these two accepts their vendors' licences.
  mssql:
    profiles: [vendors]
    image: mcr.microsoft.com/mssql/server:2022-latest
    environment:
      ACCEPT_EULA: 'Y'
      MSSQL_SA_PASSWORD: Querybasket-1
    ports: ['127.0.0.1:51433:1433']
    healthcheck:
      <<: *health
      test: /opt/mssql-tools18/bin/sqlcmd -C -U sa -P Querybasket-1 -Q 'SELECT 1'

  oracle:
    profiles: [vendors]
    image: gvenzl/oracle-free:23-slim-faststart
    environment:
      ORACLE_PASSWORD: querybasket
    ports: ['127.0.0.1:51521:1521']
    healthcheck:
      <<: *health
      test: healthcheck.sh

volumes:
  exports:
