import { getMessage } from '@querybasket/core/engine';
import type { Redis } from 'ioredis';
import { connect, isReadOnly, queueUnavailable } from '../redis.js';
import type { QueueOptions } from '../types.js';
import type { Monitor } from './monitor.js';

export const RECONNECT_MS = 500;
/** ioredis's code for connecting again and sending the command again. */
const RESEND = 2;

interface Connection {
  redis: Redis;
  /** Rejects where waiting cannot help, as with a wrong password. */
  refused: Promise<never>;
  stopReconnecting: () => void;
}

/** A worker's connection. Its commands wait out any outage, which is logged once. */
export function connectWithRetries(address: QueueOptions['redis'], monitor: Monitor): Connection {
  let stopped = false;
  let down = false;
  const redis = connect(address, {
    maxRetriesPerRequest: null,
    retryStrategy: () => (stopped ? null : RECONNECT_MS),
    reconnectOnError(error) {
      if (!isReadOnly(error)) return false;
      monitor.queueError(getMessage(error));
      return RESEND;
    },
    disconnectTimeout: 0,
  });
  redis.on('ready', () => {
    if (down) monitor.log('info', 'redis.connected');
    down = false;
  });
  const refused = new Promise<never>((_, reject) => {
    redis.on('error', (cause) => {
      const error = queueUnavailable(redis, cause);
      if (!down) monitor.log('error', 'redis.unavailable', { message: error.message });
      down = true;
      if (!error.transient) reject(error);
    });
  });
  refused.catch(() => undefined);
  return { redis, refused, stopReconnecting: () => void (stopped = true) };
}
