/**
 * Throwaway servers on free loopback ports. A test file uses one like this:
 *
 *     describe.skipIf(await missing('postgres'))('reading', () => {
 *       let server: SqlServer;
 *       beforeAll(async () => {
 *         server = await startPostgres();
 *         await server.sql('CREATE TABLE t (id int)');
 *         return server.stop;
 *       });
 *     });
 *
 * A server comes from QUERYBASKET_TEST_<NAME>_URL (each caller gets a fresh database in it), else from programs on
 * the machine, else it is installed. Where none of that works, `missing` names the skipped product on stderr and is
 * true; in CI it throws. A test that restarts its server passes `{ local: true }` to both calls.
 *
 * `await programOf('sqlite3')` is the path of SQLite's client.
 */
export { startPostgres, startPostgresStandby, type PostgresOptions, type Standby } from './postgres.js';
export { missing, offeredUrl, programOf, type Product } from './programs.js';
export { freePort } from './sandbox.js';
export type { RestartOptions, Server, ServerOptions, SqlServer } from './server.js';
export { startMariadb, startMysql } from './mysql.js';
export { startPgbouncer } from './pgbouncer.js';
export { startProxy, type Proxy, type ProxyOptions } from './proxy.js';
export { startRedis, type RedisServer } from './redis.js';
export { startS3, type S3Server } from './s3.js';
