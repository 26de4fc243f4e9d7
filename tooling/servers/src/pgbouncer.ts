import { psqlFor } from './postgres.js';
import { programOf } from './programs.js';
import { freePort, HOST, Sandbox } from './sandbox.js';
import { localControls, type ServerOptions, type SqlServer } from './server.js';

/** PgBouncer in front of `target`, for the same user; in transaction mode unless `settings.pool_mode` says otherwise. */
export async function startPgbouncer(
  target: SqlServer,
  options: Pick<ServerOptions, 'settings'> = {},
): Promise<SqlServer> {
  const program = await programOf('pgbouncer');
  const sandbox = new Sandbox('pgbouncer');
  const url = new URL(target.url);
  url.host = `${HOST}:${await freePort()}`;
  const settings = {
    listen_addr: HOST,
    listen_port: url.port,
    unix_socket_dir: '',
    pool_mode: 'transaction',
    auth_type: 'scram-sha-256',
    auth_file: sandbox.write('users.txt', `"${target.user}" "${target.password.replaceAll('"', '""')}"\n`),
    admin_users: target.user,
    ...options.settings,
  };
  const lines = [
    ...['[databases]', `* = host=${target.host} port=${target.port}`, '[pgbouncer]'],
    ...Object.entries(settings).map(([name, value]) => `${name} = ${value}`),
  ];
  const psql = await psqlFor(url);
  await sandbox.start({
    program,
    args: [sandbox.write('pgbouncer.ini', `${lines.join('\n')}\n`)],
    probe: () => psql.sql('SELECT 1'),
    stopSignal: 'SIGQUIT',
  });
  return { ...psql, ...localControls(sandbox) };
}
