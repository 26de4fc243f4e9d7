import { randomBytes } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { QueryBasketError } from '@querybasket/core';
import type { Entry, InputFile } from './input/entry.js';
import { Refusal, usageError } from './refusal.js';
import { warn } from './terminal.js';

/**
 * The inputs that failed, as JSONL. Each is written at once, so the file is whole however the command ends. An earlier
 * run's file is replaced only when this run has succeeded.
 */
export class Rejects {
  private descriptor: number | undefined;
  /** Where there is a file to replace. The draft is made when it is first needed, so a killed run seldom leaves one. */
  private readonly replacing: { target: string; draft: string; mode: number } | undefined;

  constructor(
    private readonly path: string,
    { input, to, overwrite }: { input: string; to: string; overwrite?: boolean },
  ) {
    const stat = (name: string): Stats | undefined => this.attempt(() => statSync(name, { throwIfNoEntry: false }));
    const own = stat(path);
    const isOwn = (other: Stats | undefined): boolean =>
      !!own?.isFile() && own.ino === other?.ino && own.dev === other.dev;
    if (isOwn(input === '-' ? fstatSync(process.stdin.fd) : stat(input))) {
      throw usageError('--rejects names the input.', 'Give it another file.');
    }
    if (resolve(path) === resolve(to) || isOwn(to === '-' ? fstatSync(process.stdout.fd) : stat(to))) {
      throw usageError('--rejects names the output.', 'Give it another file.');
    }
    if (!own?.isFile() || own.size === 0) this.descriptor = this.attempt(() => openSync(path, 'w'));
    else if (overwrite) {
      const target = realpathSync(path);
      this.attempt(() => accessSync(dirname(target), constants.W_OK));
      this.replacing = { target, draft: `${target}.${randomBytes(4).toString('hex')}.partial`, mode: own.mode };
    } else throw new Refusal('OUTPUT_EXISTS', `${path} exists already.`, 'Choose another file, or pass --overwrite.');
  }

  add({ code, message }: QueryBasketError, { number, cells, text }: Entry, { unit, fields }: InputFile): void {
    const input = text?.replace(/[\r\n]+$/, '') ?? Object.fromEntries(fields.map(({ name }, at) => [name, cells[at]]));
    const line = JSON.stringify({ [unit]: number, code, error: message, input }, (_, value: unknown) =>
      typeof value === 'bigint'
        ? String(value)
        : value instanceof Uint8Array
          ? Buffer.from(value).toString('base64')
          : value,
    );
    this.attempt(() => writeFileSync(this.open(), `${line}\n`));
  }

  /** After a run that succeeded. */
  finish(): void {
    this.attempt(() => {
      const descriptor = this.open();
      if (this.replacing) fsyncSync(descriptor);
      closeSync(descriptor);
      if (this.replacing) renameSync(this.replacing.draft, this.replacing.target);
    });
  }

  /** After a run that failed. Its rejects are kept, as its writes to the database are. */
  abandon(): void {
    if (this.descriptor === undefined) return;
    closeSync(this.descriptor);
    if (this.replacing) warn(`${this.path} is unchanged. This run's rejects are in ${this.replacing.draft}.`);
  }

  private open(): number {
    return (this.descriptor ??= openSync(this.replacing!.draft, 'wx', this.replacing!.mode));
  }

  private attempt<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const remedy = 'Check that where it goes has room and can be written.';
      throw new Refusal('OUTPUT_FAILED', `Could not write ${this.path}: ${(error as Error).message}`, remedy, error);
    }
  }
}
