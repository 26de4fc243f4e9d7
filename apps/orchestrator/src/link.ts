import { QueryBasketError } from '@querybasket/core';
import type { Redis } from 'ioredis';
import { Queues } from './queues.js';
import { checkAddress, connect, isReadOnly, queueUnavailable } from './redis.js';
import type { QueueOptions } from './types.js';

/** Of silence. A large reply may take longer. */
const TIMEOUT_MS = 5_000;

export interface Linked {
  redis: Redis;
  prefix: string;
  queues: Queues;
}

/** A client's connection. It fails promptly rather than wait for Redis, and connects again at the next call. */
export class Link {
  private current: (Linked & { fault?: Error }) | undefined;
  private readonly timers = new Set<NodeJS.Timeout>();

  constructor(
    private readonly address: QueueOptions['redis'],
    private readonly prefix: string,
  ) {
    checkAddress(address);
  }

  async use<T>(work: (linked: Linked) => Promise<T>): Promise<T> {
    const linked = this.current && this.current.redis.status !== 'end' ? this.current : this.open();
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        reject(new Error(`no answer in ${TIMEOUT_MS / 1000} seconds`));
        if (this.current === linked) this.close();
      }, TIMEOUT_MS);
      this.timers.add(timer);
    });
    try {
      return await Promise.race([work(linked), silence]);
    } catch (error) {
      if (isReadOnly(error) && this.current === linked) this.close();
      throw error instanceof QueryBasketError ? error : queueUnavailable(linked.redis, linked.fault ?? error);
    } finally {
      clearTimeout(timer);
      this.timers.delete(timer!);
    }
  }

  close(): void {
    if (this.current?.redis.status !== 'end') this.current?.redis.disconnect();
    this.current = undefined;
  }

  private open(): NonNullable<Link['current']> {
    const redis = connect(this.address, {
      retryStrategy: () => null,
      connectTimeout: TIMEOUT_MS,
      disconnectTimeout: 0,
    });
    const linked: Link['current'] = { redis, prefix: this.prefix, queues: new Queues(redis, this.prefix) };
    // During a call, its timer keeps the process alive.
    redis.on('connect', () => redis.stream.unref());
    redis.on('error', (error) => (linked.fault ??= error));
    redis.on('ready', () => redis.stream.on('data', () => this.timers.forEach((timer) => timer.refresh())));
    return (this.current = linked);
  }
}
