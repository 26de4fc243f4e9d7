import { InvalidArgumentError, Option, type Command } from 'commander';

export const REDIS_VARIABLE = 'QUERYBASKET_REDIS_URL';

export interface QueueFlags {
  redis: string;
  prefix?: string;
}

export interface Address {
  port: number;
  host?: string;
}

export function addQueueOptions(command: Command): void {
  command.addOption(new Option('--redis <url>', 'redis://host:6379').env(REDIS_VARIABLE).makeOptionMandatory());
  addPrefixOption(command);
}

export function addPrefixOption(command: Command): void {
  command.option('--prefix <name>', 'what every key in Redis begins with (default: querybasket)');
}

export function address(text: string): Address {
  const [, host, port] = /^(?:\[?(.+?)\]?:)?(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65_535) throw new InvalidArgumentError('It must be PORT or HOST:PORT.');
  return { host, port: Number(port) };
}
