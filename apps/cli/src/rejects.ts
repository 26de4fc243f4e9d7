import { closeSync, openSync, statSync, writeFileSync } from 'node:fs';
import type { QueryBasketError } from '@querybasket/core';
import type { Entry, InputFile } from './input/entry.js';
import { Refusal, usageError } from './refusal.js';

/** The inputs that failed, as JSONL. Each is written at once, so the file is whole however the command ends. */
export class Rejects {
  private readonly descriptor: number;

  constructor(
    private readonly path: string,
    input: string,
    overwrite = false,
  ) {
    const [own, read] = [path, input].map((name) => this.attempt(() => statSync(name, { throwIfNoEntry: false })));
    if (own && own.ino === read?.ino && own.dev === read.dev) {
      throw usageError('--rejects names the input.', 'Give it another file.');
    }
    if (own?.isFile() && own.size > 0 && !overwrite) {
      throw new Refusal('OUTPUT_EXISTS', `${path} exists already.`, 'Choose another file, or pass --overwrite.');
    }
    this.descriptor = this.attempt(() => openSync(path, 'w'));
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
    this.attempt(() => writeFileSync(this.descriptor, `${line}\n`));
  }

  close(): void {
    closeSync(this.descriptor);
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
