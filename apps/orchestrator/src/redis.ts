import { isIP } from 'node:net';
import { getMessage, invalidOption, QueryBasketError } from '@querybasket/core/engine';
import { Redis, type RedisOptions } from 'ioredis';
import type { QueueOptions } from './types.js';

/** The scripts' replies are read as these give them, and a command may be sent before the connection is up. */
const REQUIRED = {
  stringNumbers: false,
  replyMapping: 'legacy',
  enableOfflineQueue: true,
  autoResendUnfulfilledCommands: true,
} as const satisfies RedisOptions;

/** By an error's code and message. Waiting fixes none of these. */
const REFUSALS: [fault: RegExp, remedy: string][] = [
  [/WRONGPASS|NOAUTH|NOPERM/, "Check Redis's user and password, and that the user may run scripts and INFO."],
  [/CROSSSLOT|MOVED|cluster mode|Redis version/, 'Use Redis 6.2 or later, and not Cluster.'],
  [/DB index/, "Correct the database's number at the end of the URL."],
  [
    /CERT|UNABLE_TO_VERIFY/,
    "Use the host that Redis's certificate names, and put a private CA in NODE_EXTRA_CA_CERTS.",
  ],
];
const OUTAGE_REMEDY =
  'Check that Redis is running and has memory free, and its address. Enqueueing again with the same runId is safe.';

export function checkAddress(redis: QueueOptions['redis']): void {
  if (typeof redis !== 'string') {
    // ioredis would find no host in the first two, and go to localhost. BullMQ refuses the third.
    if (!('duplicate' in redis || 'url' in redis || redis.keyPrefix)) return;
    throw invalidOption(
      'The redis option cannot be a client, or have a url or a keyPrefix.',
      'Pass the URL itself, or options such as host and port. The prefix option keeps keys apart.',
    );
  }
  if (/^rediss?:\/\/[^/]+(\/\d*)?(\?.*)?$/.test(redis) && URL.canParse(redis) && canDecode(redis)) return;
  // Nothing of it is repeated: any part may be the password.
  throw new QueryBasketError('INVALID_URL', 'The Redis URL cannot be read.', {
    remedy: 'Write it as redis://:password@host:6379/0, and percent-encode special characters in the password.',
  });
}

export function connect(address: QueueOptions['redis'], options: RedisOptions): Redis {
  const redis =
    typeof address === 'string'
      ? new Redis(address, { ...toTlsOptions(new URL(address)), ...options })
      : new Redis({ ...address, ...REQUIRED, ...options });
  return guarded(redis);
}

/** After a failover, a connection can be left on a server that has become a replica. */
export function isReadOnly(error: unknown): boolean {
  return isRedisError(error) && error.message.includes('READONLY');
}

/** Redis's refusal of a command, or a command that was lost with its connection. */
export function isRedisError(error: unknown): error is Error & { command: { name: string } } {
  return error instanceof Error && ['ReplyError', 'AbortError'].includes(error.name) && 'command' in error;
}

/** Has no cause, because ioredis attaches the failed command to its errors, and AUTH holds the password. */
export function queueUnavailable({ options }: Redis, error: unknown): QueryBasketError {
  const { code = '' } = error as NodeJS.ErrnoException;
  const reason = getMessage(error) || code || 'no connection';
  const remedy = REFUSALS.find(([fault]) => fault.test(`${code} ${reason}`))?.[1];
  return new QueryBasketError(
    'QUEUE_UNAVAILABLE',
    `Cannot use Redis at ${options.path ?? `${options.host}:${options.port}`}: ${reason.replace(/\.$/, '')}.`,
    { remedy: remedy ?? OUTAGE_REMEDY, transient: remedy === undefined },
  );
}

/** Also guards the copies that BullMQ makes. It stops listening to those early, and ioredis would print their errors. */
function guarded(redis: Redis): Redis {
  const duplicate = redis.duplicate.bind(redis);
  redis.duplicate = (override?: RedisOptions): Redis => guarded(duplicate(override));
  return redis.setMaxListeners(0).on('error', (error) => {
    // ioredis would carry on in database 0.
    if (isRedisError(error) && error.command.name === 'select') redis.disconnect(true);
  });
}

/** ioredis sends no name in the TLS handshake, and hosts that serve many customers route by it. */
function toTlsOptions({ protocol, hostname }: URL): RedisOptions {
  const named = protocol === 'rediss:' && !isIP(hostname.replace(/^\[|\]$/g, ''));
  return named ? { tls: { servername: hostname } } : {};
}

function canDecode(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}
