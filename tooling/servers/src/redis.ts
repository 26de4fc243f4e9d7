import { makeCertificates } from './certificates.js';
import { programOf } from './programs.js';
import { run } from './run.js';
import { freePort, HOST, Sandbox, secret } from './sandbox.js';
import { addressOf, localControls, offeredControls, offeredFor, type Server, type ServerOptions } from './server.js';

export interface RedisServer extends Server {
  /** The path of redis-cli. */
  client: string;
  command(...args: string[]): Promise<string>;
}

const CLAIM_SECONDS = '3600';

async function clientFor(url: URL, caFile?: string): Promise<Omit<RedisServer, 'stop' | 'restart' | 'log'>> {
  const client = await programOf('redis', 'redis-cli');
  const address = addressOf(url, 6379);
  const connection = [
    ...['-e', '-h', address.host, '-p', String(address.port), '-n', url.pathname.slice(1) || '0'],
    ...(address.user ? ['--user', address.user] : []),
    ...(url.protocol === 'rediss:' ? ['--tls'] : []),
    ...(caFile ? ['--cacert', caFile] : []),
  ];
  const env = address.password ? { REDISCLI_AUTH: address.password } : {};
  return {
    ...address,
    caFile,
    client,
    command: async (...args) => (await run(client, [...connection, ...args], { env })).trimEnd(),
  };
}

/** Redis has only numbered databases, so a caller claims one that is empty. */
async function freshDatabase(offered: URL): Promise<RedisServer> {
  const admin = await clientFor(offered);
  for (let number = 1; number < 16; number++) {
    const claim = `querybasket:test-database:${number}`;
    if ((await admin.command('SET', claim, '1', 'NX', 'EX', CLAIM_SECONDS)) !== 'OK') continue;
    const fresh = await clientFor(new URL(`/${number}`, offered));
    if ((await fresh.command('DBSIZE')) !== '0') continue;
    return { ...fresh, ...offeredControls(() => fresh.command('FLUSHDB').then(() => admin.command('DEL', claim))) };
  }
  throw new Error('QUERYBASKET_TEST_REDIS_URL has no empty database left among 1 to 15.');
}

/** With `durable`, every write is in the append-only file before it is acknowledged. With `tls`, only TLS is offered. */
export async function startRedis(options: ServerOptions = {}): Promise<RedisServer> {
  const offered = offeredFor('redis', options);
  if (offered) return freshDatabase(offered);

  const program = await programOf('redis');
  const sandbox = new Sandbox('redis');
  const tls = options.tls ? await makeCertificates(sandbox) : undefined;
  const password = secret();
  const port = await freePort();
  const settings = {
    bind: HOST,
    port: tls ? 0 : port,
    requirepass: password,
    save: '',
    'maxmemory-policy': 'noeviction',
    ...(options.durable && { appendonly: 'yes', appendfsync: 'always' }),
    ...(tls && {
      'tls-port': port,
      'tls-cert-file': tls.certFile,
      'tls-key-file': tls.keyFile,
      'tls-auth-clients': 'no',
    }),
    ...options.settings,
  };
  const client = await clientFor(new URL(`${tls ? 'rediss' : 'redis'}://:${password}@${HOST}:${port}`), tls?.caFile);
  await sandbox.start({
    program,
    args: Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]),
    probe: () => client.command('DBSIZE'),
    stopSignal: 'SIGTERM',
  });
  return { ...client, ...localControls(sandbox) };
}
